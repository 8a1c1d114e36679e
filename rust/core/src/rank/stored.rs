//! The shortlists of common words, worked out when a pack is built.
//!
//! A [`Table`] maps each word to the offset of its [record](super::shortlist) in a second file.

use std::path::Path;

use memmap2::Mmap;

use crate::error::Result;
use crate::pack::manifest::checksum;
use crate::pack::table::Table;
use crate::pack::{Pack, files};
use crate::rank::shortlist::NO_CANDIDATES;

/// Raise it when a source or a feature changes: a test finds the built-in shortlists stale.
const REVISION: u32 = 3;

/// The two files.
pub struct Shortlists {
    offsets: Table,
    records: Mmap,
}

impl Shortlists {
    /// None if the pack has none, or they were made by other files or settings than it now has.
    pub fn open(pack: &Pack) -> Result<Option<Self>> {
        let is_current = pack.manifest.shortlist_fingerprint == Some(Self::fingerprint(pack)?);
        if !(is_current && pack.has(files::SHORTLIST_OFFSETS)) {
            return Ok(None);
        }
        let records = pack.read(files::SHORTLIST_RECORDS, Ok)?;
        Ok(Some(Self { offsets: pack.table(files::SHORTLIST_OFFSETS)?, records }))
    }

    /// Of all that shortlists are made from.
    pub fn fingerprint(pack: &Pack) -> Result<String> {
        let unrelated = [
            files::SHORTLIST_OFFSETS,
            files::SHORTLIST_RECORDS,
            files::JUDGE,
            files::CASE,
            files::HYPHENS,
        ];
        let is_related =
            |name: &&String| !(unrelated.contains(&name.as_str()) || name.starts_with("seq2seq"));
        let manifest = &pack.manifest;
        let related = Vec::from_iter(manifest.files.iter().filter(|(name, _)| is_related(name)));
        let habits = (manifest.open_vocabulary, manifest.pairs_replace_dialect);
        let shares = Vec::from_iter(manifest.word_models.values().map(|share| share.as_f64()));
        let settings = (REVISION, super::SHORTLIST_BEAM, super::MOST_SHORTLISTED_CHANGES);
        Ok(checksum(serde_json::to_string(&(related, habits, shares, settings))?.as_bytes())?)
    }

    /// Writes each word's record.
    pub fn write(folder: &Path, mut words: Vec<(&str, Vec<u8>)>) -> Result<()> {
        words.sort_unstable();
        // The first record serves every word that has nothing but itself.
        let (mut bytes, mut entries) = (NO_CANDIDATES.to_vec(), Vec::new());
        for (key, record) in words {
            let is_own = record != NO_CANDIDATES;
            entries.push((key.into(), if is_own { bytes.len() as u64 } else { 0 }));
            bytes.extend(record.into_iter().filter(|_| is_own));
        }
        std::fs::write(folder.join(files::SHORTLIST_RECORDS), bytes)?;
        Table::write(&folder.join(files::SHORTLIST_OFFSETS), entries)
    }

    /// Where a word's record starts, if it is listed.
    pub fn offset(&self, key: &str) -> Option<u32> {
        self.offsets.get(key.as_bytes())?.try_into().ok()
    }

    /// The bytes from there on.
    pub fn record(&self, offset: u32) -> &[u8] {
        self.records.get(offset as usize..).unwrap_or(NO_CANDIDATES)
    }
}
