//! Lazy, best-first composition of word ∘ transducer ∘ lexicon.
//!
//! The lexicon is a [`Table`] from words to their costs. It accepts words joined by a space or a
//! hyphen, or by nothing after a word that ends in an apostrophe. Its automaton gives out a word's
//! cost as early as it can, so a prefix already costs as much as its cheapest completion.
//!
//! A step is taken only if the transducer can then read the word's next byte, and write a byte
//! that the lexicon can follow.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::grammar::byte_set::{self, ByteSet, END};
use crate::grammar::transducer::{Step, Transducer};
use crate::pack::table::Table;

mod lexicon;

use lexicon::{Place, ROOT, Unpacked};

/// Bounds the recursion that a long rewrite causes.
const MOST_UNQUEUED: u8 = 16;

/// How far a walk goes. A path's total is its grammar cost plus its weighted lexicon cost.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most rewrites to return.
    pub rewrites: usize,
    /// The most that the grammar may charge.
    pub grammar_cost: f32,
    /// How much more a path's total may be than that of the best path that has read as much.
    pub beam: f32,
    /// How much more a rewrite's total may be than the best one's.
    pub finish_beam: f32,
    /// The most paths that may start a word at one byte and state. They differ only in their
    /// earlier words, and would all go on alike.
    pub word_starts: usize,
    /// The most paths to extend at each byte of the word. One budget for the whole word would all
    /// be spent on its first letters, where paths have not yet paid for anything.
    pub steps: usize,
    /// The cost of one unit of a lexicon's value.
    pub lexicon_weight: f32,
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

/// One thread's scratch space, and its view of one lexicon.
#[derive(Default)]
pub struct Walker {
    unpacked: Unpacked,
    paths: Vec<Path>,
    /// A total's bits and then a path's number. Totals are never negative, so their bits sort as
    /// they do, and the older path wins a tie.
    queue: BinaryHeap<Reverse<u64>>,
    extended: FxHashSet<u64>,
    /// How many paths have started a word, by bytes read and state.
    starts: FxHashMap<(u32, u32), usize>,
    /// The highest total worth extending, at each byte of the word.
    ceilings: Vec<f32>,
}

impl Walker {
    /// The rewrites of `word`, by rising total. Without a lexicon, any text may come out. A walker
    /// must not be given two lexicons.
    pub fn walk(
        &mut self,
        word: &str,
        rule: &Transducer,
        lexicon: Option<&Table>,
        limits: Limits,
    ) -> Vec<Rewrite> {
        let Some((state, start_cost)) = rule.start() else {
            return Vec::new();
        };
        lexicon.into_iter().for_each(|table| self.unpacked.start(table));
        self.paths.clear();
        self.queue.clear();
        self.extended.clear();
        self.starts.clear();
        self.ceilings.clear();
        self.ceilings.resize(word.len() + 1, f32::INFINITY);
        let limits = Limits { grammar_cost: limits.grammar_cost - start_cost, ..limits };
        let (word, finish_ceiling) = (word.as_bytes(), f32::INFINITY);
        let mut walk = Walk { word, rule, lexicon, limits, finish_ceiling, own: self };
        walk.push(Path { state, place: ROOT, ..Path::default() }, false);
        walk.rewrites(start_cost)
    }
}

/// A partial path: a position in each of the three machines, and how it got there.
#[derive(Clone, Copy, Default)]
struct Path {
    read: u32,
    state: u32,
    place: u32,
    total: f32,
    grammar_cost: f32,
    parent: u32,
    /// What its last arc wrote, or 0.
    byte: u8,
    text_hash: u64,
    marks: u32,
    mark_count: u8,
    /// How many arcs it has taken since it was last in the queue.
    unqueued: u8,
    finished: bool,
}

impl Path {
    /// The same for paths that would go on alike, and write the same.
    fn fingerprint(&self) -> u64 {
        FxBuildHasher.hash_one((self.text_hash, self.read, self.state, self.place))
    }
}

struct Walk<'a> {
    word: &'a [u8],
    rule: &'a Transducer,
    lexicon: Option<&'a Table>,
    limits: Limits,
    /// The highest total worth returning.
    finish_ceiling: f32,
    own: &'a mut Walker,
}

