//! A beam search through word ∘ transducer ∘ lexicon, from one byte of the word to the next.
//!
//! The lexicon is a [`Table`] from words to their costs. It accepts words joined by a space or a
//! hyphen, or by nothing after a word that ends in an apostrophe. Its automaton gives out a word's
//! cost as early as it can, so a prefix already costs as much as its cheapest completion.
//!
//! Paths are compared by their outlook: the total so far, and the least that the next leap can add
//! if the lexicon is to follow it. So a path that only a slip can take further seldom has a place.

use std::sync::Arc;

use crate::grammar::transducer::Transducer;
use crate::pack::table::Table;

mod beam;
mod leaps;
mod lexicon;
mod search;
mod trail;
mod writable;

use leaps::Leaps;
use lexicon::Unpacked;
use search::Walk;
use trail::Trail;

/// How far a walk goes. A path's total is its grammar cost plus its weighted lexicon cost.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most rewrites to return.
    pub rewrites: usize,
    /// The most that the grammar may charge.
    pub grammar_cost: f32,
    /// How much more a path's outlook may be than that of the best path that has read as much.
    pub beam: f32,
    /// How much more a rewrite's total may be than the best one's.
    pub finish_beam: f32,
    /// The most paths that may start a word at one byte and state. They differ only in their
    /// earlier words, and would all go on alike.
    pub word_starts: usize,
    /// The most paths to extend at each byte of the word.
    pub paths: usize,
    /// Added to a total for a hyphen between two words. Few such paths come to anything.
    pub hyphen_cost: f32,
    /// The cost of one unit of a lexicon's value.
    pub lexicon_weight: f32,
}

impl Limits {
    /// Every rewrite, by what the grammar charges.
    pub const NONE: Self = Self {
        rewrites: usize::MAX,
        grammar_cost: f32::MAX,
        beam: f32::MAX,
        finish_beam: f32::MAX,
        word_starts: usize::MAX,
        paths: usize::MAX,
        hyphen_cost: 0.0,
        lexicon_weight: 0.0,
    };
}

/// One output of the grammar, by its cheapest path.
#[derive(Debug, PartialEq)]
pub struct Rewrite {
    /// One or more words.
    pub text: String,
    /// What the grammar charged, in nats.
    pub grammar_cost: f32,
    /// Bit `n` is set if the path wrote the `n`th of the [`crate::grammar::transducer::MARKS`].
    pub marks: u32,
    /// How many marks the path wrote.
    pub mark_count: u8,
}

/// One thread's scratch space, and its view of some rules and one lexicon.
#[derive(Default)]
pub struct Walker {
    rules: Vec<Leaps>,
    unpacked: Unpacked,
    trail: Trail,
}

impl Walker {
    /// The rewrites of `word`, by rising total. Without a lexicon, any text may come out. A walker
    /// must not be given two lexicons.
    pub fn walk(
        &mut self,
        word: &str,
        rule: &Arc<Transducer>,
        lexicon: Option<&Table>,
        limits: Limits,
    ) -> Vec<Rewrite> {
        let Some((hub, start_cost)) = rule.start() else {
            return Vec::new();
        };
        let Self { rules, unpacked, trail } = self;
        rules.retain(|own| !own.is_full());
        lexicon.into_iter().for_each(|table| unpacked.start(table));
        let word_cost =
            lexicon.map_or(0.0, |_| f32::from(unpacked.least_value) * limits.lexicon_weight);
        let known =
            rules.iter().position(|own| Arc::ptr_eq(&own.rule, rule) && own.word_cost == word_cost);
        let number = known.unwrap_or(rules.len());
        rules.extend(known.is_none().then(|| Leaps::new(rule, word_cost)));
        let limits = Limits { grammar_cost: limits.grammar_cost - start_cost, ..limits };
        trail.reset(word.len(), limits);

        let (word, leaps) = (word.as_bytes(), &mut rules[number]);
        Walk { word, leaps, lexicon, unpacked, limits, trail }.rewrites(hub, start_cost)
    }
}
