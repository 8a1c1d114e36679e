//! What one worker keeps of the scorer's work on single words.

use rustc_hash::FxHashMap;

use super::features::{self, Rows};
use super::network::{self, GATES, Vector};
use crate::lm::{Reader, Unit};

/// A word around a gap takes 700 bytes, and a text in one 200.
const CACHED_WORDS: usize = 10_000;
const CACHED_FILLERS: usize = 18_000;

/// The vectors of the words that one worker has met. They go with its [`Reader`].
#[derive(Default)]
pub struct Vectors {
    /// For a word around a gap, its place in `vectors` and `gates`. Place 0 is a message's edge.
    pub(super) places: Places,
    pub(super) vectors: Vec<Vector>,
    pub(super) gates: Vec<i16>,
    /// For a word in a gap, and for the first and last of several, the place in `fillers`.
    of_words: Places,
    of_phrases: FxHashMap<[Option<u32>; 2], u32>,
    pub(super) fillers: Vec<Vector>,
    /// Those that have their place, and no vector yet.
    pub(super) new_fillers: Vec<Rows>,
}

/// By the number of a word.
#[derive(Default)]
pub(super) struct Places(Vec<u32>);

impl Places {
    const NONE: u32 = u32::MAX;

    #[inline]
    pub fn get_or(&mut self, unit: &Unit, new: impl FnOnce() -> u32) -> u32 {
        let at = unit.word as usize;
        if at >= self.0.len() {
            self.0.resize(at + 1, Self::NONE);
        }
        if self.0[at] == Self::NONE {
            self.0[at] = new();
        }
        self.0[at]
    }
}

impl Vectors {
    pub(super) fn filler_place(&mut self, words: &[Unit], reader: &Reader) -> u32 {
        let Self { of_words, of_phrases, fillers, new_fillers, .. } = self;
        let added = || {
            let words = Vec::from_iter(words.iter().map(|unit| reader.model_word(unit)));
            new_fillers.push(features::rows_of(&words));
            (fillers.len() + new_fillers.len() - 1) as u32
        };
        if let [word] = words {
            return of_words.get_or(word, added);
        }
        let ends = [words.first(), words.last()].map(|end| end.map(|unit| unit.word));
        *of_phrases.entry(ends).or_insert_with(added)
    }

    pub(super) fn fit(&self, query: &[f32], place: u32) -> f64 {
        f64::from(network::fit(query, &self.fillers[place as usize]))
    }

    /// Growing would copy them, and memory that is only reserved costs nothing.
    pub(super) fn make_room(&mut self) {
        if self.vectors.len() > CACHED_WORDS {
            self.places.0.clear();
            self.vectors.clear();
            self.gates.clear();
        }
        if self.fillers.len() > CACHED_FILLERS {
            self.of_words.0.clear();
            self.of_phrases.clear();
            self.fillers.clear();
        }
        if self.vectors.capacity() == 0 {
            self.vectors.reserve(2 * CACHED_WORDS);
            self.gates.reserve(2 * CACHED_WORDS * GATES);
            self.fillers.reserve(2 * CACHED_FILLERS);
        }
    }
}
