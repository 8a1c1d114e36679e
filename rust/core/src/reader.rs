//! Scores text by a pack's models of words and of word classes.
//!
//! `python/fstnorm/_language_model.py` does the same through KenLM, and is the reference.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::evidence::{COMMON, Evidence, INFORMAL};
use crate::mixture::{Context, Mixture, NO_CONTEXT, SENTENCE_START, Word};
use crate::ngram::Model;
use crate::table::Table;

const OTHER: &str = "<other>";
const NUMBER: &str = "<number>";
const UNKNOWN: &str = "<unk>";
const STOP: &str = "</s>";
const SYMBOLS: [&str; 5] = [NUMBER, OTHER, STOP, ",", "?"];
const BAD_ELISION_NATS: f64 = 30.0;

/// What all readers of one language share.
pub struct Models {
    /// The models of words, with their shares.
    pub words: Vec<(Model, f64)>,
    /// The model of classes, if there is one.
    pub classes: Vec<(Model, f64)>,
    /// Says which words are standard, and gives their classes.
    pub evidence: Arc<Table>,
    /// Elided words, with their apostrophes.
    pub elisions: Vec<String>,
    /// The letters that may follow an elided word.
    pub elide_before: String,
}

/// The contexts of words and of classes, and whether the last word was elided.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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
    class_prior: f64,
    elided: bool,
    allows_elision: bool,
    stop: bool,
}

/// A text's words, in a [`Reader`]'s numbering.
pub type Units = Range<usize>;

/// One worker's scratch space.
pub struct Reader<'a> {
    models: &'a Models,
    words: Mixture<'a>,
    classes: Mixture<'a>,
    units: Vec<Unit>,
    texts: FxHashMap<&'a str, Units>,
}

impl<'a> Reader<'a> {
    /// A reader that has seen nothing yet.
    pub fn new(models: &'a Models) -> Self {
        let (words, classes) = (Mixture::new(&models.words), Mixture::new(&models.classes));
        Self { models, words, classes, units: Vec::new(), texts: FxHashMap::default() }
    }

    /// Invalidates every [`State`] but the two constants.
    pub fn forget_contexts(&mut self) {
        self.words.forget_contexts();
        self.classes.forget_contexts();
    }

    /// Splits at spaces and hyphens, and after elided words.
    pub fn units(&mut self, text: &'a str) -> Units {
        if let Some(units) = self.texts.get(text) {
            return units.clone();
        }
        let start = self.units.len();
        for mut part in text.split([' ', '-']).filter(|part| !part.is_empty()) {
            while let Some((elided, rest)) = self.split_elision(part) {
                self.add_unit(elided);
                part = rest;
            }
            self.add_unit(part);
        }
        self.texts.insert(text, start..self.units.len());
        start..self.units.len()
    }

    fn split_elision(&self, part: &'a str) -> Option<(&'a str, &'a str)> {
        let (head, rest) = part.split_at(part.find('\'')? + 1);
        (self.is_elided(head) && self.allows_elision(rest)).then_some((head, rest))
    }

    fn is_elided(&self, word: &str) -> bool {
        self.models.elisions.iter().any(|elision| elision == word)
    }

    fn allows_elision(&self, word: &str) -> bool {
        word.starts_with(|first| self.models.elide_before.contains(first))
    }

    fn add_unit(&mut self, typed: &str) {
        let evidence = Evidence::listed(&self.models.evidence, typed).unwrap_or_default();
        let class_number = evidence.word_class.to_string();
        let (word, class) = if SYMBOLS.contains(&typed) {
            (typed, typed)
        } else if evidence.flags & (COMMON | INFORMAL) != 0 {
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
            class_prior: self.classes.advance(NO_CONTEXT, class).0,
            elided: self.is_elided(typed),
            allows_elision: self.allows_elision(typed) || [OTHER, UNKNOWN].contains(&typed),
            stop: typed == STOP,
        });
    }

    /// The word cost and the class cost of `units`, in nats, and the state after them.
    pub fn advance(&mut self, mut state: State, units: Units) -> (f64, f64, State) {
        let (mut word_cost, mut class_cost) = (0.0, 0.0);
        for unit in &self.units[units] {
            if unit.stop && state.0 == SENTENCE_START {
                continue;
            }
            let (of_word, words) = self.words.advance(state.0, unit.word);
            let (of_class, classes) = self.classes.advance(state.1, unit.class);
            word_cost +=
                of_word + if state.2 && !unit.allows_elision { BAD_ELISION_NATS } else { 0.0 };
            class_cost += of_class - unit.class_prior;
            state =
                if unit.stop { State::SENTENCE_START } else { State(words, classes, unit.elided) };
        }
        (word_cost, class_cost, state)
    }

    /// The word and class costs of each option and of as much of `after` as it can affect, in a
    /// sentence that starts with `before`.
    pub fn costs_between(
        &mut self,
        before: &'a str,
        options: &[&'a str],
        after: &'a str,
    ) -> Vec<[f64; 2]> {
        let (before, after) = (self.units(before), self.units(after));
        let start = self.advance(State::SENTENCE_START, before).2;
        let models = self.models.words.iter().chain(&self.models.classes);
        let reach = models.map(|(model, _)| model.order() - 1).max().unwrap_or(0);
        let after = after.start..after.end.min(after.start + reach);
        let costs = options.iter().map(|option| {
            let units = self.units(option);
            let (word_cost, class_cost, state) = self.advance(start, units);
            let (more_word_cost, more_class_cost, _) = self.advance(state, after.clone());
            [word_cost + more_word_cost, class_cost + more_class_cost]
        });
        costs.collect()
    }
}
