//! A pack: the folder of built files that holds one language. docs/packs.md has the format.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use memmap2::Mmap;

use crate::error::{Error, Result, invalid};

pub(crate) mod compounds;
pub mod evidence;
pub mod files;
pub mod language;
pub mod manifest;
mod numbers;
pub(crate) mod spellings;
pub mod table;

use language::Language;
use manifest::Manifest;
use table::Table;

/// All files are opened together, so a pack that is replaced meanwhile stays whole. Each is checked
/// when it is read.
pub struct Pack {
    /// Where it was opened.
    pub folder: PathBuf,
    /// The text of its manifest.
    pub manifest_json: String,
    /// The same, read.
    pub manifest: Manifest,
    files: BTreeMap<String, File>,
}

/// What nearly every stage needs of a pack.
pub struct Vocabulary {
    /// Its letters and habits.
    pub language: Language,
    /// The words that may be written, with their costs.
    pub lexicon: Table,
    /// What is known of each spelling.
    pub evidence: Table,
}

impl Pack {
    /// Reads the manifest.
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(files::MANIFEST);
        let manifest_json =
            String::from_utf8_lossy(&std::fs::read(&path).unwrap_or_default()).into_owned();
        let manifest = Manifest::from_json(&manifest_json).map_err(|error| error.in_file(&path))?;
        let opened = |name: &String| Some((name.clone(), File::open(folder.join(name)).ok()?));
        let files = manifest.files.keys().filter_map(opened).collect();
        Ok(Self { folder: folder.to_owned(), manifest_json, manifest, files })
    }

    /// Whether it was built with this file.
    pub fn has(&self, name: &str) -> bool {
        self.manifest.files.contains_key(name)
    }

    /// What `parse` makes of a file, if its checksum is the manifest's.
    pub fn read<T>(&self, name: &str, parse: impl FnOnce(Mmap) -> Result<T>) -> Result<T> {
        let Some(expected) = self.manifest.files.get(name) else {
            return invalid(format!("the pack {} was built without {name}", self.folder.display()));
        };
        let path = self.folder.join(name);
        // A mapping of its own, whose pages then do not stay in the process's memory.
        let is_whole = |file: &&File| {
            map(file).is_ok_and(|bytes| manifest::checksum(&*bytes).is_ok_and(|s| s == *expected))
        };
        let Some(file) = self.files.get(name).filter(is_whole) else {
            let path = path.display();
            return invalid(format!("{path} is missing or altered; reinstall or rebuild the pack"));
        };
        map(file).and_then(parse).map_err(|error| error.in_file(&path))
    }

    /// The same for a file of text.
    pub fn read_text<T>(&self, name: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        self.read(name, |bytes| parse(&String::from_utf8_lossy(&bytes)))
    }

    /// The same for a [`Table`].
    pub fn table(&self, name: &str) -> Result<Table> {
        self.read(name, Table::new)
    }

    /// Its language, lexicon and evidence.
    pub fn vocabulary(&self) -> Result<Arc<Vocabulary>> {
        Ok(Arc::new(Vocabulary {
            language: self.read_text(files::LANGUAGE, Language::from_toml)?,
            lexicon: self.table(files::LEXICON)?,
            evidence: self.table(files::EVIDENCE)?,
        }))
    }
}

pub(crate) fn map(file: &File) -> Result<Mmap> {
    // SAFETY: pack files are replaced by renaming, and never written in place.
    unsafe { Mmap::map(file) }.map_err(Error::from)
}