impl Walk<'_> {
    fn rewrites(&mut self, start_cost: f32) -> Vec<Rewrite> {
        let Limits { beam, steps: most_steps, rewrites: most_rewrites, .. } = self.limits;
        let (mut steps, mut written, mut rewrites) =
            (vec![0; self.word.len() + 1], FxHashSet::default(), Vec::new());
        while let Some(Reverse(entry)) = self.own.queue.pop() {
            let (index, path) = (entry as u32, self.own.paths[entry as u32 as usize]);
            if path.total > self.finish_ceiling || rewrites.len() == most_rewrites {
                break;
            }
            if !path.finished {
                let read = path.read as usize;
                if path.total <= self.own.ceilings[read]
                    && self.own.extended.insert(path.fingerprint())
                    && (path.place != ROOT || self.lexicon.is_none() || self.may_start_word(&path))
                {
                    steps[read] += 1;
                    let room = if steps[read] < most_steps { beam } else { f32::NEG_INFINITY };
                    self.extend(index);
                    self.lower_ceilings(read, path.total + room);
                }
            } else if written.insert(path.text_hash)
                && let Ok(text) = String::from_utf8(self.text(index))
            {
                self.finish_ceiling = self.finish_ceiling.min(path.total + self.limits.finish_beam);
                self.lower_ceilings(self.word.len(), self.finish_ceiling);
                let (grammar_cost, Path { marks, mark_count, .. }) =
                    (path.grammar_cost + start_cost, path);
                rewrites.push(Rewrite { text, grammar_cost, marks, mark_count });
            }
        }
        rewrites
    }

    fn may_start_word(&mut self, path: &Path) -> bool {
        let count = self.own.starts.entry((path.read, path.state)).or_default();
        *count += 1;
        *count <= self.limits.word_starts
    }

    /// Totals only rise, so what is too dear at one byte is too dear at every byte before it.
    fn lower_ceilings(&mut self, read: usize, ceiling: f32) {
        for own in self.own.ceilings[..=read].iter_mut().rev().take_while(|own| **own > ceiling) {
            *own = ceiling;
        }
    }

    /// Most states only spell out the rest of a rewrite. They offer no choice to queue for.
    #[inline(always)]
    fn push(&mut self, mut path: Path, only_writes: bool) {
        let ceiling =
            if path.finished { self.finish_ceiling } else { self.own.ceilings[path.read as usize] };
        if path.total > ceiling || path.grammar_cost > self.limits.grammar_cost {
            return;
        }
        let (index, is_queued) =
            (self.own.paths.len() as u32, !only_writes || path.unqueued >= MOST_UNQUEUED);
        path.unqueued = if is_queued { 0 } else { path.unqueued + 1 };
        self.own.paths.push(path);
        if is_queued {
            self.own.queue.push(Reverse(u64::from(path.total.to_bits()) << 32 | u64::from(index)));
        } else {
            self.extend(index);
        }
    }

    fn extend(&mut self, index: u32) {
        let path = Path { parent: index, byte: 0, ..self.own.paths[index as usize] };
        let place = self.lexicon.map(|_| *self.own.unpacked.place(path.place));
        let writable = place.map_or(ByteSet::MAX, |place| place.next);
        let next_byte = self.word.get(path.read as usize).copied();
        if next_byte.is_none() {
            self.finish(path, place);
        }
        let reading = next_byte.map(|byte| (path.read + 1, self.rule.reading(path.state, byte)));
        for (read, steps) in reading.into_iter().chain([(path.read, self.rule.silent(path.state))])
        {
            let allowance = (self.own.ceilings[read as usize] - path.total)
                .min(self.limits.grammar_cost - path.grammar_cost);
            let upcoming = self.word.get(read as usize).map_or(END, |&byte| byte_set::of(byte));
            for step in steps.iter().take_while(|step| step.cost <= allowance) {
                if (step.then_reads & upcoming != 0) & (step.first_writes & writable != 0) {
                    self.follow(Path { read, ..path }, step, place.as_ref());
                }
            }
        }
    }

    fn finish(&mut self, mut path: Path, place: Option<Place>) {
        let cost = self.rule.final_cost(path.state);
        if let Some(value) = place.map_or(Some(0), |place| place.final_value)
            && cost.is_finite()
        {
            path.grammar_cost += cost;
            path.total += cost + self.weigh(value);
            self.push(Path { finished: true, ..path }, false);
        }
    }

    #[inline(always)]
    fn follow(&mut self, mut path: Path, step: &Step, place: Option<&Place>) {
        path.state = step.next;
        path.grammar_cost += step.cost;
        path.total += step.cost;
        if let Some(mark) = step.mark {
            path.marks |= 1 << mark;
            path.mark_count = path.mark_count.saturating_add(1);
        }
        if step.output != 0 {
            path.byte = step.output;
            path.text_hash = (path.text_hash.rotate_left(23) ^ u64::from(step.output))
                .wrapping_mul(0x9e37_79b9_7f4a_7c15);
            if let Some((table, place)) = self.lexicon.zip(place) {
                return self.spell(path, step, table, place);
            }
        }
        self.push(path, step.then_only_writes);
    }

    /// Moves through the lexicon by the byte that `path` has just written.
    #[inline(always)]
    fn spell(&mut self, mut path: Path, step: &Step, table: &Table, place: &Place) {
        if matches!(path.byte, b' ' | b'-') {
            self.start_next_word(path, step, place);
        }
        let Some(number) = self.own.unpacked.step(place, path.byte) else { return };
        path.place = number;
        path.total += self.weigh(self.own.unpacked.place(number).value);
        if path.total > self.own.ceilings[path.read as usize] {
            return;
        }
        let after = self.own.unpacked.enter(table, number);
        if after.next & step.then_writes != 0 {
            self.push(path, step.then_only_writes);
        }
        if path.byte == b'\'' {
            self.start_next_word(path, step, &after);
        }
    }

    fn start_next_word(&mut self, path: Path, step: &Step, place: &Place) {
        if let Some(value) = place.final_value {
            let total = path.total + self.weigh(value);
            self.push(Path { place: ROOT, total, ..path }, step.then_only_writes);
        }
    }

    fn weigh(&self, value: u16) -> f32 {
        f32::from(value) * self.limits.lexicon_weight
    }

    fn text(&self, mut index: u32) -> Vec<u8> {
        let mut bytes = Vec::new();
        while index != 0 {
            let path = &self.own.paths[index as usize];
            bytes.extend(Some(path.byte).filter(|&byte| byte != 0));
            index = path.parent;
        }
        bytes.reverse();
        bytes
    }
}
