//! Scores text by a pack's models of words and of word classes.
//!
//! `python/fstnorm/_lattice/language_model.py` does the same through KenLM, and is the reference.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::evidence::Evidence;
use crate::language::{Language, has};
use crate::mixture::{Context, Mixture, NO_CONTEXT, SENTENCE_START, Word};
use crate::ngram::Model;
use crate::segment::{NUMBER, OTHER, STOP};
use crate::table::Table;

const UNKNOWN: &str = "<unk>";
const SYMBOLS: [&str; 5] = [NUMBER, OTHER, STOP, ",", "?"];
/// Few enough that what is remembered stays in the processor's cache.
const REMEMBERED_STEPS: usize = 1 << 13;
const BAD_ELISION_NATS: f64 = 30.0;

/// What all readers of one language share.
pub struct Models {
    /// The models of words, with their shares.
    pub words: Arc<[(Model, f64)]>,
    /// The model of classes, if there is one.
    pub classes: Arc<[(Model, f64)]>,
    /// Says which words are standard, and gives their classes.
    pub evidence: Arc<Table>,
    /// Says which words are elided.
    pub language: Arc<Language>,
}

/// The contexts of words and of classes, and whether the last word was elided.
#[derive(Clone, Copy, PartialEq)]
pub struct State(Context, Context, bool);

impl State {
    /// Nothing is known of what came before.
    pub const NO_CONTEXT: Self = Self(NO_CONTEXT, NO_CONTEXT, false);
    /// A sentence has just started.
    pub const SENTENCE_START: Self = Self(SENTENCE_START, SENTENCE_START, false);
}

#[derive(Clone, Copy)]
struct Unit {
    word: Word,
    class: Word,
    /// Their costs without any context.
    word_prior: f32,
    class_prior: f32,
    elided: bool,
    allows_elision: bool,
    stop: bool,
}

/// A text's words, in a [`Reader`]'s numbering.
pub type Units = Range<u32>;

/// One worker's scratch space.
pub struct Reader {
    models: Arc<Models>,
    words: Mixture,
    classes: Mixture,
    units: Vec<Unit>,
    texts: FxHashMap<Box<str>, Units>,
    context_words: usize,
}

impl Reader {
    /// A reader that has seen nothing yet.
    pub fn new(models: Arc<Models>) -> Self {
        let (words, classes) = (Mixture::new(&models.words), Mixture::new(&models.classes));
        let orders = models.words.iter().chain(&*models.classes).map(|(model, _)| model.order());
        let context_words = orders.max().unwrap_or(2) - 1;
        Self {
            models,
            words,
            classes,
            units: Vec::new(),
            texts: FxHashMap::default(),
            context_words,
        }
    }

    /// What it reads with.
    pub fn models(&self) -> &Models {
        &self.models
    }

    /// How many words back any of the models looks.
    pub fn context_words(&self) -> usize {
        self.context_words
    }

    /// How many texts it holds.
    pub fn text_count(&self) -> usize {
        self.texts.len()
    }

    /// Bounds its memory. This may invalidate every [`State`] but the two constants.
    pub fn trim_contexts(&mut self) {
        self.words.trim(REMEMBERED_STEPS);
        self.classes.trim(REMEMBERED_STEPS);
    }

    /// The words of a text.
    pub fn units(&mut self, text: &str) -> Units {
        if let Some(units) = self.texts.get(text) {
            return units.clone();
        }
        let start = self.units.len() as u32;
        for word in self.models.language.split(text) {
            self.add_unit(word);
        }
        self.texts.insert(text.into(), start..self.units.len() as u32);
        start..self.units.len() as u32
    }

    /// The word models' cost of `text` without any context, in nats.
    pub fn cost_alone(&mut self, text: &str) -> f64 {
        self.trim_contexts();
        let units = self.units(text);
        self.advance(State::NO_CONTEXT, units).0
    }

    /// The sum of the word models' costs of each of `units` by itself.
    pub fn prior(&self, units: &Units) -> f64 {
        let own = &self.units[units.start as usize..units.end as usize];
        own.iter().map(|unit| f64::from(unit.word_prior)).sum()
    }

    fn add_unit(&mut self, typed: &str) {
        let language = &self.models.language;
        let evidence = Evidence::of_word(&self.models.evidence, typed);
        let class_number = evidence.word_class.to_string();
        let (word, class) = if SYMBOLS.contains(&typed) {
            (typed, typed)
        } else if evidence.is_standard() {
            (typed, class_number.as_str())
        } else if typed == UNKNOWN {
            (typed, OTHER)
        } else if typed != "1" && typed.bytes().all(|byte| byte.is_ascii_digit()) {
            (NUMBER, NUMBER)
        } else {
            (OTHER, OTHER)
        };
        let (word, class) = (self.words.word(word), self.classes.word(class));
        self.units.push(Unit {
            word,
            class,
            word_prior: self.words.advance(NO_CONTEXT, word).0 as f32,
            class_prior: self.classes.advance(NO_CONTEXT, class).0 as f32,
            elided: has(&language.elisions, typed),
            allows_elision: language.allows_elision(typed) || [OTHER, UNKNOWN].contains(&typed),
            stop: typed == STOP,
        });
    }

    /// The word cost and the class cost of `units`, in nats, and the state after them.
    #[inline]
    pub fn advance(&mut self, mut state: State, units: Units) -> (f64, f64, State) {
        let (mut word_cost, mut class_cost) = (0.0, 0.0);
        for unit in &self.units[units.start as usize..units.end as usize] {
            if unit.stop && state.0 == SENTENCE_START {
                continue;
            }
            let (of_word, words) = self.words.advance(state.0, unit.word);
            let (of_class, classes) = self.classes.advance(state.1, unit.class);
            word_cost +=
                of_word + if state.2 && !unit.allows_elision { BAD_ELISION_NATS } else { 0.0 };
            class_cost += of_class - f64::from(unit.class_prior);
            state =
                if unit.stop { State::SENTENCE_START } else { State(words, classes, unit.elided) };
        }
        (word_cost, class_cost, state)
    }

    /// The word and class costs of each option and of as much of `after` as it can affect, in a
    /// sentence that starts with `before`.
    pub fn costs_between(&mut self, before: &str, options: &[&str], after: &str) -> Vec<[f64; 2]> {
        self.trim_contexts();
        let (before, after) = (self.units(before), self.units(after));
        let start = self.advance(State::SENTENCE_START, before).2;
        let after = after.start..after.end.min(after.start + self.context_words as u32);
        let costs = options.iter().map(|option| {
            let units = self.units(option);
            let (word_cost, class_cost, state) = self.advance(start, units);
            let (more_word_cost, more_class_cost, _) = self.advance(state, after.clone());
            [word_cost + more_word_cost, class_cost + more_class_cost]
        });
        costs.collect()
    }
}
