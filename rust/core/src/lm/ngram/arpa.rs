//! The ARPA text format, for the small unpruned models that are trained without KenLM's tools.

use rustc_hash::FxHashMap;

use super::{Entry, Storage, UNKNOWN};
use crate::error::{Error, Result};

/// Every n-gram has a number, kept in its entry's `longer.0`, under which its extensions are filed.
pub(super) struct Arpa {
    order: usize,
    words: FxHashMap<String, u32>,
    unigrams: Vec<Entry>,
    longer: FxHashMap<(u64, u32), Entry>,
}

impl Arpa {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let unseen = Entry { probability: -100.0, backoff: -0.0, longer: (0, 0) };
        let words = FxHashMap::from_iter([("<unk>".to_owned(), UNKNOWN)]);
        let mut model =
            Self { order: 0, words, unigrams: vec![unseen], longer: FxHashMap::default() };
        for (line, number) in text.lines().zip(1..) {
            if line.starts_with("ngram ") {
                model.order += 1;
            } else if line.contains('\t') {
                model.add(line, number).ok_or_else(|| {
                    Error::Invalid(format!(
                        "line {number}: expected an n-gram whose suffix is listed"
                    ))
                })?;
            }
        }
        Ok(model)
    }

    fn add(&mut self, line: &str, number: u64) -> Option<()> {
        let mut cells = line.split('\t');
        let (probability, ngram) = (cells.next()?.parse().ok()?, cells.next()?);
        let backoff = cells.next().map_or(Some(0.0_f32), |cell| cell.parse().ok())?;
        // Only an n-gram that is no context has a back-off of one, and nothing else rounds to it.
        let backoff = if backoff == 0.0 { -0.0 } else { backoff };
        let entry = Entry { probability, backoff, longer: (number, 0) };
        if let Some((first, suffix)) = ngram.split_once(' ') {
            let mut words = suffix.rsplit(' ').map(|word| self.word(word));
            let last = self.unigram(words.next()?);
            let shorter = words.try_fold(last, |shorter, word| self.extend(&shorter, word, 0))?;
            self.longer.insert((shorter.longer.0, self.word(first)), entry);
        } else if ngram == "<unk>" {
            self.unigrams[UNKNOWN as usize] = entry;
        } else {
            self.words.insert(ngram.to_owned(), self.unigrams.len() as u32);
            self.unigrams.push(entry);
        }
        Some(())
    }
}

impl Storage for Arpa {
    fn order(&self) -> usize {
        self.order
    }

    fn word(&self, text: &str) -> u32 {
        self.words.get(text).copied().unwrap_or(UNKNOWN)
    }

    fn unigram(&self, word: u32) -> Entry {
        self.unigrams[word as usize]
    }

    fn extend(&self, shorter: &Entry, word: u32, _length: usize) -> Option<Entry> {
        self.longer.get(&(shorter.longer.0, word)).copied()
    }
}
