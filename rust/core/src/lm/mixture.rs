//! A linear mixture of n-gram models, which remembers the steps that it took last.

use std::f64::consts::LN_10;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::lm::ngram::{MAX_CONTEXT, Model, State, hash_of};

/// A word's number in a [`Mixture`].
pub type WordNumber = u32;

/// What the models remember of the words so far.
#[derive(Clone, Copy, Default)]
pub struct History {
    /// Of the latest words, as many as the model that remembers most does. They settle every
    /// model's state.
    hash: u64,
    number: u32,
}

impl PartialEq for History {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

/// Nothing is remembered.
pub const NO_HISTORY: History = History { hash: 0, number: 0 };
/// A sentence has just started.
pub const SENTENCE_START: History = History { hash: mixed(0, WordNumber::MAX), number: 1 };

const FEWEST_SLOTS: usize = 1 << 10;

/// SplitMix64's finalizer, which maps no two numbers to the same one.
const fn mixed(hash: u64, word: WordNumber) -> u64 {
    let bits = hash.wrapping_add((word as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// In nats, from the log10 probability that each model gives.
#[inline(always)]
fn cost(models: &[(Model, f64)], mut score: impl FnMut(usize, &Model) -> f32) -> f32 {
    let mut cost = |n: usize| -f64::from(score(n, &models[n].0)) * LN_10;
    match models.len() {
        0 => 0.0,
        1 => cost(0) as f32,
        count => -(0..count).map(|n| models[n].1 * (-cost(n)).exp()).sum::<f64>().ln() as f32,
    }
}

/// A step that was taken. A later one with the same low bits of its key takes its place.
#[derive(Clone, Copy, Default)]
struct Slot {
    key: u64,
    cost: f32,
    after_number: u32,
    after_hash: u64,
}

/// One worker's view of some shared models. With no models, every word costs nothing.
pub struct Mixture {
    models: Arc<[(Model, f64)]>,
    /// By [`hash_of`] their text.
    words: FxHashMap<u64, WordNumber>,
    /// For each word, its number in each model; and for each history, each model's state.
    numbers: Vec<u32>,
    states: Vec<State>,
    /// For each history, the hashes of its last word, of its last two, and so on.
    hashes: Vec<[u64; MAX_CONTEXT]>,
    slots: Vec<Slot>,
}

impl Mixture {
    /// `models` come with their shares.
    pub fn new(models: &Arc<[(Model, f64)]>) -> Self {
        let starts = models.iter().map(|(model, _)| model.sentence_start());
        Self {
            models: Arc::clone(models),
            words: FxHashMap::default(),
            numbers: Vec::new(),
            states: std::iter::repeat_n(State::default(), models.len()).chain(starts).collect(),
            hashes: vec![[NO_HISTORY.hash; MAX_CONTEXT], [SENTENCE_START.hash; MAX_CONTEXT]],
            slots: vec![Slot::default(); FEWEST_SLOTS],
        }
    }

    /// Forgets all histories but the two constants once its slots are full, and then takes more
    /// slots, up to `most_slots`, which is a power of two. Words keep their numbers.
    pub fn trim(&mut self, most_slots: usize) {
        if self.hashes.len() > self.slots.len() {
            let count = (4 * self.slots.len()).min(most_slots);
            self.states.truncate(2 * self.models.len());
            self.hashes.truncate(2);
            self.slots.clear();
            self.slots.resize(count, Slot::default());
        }
    }

    /// The number of `text`.
    pub fn word(&mut self, text: &str) -> WordNumber {
        let next = self.words.len() as WordNumber;
        *self.words.entry(hash_of(text)).or_insert_with(|| {
            self.numbers.extend(self.models.iter().map(|(model, _)| model.word(text)));
            next
        })
    }

    /// The cost of `word` in nats, without any history.
    pub fn prior(&self, word: WordNumber) -> f32 {
        let numbers = &self.numbers[word as usize * self.models.len()..];
        cost(&self.models, |n, model| model.score(&State::default(), numbers[n]).0)
    }

    /// The cost of `word` in nats, and the history after it.
    #[inline]
    pub fn advance(&mut self, history: History, word: WordNumber) -> (f64, History) {
        let key = mixed(history.hash, word);
        let at = key as usize & (self.slots.len() - 1);
        if self.slots[at].key != key {
            self.slots[at] = self.looked_up(history, word);
        }
        let Slot { cost, after_number, after_hash, .. } = self.slots[at];
        (f64::from(cost), History { hash: after_hash, number: after_number })
    }

    fn looked_up(&mut self, history: History, word: WordNumber) -> Slot {
        let (count, key) = (self.models.len(), mixed(history.hash, word));
        let mut remembered = 0;
        let cost = cost(&self.models, |n, model| {
            let state = &self.states[history.number as usize * count + n];
            let (score, after) = model.score(state, self.numbers[word as usize * count + n]);
            remembered = remembered.max(after.length);
            self.states.push(after);
            score
        });
        let before = self.hashes[history.number as usize];
        let hashes: [u64; MAX_CONTEXT] =
            std::array::from_fn(|n| mixed(n.checked_sub(1).map_or(0, |n| before[n]), word));
        let after_hash = remembered.checked_sub(1).map_or(NO_HISTORY.hash, |n| hashes[n]);
        self.hashes.push(hashes);
        Slot { key, cost, after_number: self.hashes.len() as u32 - 1, after_hash }
    }
}
