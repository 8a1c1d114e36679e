//! The shortlists of common words, worked out when a pack is built.
//!
//! A [`Table`] maps each word to the offset of its record in a second file. A record is the number
//! of candidates and, unless the word itself is the only one, their [`Field`] and each in turn: how
//! many bytes it shares with the word, the rest of its text, its kinds, and the costs that it has.
//! Numbers are little-endian.

use std::path::Path;

use memmap2::Mmap;

use crate::error::Result;
use crate::pack::manifest::checksum;
use crate::pack::table::Table;
use crate::pack::{Pack, files};
use crate::propose::Candidate;
use crate::propose::source::{NOT_PROPOSED, UNITS_PER_NAT};
use crate::rank::describe::Field;

/// Raise it when a source or a feature changes: a test finds the built-in shortlists stale.
const REVISION: u32 = 1;

/// Those of a word's candidates that stand a chance in some setting, the word itself first.
#[derive(Debug, PartialEq)]
pub struct Shortlist {
    /// Empty if only the word itself does.
    pub candidates: Vec<Candidate>,
    /// Of all its candidates.
    pub field: Field,
}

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
        let unrelated =
            [files::SHORTLIST_OFFSETS, files::SHORTLIST_RECORDS, files::JUDGE, files::CASE];
        let is_related =
            |name: &&String| !(unrelated.contains(&name.as_str()) || name.starts_with("seq2seq"));
        let manifest = &pack.manifest;
        let related = Vec::from_iter(manifest.files.iter().filter(|(name, _)| is_related(name)));
        let habits = (manifest.open_vocabulary, manifest.pairs_replace_dialect);
        let shares = Vec::from_iter(manifest.word_models.values().map(|share| share.as_f64()));
        let settings = (REVISION, super::SHORTLIST_BEAM, super::MOST_SHORTLISTED_CHANGES);
        Ok(checksum(serde_json::to_string(&(related, habits, shares, settings))?.as_bytes())?)
    }

    /// A word whose record would not fit the format is left out, to be worked out when it is met.
    pub fn write(folder: &Path, mut words: Vec<(&str, Shortlist)>) -> Result<()> {
        words.sort_by_key(|&(key, _)| key);
        // The record at offset 0 serves every word that has nothing but itself.
        let (mut bytes, mut entries) = (vec![0], Vec::new());
        for (key, shortlist) in words {
            if shortlist.candidates.is_empty() {
                entries.push((key.into(), 0));
            } else if let Some(record) = encode(key, &shortlist) {
                entries.push((key.into(), bytes.len() as u64));
                bytes.extend(record);
            }
        }
        std::fs::write(folder.join(files::SHORTLIST_RECORDS), bytes)?;
        Table::write(&folder.join(files::SHORTLIST_OFFSETS), entries)
    }

    /// None for a word that is not listed, or whose record is damaged.
    pub fn get(&self, key: &str) -> Option<Shortlist> {
        let mut rest =
            self.records.get(usize::try_from(self.offsets.get(key.as_bytes())?).ok()?..)?;
        let [count] = take(&mut rest)?;
        let mut field = Field { count: 0, best_promise: 0.0, best_memory_cost: 0.0 };
        if count > 0 {
            field.count = u16::from_le_bytes(take(&mut rest)?);
            field.best_promise = f32::from_le_bytes(take(&mut rest)?);
            field.best_memory_cost = take_cost(&mut rest)?;
        }
        let candidates = (0..count).map(|_| decode(key, &mut rest)).collect::<Option<_>>()?;
        Some(Shortlist { candidates, field })
    }
}

fn encode(key: &str, Shortlist { candidates, field }: &Shortlist) -> Option<Vec<u8>> {
    let cost_bytes = |cost: f32| ((cost * UNITS_PER_NAT) as i16).to_le_bytes();
    let mut record = vec![u8::try_from(candidates.len()).ok()?];
    record.extend(field.count.to_le_bytes());
    record.extend(field.best_promise.to_le_bytes());
    record.extend(cost_bytes(field.best_memory_cost));
    for Candidate { text, kinds, costs } in candidates {
        let shared = key.bytes().zip(text.bytes()).take_while(|(a, b)| a == b).count();
        record.extend([u8::try_from(shared).ok()?, u8::try_from(text.len() - shared).ok()?]);
        record.extend(&text.as_bytes()[shared..]);
        record.extend(u16::try_from(*kinds).ok()?.to_le_bytes());
        let proposed = || costs.iter().enumerate().filter(|&(_, &cost)| cost != NOT_PROPOSED);
        record.push(proposed().map(|(column, _)| 1 << column).sum());
        record.extend(proposed().flat_map(|(_, &cost)| cost_bytes(cost)));
    }
    Some(record)
}

fn decode(key: &str, rest: &mut &[u8]) -> Option<Candidate> {
    let [shared, own] = take(rest)?.map(usize::from);
    let text =
        String::from_utf8([key.as_bytes().get(..shared)?, rest.split_off(..own)?].concat()).ok()?;
    let kinds = u32::from(u16::from_le_bytes(take(rest)?)) & crate::kinds::BY_RULE;
    let ([proposed], mut costs) = (take(rest)?, [NOT_PROPOSED; _]);
    for (_, cost) in costs.iter_mut().enumerate().filter(|(column, _)| proposed >> column & 1 == 1)
    {
        *cost = take_cost(rest)?;
    }
    Some(Candidate { text, kinds, costs })
}

fn take<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
    rest.split_off(..N)?.try_into().ok()
}

fn take_cost(rest: &mut &[u8]) -> Option<f32> {
    Some(f32::from(i16::from_le_bytes(take(rest)?)) / UNITS_PER_NAT)
}
