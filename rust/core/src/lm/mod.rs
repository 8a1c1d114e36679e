//! Scores text by a pack's n-gram models of words and of word classes.
//!
//! `python/fstnorm/_lattice/language_model.py` does the same through KenLM, and is the oracle.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::lattice::{CLASSES, Costs, WORDS};
use crate::pack::evidence::{self, Evidence};
use crate::pack::language::has;
use crate::pack::{Pack, Vocabulary};
use crate::segment::{OTHER, STOP};
use crate::texts::{ByText, Text, Texts};

mod mixture;
mod model_word;
pub mod ngram;

use mixture::{History, Mixture, NO_HISTORY, SENTENCE_START, WordNumber};
pub use model_word::ModelWord;
use ngram::{Model, hash_of};

/// KenLM's own entry for a word that it has not seen.
pub const UNKNOWN: &str = "<unk>";
/// Few enough that what is remembered stays in the processor's cache.
const REMEMBERED_STEPS: usize = 1 << 13;
/// What it costs to elide a word before one that does not allow it: more than anything can repay.
pub const BAD_ELISION_NATS: f64 = 30.0;

/// What all readers of one language share.
pub struct Models {
    words: Arc<[(Model, f64)]>,
    classes: Arc<[(Model, f64)]>,
    vocabulary: Arc<Vocabulary>,
}

impl Models {
    /// Those that the manifest names.
    pub fn open(pack: &Pack, vocabulary: Arc<Vocabulary>) -> Result<Self> {
        let words = (pack.manifest.word_models.iter())
            .map(|(name, share)| Ok((Model::open(pack, name)?, share.as_f64().unwrap_or(0.0))));
        let classes =
            pack.manifest.class_model.iter().map(|name| Ok((Model::open(pack, name)?, 1.0)));
        let (words, classes) = (words.collect::<Result<_>>()?, classes.collect::<Result<_>>()?);
        Ok(Self { words, classes, vocabulary })
    }

    /// Whether any model of words has it.
    pub fn knows(&self, word: &str) -> bool {
        self.words.iter().any(|(model, _)| model.word(word) != ngram::UNKNOWN)
    }
}

/// The histories of words and of classes, and whether the last word was elided.
#[derive(Clone, Copy, PartialEq)]
pub struct State(History, History, bool);

impl State {
    /// Nothing is known of what came before.
    pub const NO_HISTORY: Self = Self(NO_HISTORY, NO_HISTORY, false);
    /// A sentence has just started.
    pub const SENTENCE_START: Self = Self(SENTENCE_START, SENTENCE_START, false);
}

/// One word of a text.
#[derive(Clone, Copy)]
pub(crate) struct Unit {
    /// The number of its [`ModelWord`].
    pub word: WordNumber,
    class: WordNumber,
    /// Their costs without any history.
    word_prior: f32,
    class_prior: f32,
    elided: bool,
    allows_elision: bool,
    stop: bool,
}

/// A text's words, in a [`Reader`]'s numbering. By default, none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Units {
    start: u32,
    count: u32,
    prior: f64,
}

impl Units {
    /// How many words there are.
    pub fn count(self) -> usize {
        self.count as usize
    }

    /// The sum of the word models' costs of each by itself.
    pub fn prior(self) -> f64 {
        self.prior
    }

    /// No more than the first `count`.
    pub fn first(self, count: usize) -> Self {
        Self { count: self.count.min(count as u32), ..self }
    }
}

/// One worker's view of the models.
pub struct Reader {
    vocabulary: Arc<Vocabulary>,
    words: Mixture,
    classes: Mixture,
    has_classes: bool,
    /// By the hash of a word as it is typed.
    by_word: FxHashMap<u64, (Unit, Evidence)>,
    /// For each number of a word in `words`: where it is in `spellings`, and its evidence.
    model_words: Vec<(Range<u32>, Evidence)>,
    spellings: String,
    by_text: ByText<Units>,
    units: Vec<Unit>,
    history_words: usize,
}

impl Reader {
    /// A reader that has seen nothing yet.
    pub fn new(models: &Models) -> Self {
        let orders = models.words.iter().chain(&*models.classes).map(|(model, _)| model.order());
        Self {
            vocabulary: Arc::clone(&models.vocabulary),
            words: Mixture::new(&models.words),
            classes: Mixture::new(&models.classes),
            has_classes: !models.classes.is_empty(),
            by_word: FxHashMap::default(),
            model_words: Vec::new(),
            spellings: String::new(),
            by_text: ByText::default(),
            units: Vec::new(),
            history_words: orders.max().unwrap_or(2) - 1,
        }
    }

    /// How many words back any of the models looks.
    pub fn history_words(&self) -> usize {
        self.history_words
    }

    /// How many words it holds.
    pub fn word_count(&self) -> usize {
        self.by_word.len()
    }

    /// Bounds its memory. This may invalidate every [`State`] but the two constants.
    pub fn trim(&mut self) {
        self.words.trim(REMEMBERED_STEPS);
        self.classes.trim(REMEMBERED_STEPS);
    }

    /// The words of a text.
    #[inline]
    pub fn units(&mut self, text: Text, texts: &Texts) -> Units {
        if let Some(&units) = self.by_text.get(text) {
            return units;
        }
        let units = self.added(&texts[text]);
        *self.by_text.slot(text).insert(units)
    }

