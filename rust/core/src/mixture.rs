//! A linear mixture of n-gram models, as an automaton that is built as far as it is walked.

use rustc_hash::FxHashMap;

use crate::ngram::{MAX_CONTEXT, Model, State};

/// A word's number in a [`Mixture`].
pub type Word = u32;
/// The number of what the models remember of the words so far.
pub type Context = u32;

/// Nothing is remembered.
pub const NO_CONTEXT: Context = 0;
/// A sentence has just started.
pub const SENTENCE_START: Context = 1;

/// The latest words, as many as the model that remembers most does. They settle every model's state.
type History = [Word; MAX_CONTEXT];
const NO_WORD: Word = Word::MAX;
const START_WORD: Word = Word::MAX - 1;

/// One worker's view of some shared models. With no models, every word costs nothing.
pub struct Mixture<'a> {
    models: &'a [(Model, f64)],
    words: FxHashMap<String, Word>,
    /// For each word, its number in each model; and for each context, each model's state.
    numbers: Vec<u32>,
    states: Vec<State>,
    histories: Vec<History>,
    contexts: FxHashMap<History, Context>,
    arcs: FxHashMap<(Context, Word), (f64, Context)>,
}

impl<'a> Mixture<'a> {
    /// `models` come with their shares.
    pub fn new(models: &'a [(Model, f64)]) -> Self {
        let mut start = [NO_WORD; MAX_CONTEXT];
        start[0] = START_WORD;
        let starts = models.iter().map(|(model, _)| model.sentence_start());
        let mut mixture = Self {
            models,
            words: FxHashMap::default(),
            numbers: Vec::new(),
            states: std::iter::repeat_n(State::default(), models.len()).chain(starts).collect(),
            histories: vec![[NO_WORD; MAX_CONTEXT], start],
            contexts: FxHashMap::default(),
            arcs: FxHashMap::default(),
        };
        mixture.forget_contexts();
        mixture
    }

    /// Keeps memory, and the processor's caches, to one line's worth. Words keep their numbers.
    pub fn forget_contexts(&mut self) {
        self.states.truncate(2 * self.models.len());
        self.histories.truncate(2);
        self.arcs.clear();
        self.contexts.clear();
        self.contexts.insert(self.histories[NO_CONTEXT as usize], NO_CONTEXT);
    }

    /// The number of `text`.
    pub fn word(&mut self, text: &str) -> Word {
        if let Some(&word) = self.words.get(text) {
            return word;
        }
        let word = self.words.len() as Word;
        self.words.insert(text.to_owned(), word);
        self.numbers.extend(self.models.iter().map(|(model, _)| model.word(text)));
        word
    }

    /// The cost of `word` in nats, and the context after it.
    pub fn advance(&mut self, context: Context, word: Word) -> (f64, Context) {
        if self.models.is_empty() {
            return (0.0, NO_CONTEXT);
        }
        if let Some(&arc) = self.arcs.get(&(context, word)) {
            return arc;
        }
        let (count, states_before) = (self.models.len(), self.states.len());
        let (mut probability, mut remembered) = (0.0, 0);
        for (n, (model, share)) in self.models.iter().enumerate() {
            let state = &self.states[context as usize * count + n];
            let (score, after) = model.score(state, self.numbers[word as usize * count + n]);
            probability += share * (f64::from(score) * std::f64::consts::LN_10).exp();
            remembered = remembered.max(after.length);
            self.states.push(after);
        }
        let mut history = self.histories[context as usize];
        history.rotate_right(1);
        history[0] = word;
        history[remembered..].fill(NO_WORD);

        let unused = self.histories.len() as Context;
        let after = *self.contexts.entry(history).or_insert(unused);
        if after == unused {
            self.histories.push(history);
        } else {
            self.states.truncate(states_before);
        }
        self.arcs.insert((context, word), (-probability.ln(), after));
        (-probability.ln(), after)
    }
}
