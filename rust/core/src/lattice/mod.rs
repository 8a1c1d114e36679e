//! Every way to write a stretch of a message, and (stage 4) the search for the best.

use std::ops::Range;

use crate::kinds::Kinds;
use crate::lm::Units;
use crate::texts::Text;

pub mod search;

/// The models that give a choice a cost beside its own, by their place in [`Costs`].
pub const MODELS: [&str; 3] = ["word", "class", "context"];
/// The n-gram models of words.
pub const WORDS: usize = 0;
/// The n-gram model of word classes.
pub const CLASSES: usize = 1;
/// The context scorer.
pub const CONTEXT: usize = 2;
/// A number for each of [`MODELS`]: its cost in nats, or how much that counts.
pub type Costs = [f64; MODELS.len()];

/// The sum of the costs, each times its weight.
pub fn weighted(costs: Costs, weights: Costs) -> f64 {
    costs.iter().zip(weights).map(|(cost, weight)| cost * weight).sum()
}

/// One way to write `span` tokens in a row.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    /// What it writes.
    pub text: Text,
    /// The same, as the n-gram models read it.
    pub units: Units,
    /// Empty if it keeps the token.
    pub kinds: Kinds,
    /// 1, or more for a merge.
    pub span: usize,
    /// Its own cost in nats, relative to keeping.
    pub cost: f64,
    /// The context scorer's, likewise, before it is weighted.
    pub context_cost: f64,
}

impl Choice {
    /// One that costs nothing and has no kinds.
    pub fn keeping(text: Text, units: Units) -> Self {
        Self { text, units, kinds: 0, span: 1, cost: 0.0, context_cost: 0.0 }
    }

    /// Its cost without regard to the words just before it.
    pub fn outlook(&self, weights: Costs) -> f64 {
        self.cost + weighted([self.units.prior(), 0.0, self.context_cost], weights)
    }
}

/// For each token, a column of the choices that start there. The first keeps the token.
#[derive(Default)]
pub struct Lattice {
    choices: Vec<Choice>,
    ends: Vec<usize>,
}

impl Lattice {
    /// Makes a column for each of `count` tokens, of the choices that `fill` adds.
    pub fn new(count: usize, mut fill: impl FnMut(usize, &mut Vec<Choice>)) -> Self {
        let mut choices = Vec::with_capacity(3 * count);
        let ends = Vec::from_iter((0..count).map(|position| {
            fill(position, &mut choices);
            choices.len()
        }));
        Self { choices, ends }
    }

    /// The number of tokens.
    pub fn token_count(&self) -> usize {
        self.ends.len()
    }

    /// The choices that start at one token.
    pub fn column(&self, position: usize) -> &[Choice] {
        &self.choices[self.range(position)]
    }

    /// The same, to change their costs.
    pub fn column_mut(&mut self, position: usize) -> &mut [Choice] {
        let range = self.range(position);
        &mut self.choices[range]
    }

    /// Drops each change whose outlook is more than `beam` behind the best in its column. A merge
    /// is compared with keeping all of its tokens.
    pub fn prune(&mut self, beam: f64, weights: Costs) {
        let (mut start, mut kept) = (0, 0);
        for position in 0..self.ends.len() {
            let column = std::mem::replace(&mut start, self.ends[position])..self.ends[position];
            if column.len() == 1 {
                self.choices[kept] = self.choices[column.start];
                kept += 1;
            } else {
                let own = &self.choices[column.clone()];
                let alone = own.iter().filter(|choice| choice.span == 1);
                let best = alone.map(|choice| choice.outlook(weights)).fold(f64::MAX, f64::min);
                let of_next = self.choices[column.end].outlook(weights);
                for at in column.clone() {
                    let choice = self.choices[at];
                    let ceiling = best + beam + if choice.span > 1 { of_next } else { 0.0 };
                    if at == column.start || choice.outlook(weights) <= ceiling {
                        self.choices[kept] = choice;
                        kept += 1;
                    }
                }
            }
            self.ends[position] = kept;
        }
        self.choices.truncate(kept);
    }

    fn range(&self, position: usize) -> Range<usize> {
        position.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[position]
    }
}