    /// Each of these words.
    pub(crate) fn each(&self, units: Units) -> &[Unit] {
        &self.units[units.start as usize..][..units.count()]
    }

    /// What the models know one of its words as.
    pub(crate) fn model_word(&self, unit: &Unit) -> ModelWord<'_> {
        let (Range { start, end }, evidence) = self.model_words[unit.word as usize].clone();
        ModelWord { text: self.spellings[start as usize..end as usize].into(), evidence }
    }

    /// For a phrase that is not listed whole, the least evidence that all of its words have.
    pub fn evidence(&mut self, text: &str) -> Evidence {
        let words = || evidence::words(text);
        if words().eq([text]) {
            return self.word(text).1;
        }
        let whole =
            (!text.contains(' ')).then(|| Evidence::listed(&self.vocabulary.evidence, text));
        let weakest = || words().map(|word| self.word(word).1).reduce(Evidence::weaker);
        whole.flatten().or_else(weakest).unwrap_or_default()
    }

    /// The word models' cost of `text` without any history, in nats.
    pub fn cost_alone(&mut self, text: &str) -> f64 {
        self.trim();
        let units = self.added(text);
        let cost = match units.count {
            1 => units.prior,
            _ => self.advance(State::NO_HISTORY, units).0[WORDS],
        };
        self.units.truncate(units.start as usize);
        cost
    }

    fn added(&mut self, text: &str) -> Units {
        let mut units = Units { start: self.units.len() as u32, count: 0, prior: 0.0 };
        for word in Arc::clone(&self.vocabulary).language.split(text) {
            let (unit, _) = self.word(word);
            self.units.push(unit);
            units.count += 1;
            units.prior += f64::from(unit.word_prior);
        }
        units
    }

    #[inline]
    pub(crate) fn word(&mut self, typed: &str) -> (Unit, Evidence) {
        self.by_word.get(&hash_of(typed)).copied().unwrap_or_else(|| self.new_word(typed))
    }

    fn new_word(&mut self, typed: &str) -> (Unit, Evidence) {
        let (vocabulary, language) = (&*self.vocabulary, &self.vocabulary.language);
        let evidence = Evidence::of_word(&vocabulary.evidence, typed);
        let known_as = ModelWord::given(vocabulary, typed, evidence);
        let word = self.words.word(&known_as.text);
        if word as usize == self.model_words.len() {
            let start = self.spellings.len() as u32;
            self.spellings.push_str(&known_as.text);
            self.model_words.push((start..self.spellings.len() as u32, known_as.evidence));
        }
        let class = self.classes.word(&if self.has_classes { known_as.class() } else { "".into() });
        let unit = Unit {
            word,
            class,
            word_prior: self.words.prior(word),
            class_prior: self.classes.prior(class),
            elided: typed.ends_with('\'') && has(&language.elisions, typed),
            allows_elision: language.allows_elision(typed) || [OTHER, UNKNOWN].contains(&typed),
            stop: typed == STOP,
        };
        *self.by_word.entry(hash_of(typed)).or_insert((unit, evidence))
    }

    /// The costs of `units`, and the state after them. The class cost is relative to the class's
    /// prior: the words have already paid for being rare.
    #[inline]
    pub fn advance(&mut self, mut state: State, units: Units) -> (Costs, State) {
        let mut costs = Costs::default();
        for unit in &self.units[units.start as usize..][..units.count()] {
            if unit.stop && state.0 == SENTENCE_START {
                continue;
            }
            let (of_word, words) = self.words.advance(state.0, unit.word);
            costs[WORDS] +=
                of_word + if state.2 && !unit.allows_elision { BAD_ELISION_NATS } else { 0.0 };
            if self.has_classes {
                let of_class;
                (of_class, state.1) = self.classes.advance(state.1, unit.class);
                costs[CLASSES] += of_class - f64::from(unit.class_prior);
            }
            state =
                if unit.stop { State::SENTENCE_START } else { State(words, state.1, unit.elided) };
        }
        (costs, state)
    }

    /// The state after the last few texts of a sentence's start.
    pub fn state_after(&mut self, before: &[Units]) -> State {
        let (mut first, mut words) = (before.len(), 0);
        while first > 0 && words < self.history_words {
            first -= 1;
            words += before[first].count();
        }
        let start =
            if words < self.history_words { State::SENTENCE_START } else { State::NO_HISTORY };
        before[first..].iter().fold(start, |state, &units| self.advance(state, units).1)
    }

    /// The costs of `own`, and of as much of `after` as it can affect.
    pub fn costs_before(&mut self, mut state: State, own: &[Units], after: &[Units]) -> Costs {
        let mut left = self.history_words;
        let affected = after.iter().map_while(|units| {
            let units = (left > 0).then_some(units.first(left))?;
            left -= units.count();
            Some(units)
        });
        let mut sum = Costs::default();
        for units in own.iter().copied().chain(affected) {
            let costs;
            (costs, state) = self.advance(state, units);
            sum.iter_mut().zip(costs).for_each(|(sum, cost)| *sum += cost);
        }
        sum
    }
}
