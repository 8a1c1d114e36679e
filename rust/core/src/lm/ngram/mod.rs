//! Back-off n-gram models, read from KenLM's files and scored as KenLM scores them.

use crate::error::{Result, invalid};
use crate::pack::Pack;

mod arpa;
mod trie;

/// The longest context: KenLM is built for models up to order 6.
pub const MAX_CONTEXT: usize = 5;
/// The number of every word that a model does not have.
pub const UNKNOWN: u32 = 0;

/// KenLM keeps only this of a word, and so may we.
pub(super) fn hash_of(word: &str) -> u64 {
    murmur2::murmur64a(word.as_bytes(), 0)
}

/// An n-gram's weights in log10, and where the n-grams that end in it are.
#[derive(Clone, Copy)]
struct Entry {
    probability: f32,
    backoff: f32,
    longer: (u64, u64),
}

impl Entry {
    /// KenLM writes a negative zero for the back-off of an n-gram that no longer one starts with.
    fn is_context(&self) -> bool {
        self.backoff.to_bits() != (-0.0_f32).to_bits()
    }
}

/// N-grams are looked up from their last word backwards.
trait Storage: Send + Sync {
    fn order(&self) -> usize;
    fn word(&self, text: &str) -> u32;
    fn unigram(&self, word: u32) -> Entry;
    /// The n-gram of `length` words that is `word` and then `shorter`.
    fn extend(&self, shorter: &Entry, word: u32, length: usize) -> Option<Entry>;
}

/// The words that can still affect a score, latest first, with the back-off of each suffix.
#[derive(Clone, Copy, Default)]
pub struct State {
    words: [u32; MAX_CONTEXT],
    backoffs: [f32; MAX_CONTEXT],
    /// How many words it holds.
    pub length: usize,
}

/// One model.
pub struct Model(Box<dyn Storage>);

impl Model {
    /// Opens an `.arpa` file, or a binary made by `build_binary -q 8 -b 8 trie`.
    pub fn open(pack: &Pack, name: &str) -> Result<Self> {
        pack.read(name, |bytes| {
            let storage: Box<dyn Storage> = match name.ends_with(".arpa") {
                true => Box::new(arpa::Arpa::parse(&String::from_utf8_lossy(&bytes))?),
                false => Box::new(trie::Trie::new(bytes)?),
            };
            if !(2..=MAX_CONTEXT + 1).contains(&storage.order()) {
                return invalid(format!(
                    "expected a model of order 2 to 6, found {}",
                    storage.order()
                ));
            }
            Ok(Self(storage))
        })
    }

    /// The length of its longest n-grams.
    pub fn order(&self) -> usize {
        self.0.order()
    }

    /// A word's number, or [`UNKNOWN`].
    pub fn word(&self, text: &str) -> u32 {
        self.0.word(text)
    }

    /// The state in which a sentence starts.
    pub fn sentence_start(&self) -> State {
        let mut state = State { length: 1, ..State::default() };
        state.words[0] = self.word("<s>");
        state.backoffs[0] = self.0.unigram(state.words[0]).backoff;
        state
    }

    /// The log10 probability of `word` in `state`, and the state after it.
    pub fn score(&self, state: &State, word: u32) -> (f32, State) {
        let mut entry = self.0.unigram(word);
        let mut after = State { length: usize::from(entry.is_context()), ..State::default() };
        after.words[0] = word;
        after.words[1..].copy_from_slice(&state.words[..MAX_CONTEXT - 1]);
        after.backoffs[0] = entry.backoff;
        let mut matched = 0;
        while matched < state.length
            && let Some(longer) = self.0.extend(&entry, state.words[matched], matched + 2)
        {
            entry = longer;
            matched += 1;
            if matched + 1 < self.order() {
                after.backoffs[matched] = entry.backoff;
                after.length = if entry.is_context() { matched + 1 } else { after.length };
            }
        }
        (entry.probability + state.backoffs[matched..state.length].iter().sum::<f32>(), after)
    }

    /// For a model of letters: how unlike the language's words `text` is, in log10 for each letter.
    pub fn oddness(&self, text: &str) -> f32 {
        let letters = text.split_inclusive(|_| true).map(|c| if c == " " { "_" } else { c });
        let step = |(total, state), letter| {
            let (score, after) = self.score(&state, self.word(letter));
            (total + score, after)
        };
        let total: f32 = letters.chain(["</s>"]).fold((0.0, self.sentence_start()), step).0;
        -total / (text.chars().count() + 1) as f32
    }
}
