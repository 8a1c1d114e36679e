//! A pack's table of contents, which vouches for every other file.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use super::files;
use crate::error::{Result, invalid};

/// Format 2 adds to format 1, which is read as it is.
pub const FORMAT_VERSION: u64 = 2;

/// docs/packs.md describes each entry.
#[derive(Deserialize)]
#[allow(missing_docs)]
pub struct Manifest {
    pub language: String,
    pub open_vocabulary: bool,
    pub pairs_replace_dialect: bool,
    /// Each model's share, in the order of the file.
    pub word_models: Map<String, Value>,
    pub class_model: Option<String>,
    #[serde(default)]
    pub spelling_model: String,
    #[serde(default)]
    pub grammars: Vec<String>,
    #[serde(default)]
    pub calibration: Vec<f64>,
    pub shortlist_fingerprint: Option<String>,
    /// Each file's SHA-256.
    pub files: BTreeMap<String, String>,
}

impl Manifest {
    /// Checks the version and the manifest's own checksum.
    pub fn from_json(json: &str) -> Result<Self> {
        let not_one = || invalid("this is not a pack's manifest; build the pack again");
        let Ok(mut entries) = serde_json::from_str::<Map<_, _>>(json) else { return not_one() };
        let Some(version) = entries.get("format_version") else { return not_one() };
        if !version.as_u64().is_some_and(|number| (1..=FORMAT_VERSION).contains(&number)) {
            return invalid(format!(
                "expected format version {FORMAT_VERSION} or lower, found {version}; \
                 upgrade fstnorm to use this pack"
            ));
        }
        if entries.remove("checksum") != Some(own_checksum(&entries)?.into()) {
            return invalid("it is altered; reinstall, or delete and rebuild the pack");
        }
        Ok(serde_json::from_value(entries.into())?)
    }

    /// Writes the manifest of the files now in `folder`, with the other `entries` as given.
    pub fn write(folder: &Path, entries: &str) -> Result<()> {
        let mut entries: Map<_, _> = serde_json::from_str(entries)?;
        let mut checksums = BTreeMap::new();
        for entry in std::fs::read_dir(folder)? {
            let entry = entry?;
            if entry.file_name() != files::MANIFEST {
                let name = entry.file_name().to_string_lossy().into_owned();
                checksums.insert(name, checksum(std::fs::File::open(entry.path())?)?);
            }
        }
        entries.remove("checksum");
        entries.insert("format_version".into(), FORMAT_VERSION.into());
        entries.insert("files".into(), serde_json::to_value(checksums)?);
        entries.insert("checksum".into(), own_checksum(&entries)?.into());
        let text = serde_json::to_string_pretty(&entries)? + "\n";
        Ok(std::fs::write(folder.join(files::MANIFEST), text)?)
    }
}

/// The SHA-256 of all that `reader` has.
pub fn checksum(mut reader: impl Read) -> std::io::Result<String> {
    let mut hasher = Sha256::new();
    std::io::copy(&mut reader, &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}

/// Of the entries as Python's `json.dumps(sort_keys=True)` writes them, whatever the file's layout.
fn own_checksum(entries: &Map<String, Value>) -> Result<String> {
    Ok(checksum(canonical(&entries.clone().into()).as_bytes())?)
}

fn canonical(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(canonical)).join(", "))
        }
        Value::Object(entries) => {
            let sorted = BTreeMap::from_iter(entries).into_iter();
            let each = sorted.map(|(key, value)| {
                format!("{}: {}", canonical(&key.as_str().into()), canonical(value))
            });
            format!("{{{}}}", Vec::from_iter(each).join(", "))
        }
        plain => String::from_iter(plain.to_string().encode_utf16().map(|unit| match unit {
            ..0x7f => char::from(unit as u8).to_string(),
            _ => format!("\\u{unit:04x}"),
        })),
    }
}
