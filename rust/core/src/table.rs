//! A memory-mapped map from byte strings to numbers: the form of every word list in a pack.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use fst::raw::{Builder, Fst};
use fst::{IntoStreamer, Streamer};
use memmap2::Mmap;

use crate::Result;

/// An immutable map, stored as a minimal acyclic automaton.
pub struct Table(Fst<Mmap>);

impl Table {
    /// Maps the file and checks its checksum.
    pub fn open(path: &Path) -> Result<Self> {
        // SAFETY: pack files are replaced by renaming, and never written in place.
        let bytes = unsafe { Mmap::map(&File::open(path)?)? };
        let automaton = Fst::new(bytes)?;
        automaton.verify()?;
        Ok(Self(automaton))
    }

    /// Writes entries with distinct keys, given in any order.
    pub fn write(path: &Path, mut entries: Vec<(Vec<u8>, u64)>) -> Result<()> {
        entries.sort_unstable();
        let mut builder = Builder::new(BufWriter::new(File::create(path)?))?;
        for (key, value) in entries {
            builder.insert(key, value)?;
        }
        Ok(builder.finish()?)
    }

    /// The value of `key`, if it is there.
    pub fn get(&self, key: &[u8]) -> Option<u64> {
        self.0.get(key).map(|output| output.value())
    }

    /// What follows `prefix` in each key that starts with it, in order, with the key's value.
    pub fn completions(&self, prefix: &[u8]) -> Vec<(Vec<u8>, u64)> {
        let mut stream = self.0.range().ge(prefix).into_stream();
        let mut found = Vec::new();
        while let Some((key, output)) = stream.next() {
            let Some(rest) = key.strip_prefix(prefix) else {
                break;
            };
            found.push((rest.to_vec(), output.value()));
        }
        found
    }

    pub(crate) fn automaton(&self) -> &Fst<Mmap> {
        &self.0
    }
}
