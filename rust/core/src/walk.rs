//! Lazy, best-first composition of word ∘ transducer ∘ lexicon.
//!
//! The lexicon is a [`Table`] from words to their costs. It accepts words joined by a space or a
//! hyphen, or by nothing after a word that ends in an apostrophe. Its automaton gives out a word's
//! cost as early as it can, so a prefix already costs as much as its cheapest completion.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fst::raw::{CompiledAddr, Node};
use rustc_hash::FxHashSet;

use crate::table::Table;
use crate::transducer::{Arc, EPSILON, MARKS, Transducer};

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
    /// Bit `n` is set if the path wrote the `n`th of the [`MARKS`].
    pub marks: u32,
    /// How many marks the path wrote.
    pub mark_count: u8,
}

/// The rewrites of `word`, by rising total. Without a lexicon, any text may come out.
pub fn walk(
    word: &str,
    rule: &Transducer,
    lexicon: Option<&Table>,
    limits: Limits,
) -> Vec<Rewrite> {
    let Some((state, start_cost)) = rule.start() else {
        return Vec::new();
    };
    let root = lexicon.map_or(0, |table| table.automaton().root().addr());
    let mut walk = Walk {
        word: word.as_bytes(),
        rule,
        lexicon,
        root,
        limits: Limits { grammar_cost: limits.grammar_cost - start_cost, ..limits },
        ceilings: vec![f32::INFINITY; word.len() + 1],
        finish_ceiling: f32::INFINITY,
        paths: Vec::with_capacity(512),
        queue: BinaryHeap::with_capacity(256),
    };
    walk.push(Path { state, node: root, ..Path::default() });

    let mut extended = FxHashSet::with_capacity_and_hasher(256, Default::default());
    let mut steps = vec![0; word.len() + 1];
    let mut written = FxHashSet::default();
    let mut rewrites = Vec::new();
    while let Some(Reverse((_, index))) = walk.queue.pop() {
        let path = walk.paths[index as usize];
        if path.total > walk.finish_ceiling || rewrites.len() == limits.rewrites {
            break;
        }
        if !path.finished {
            let read = path.read as usize;
            if path.total <= walk.ceilings[read]
                && extended.insert((path.text_hash, path.read, path.state, path.node))
            {
                steps[read] += 1;
                let room = if steps[read] < limits.steps { limits.beam } else { f32::NEG_INFINITY };
                walk.extend(index);
                walk.lower_ceilings(read, path.total + room);
            }
        } else if written.insert(path.text_hash)
            && let Ok(text) = String::from_utf8(walk.text(index))
        {
            walk.finish_ceiling = walk.finish_ceiling.min(path.total + limits.beam);
            walk.lower_ceilings(word.len(), walk.finish_ceiling);
            let grammar_cost = path.grammar_cost + start_cost;
            rewrites.push(Rewrite {
                text,
                grammar_cost,
                marks: path.marks,
                mark_count: path.mark_count,
            });
        }
    }
    rewrites
}

/// A partial path: a position in each of the three machines, and how it got there.
#[derive(Clone, Copy, Default)]
struct Path {
    read: u32,
    state: u32,
    node: CompiledAddr,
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

struct Walk<'a> {
    word: &'a [u8],
    rule: &'a Transducer,
    lexicon: Option<&'a Table>,
    root: CompiledAddr,
    limits: Limits,
    /// The highest total worth extending, at each byte of the word; and the highest worth returning.
    ceilings: Vec<f32>,
    finish_ceiling: f32,
    paths: Vec<Path>,
    /// Totals are never negative, so their bits sort as they do. The older path wins a tie.
    queue: BinaryHeap<Reverse<(u32, u32)>>,
}

impl Walk<'_> {
    /// Totals only rise, so what is too dear at one byte is too dear at every byte before it.
    fn lower_ceilings(&mut self, read: usize, ceiling: f32) {
        for own in self.ceilings[..=read].iter_mut().rev().take_while(|own| **own > ceiling) {
            *own = ceiling;
        }
    }

    fn push(&mut self, path: Path) {
        let ceiling =
            if path.finished { self.finish_ceiling } else { self.ceilings[path.read as usize] };
        if path.total > ceiling || path.grammar_cost > self.limits.grammar_cost {
            return;
        }
        let index = self.paths.len() as u32;
        self.paths.push(path);
        // Most states only spell out the rest of a rewrite. They offer no choice to queue for.
        if !path.finished && path.unqueued < MOST_UNQUEUED && self.rule.only_writes(path.state) {
            self.paths[index as usize].unqueued += 1;
            self.extend(index);
        } else {
            self.paths[index as usize].unqueued = 0;
            self.queue.push(Reverse((path.total.to_bits(), index)));
        }
    }

    fn extend(&mut self, index: u32) {
        let path = Path { parent: index, byte: 0, ..self.paths[index as usize] };
        let node = self.lexicon.map(|table| table.automaton().node(path.node));
        let next_byte = self.word.get(path.read as usize).map(|&byte| u32::from(byte));
        if next_byte.is_none() {
            self.finish(path, node);
        }
        for input in next_byte.into_iter().filter(|&byte| byte != EPSILON).chain([EPSILON]) {
            let read = path.read as usize + usize::from(input != EPSILON);
            let allowance = (self.ceilings[read] - path.total)
                .min(self.limits.grammar_cost - path.grammar_cost);
            let upcoming = self.word.get(read).copied();
            for arc in self.rule.arcs(path.state, input).take_while(|arc| arc.cost <= allowance) {
                if self.rule.can_read(arc.next, upcoming) {
                    self.follow(Path { read: read as u32, ..path }, arc, node.as_ref());
                }
            }
        }
    }

    fn finish(&mut self, mut path: Path, node: Option<Node<'_>>) {
        let cost = self.rule.final_cost(path.state);
        if cost.is_finite() && node.is_none_or(|node| node.is_final()) {
            path.grammar_cost += cost;
            path.total += cost + node.map_or(0.0, |node| self.weigh(node.final_output()));
            self.push(Path { finished: true, ..path });
        }
    }

    #[inline(always)]
    fn follow(&mut self, mut path: Path, arc: &Arc, node: Option<&Node<'_>>) {
        path.state = arc.next;
        path.grammar_cost += arc.cost;
        path.total += arc.cost;
        if MARKS.contains(&arc.output) {
            path.marks |= 1 << (arc.output - MARKS.start);
            path.mark_count = path.mark_count.saturating_add(1);
        } else if arc.output != EPSILON {
            path.byte = arc.output as u8;
            path.text_hash = (path.text_hash.rotate_left(23) ^ u64::from(arc.output))
                .wrapping_mul(0x9e37_79b9_7f4a_7c15);
            if let Some(node) = node {
                return self.spell(path, node);
            }
        }
        self.push(path);
    }

    /// Moves through the lexicon by the byte that `path` has just written.
    #[inline(always)]
    fn spell(&mut self, mut path: Path, node: &Node<'_>) {
        if matches!(path.byte, b' ' | b'-') {
            self.start_next_word(path, node);
        }
        if let Some(position) = node.find_input(path.byte) {
            let transition = node.transition(position);
            path.node = transition.addr;
            path.total += self.weigh(transition.out);
            self.push(path);
            if let (b'\'', Some(table)) = (path.byte, self.lexicon) {
                self.start_next_word(path, &table.automaton().node(path.node));
            }
        }
    }

    fn start_next_word(&mut self, path: Path, node: &Node<'_>) {
        if node.is_final() {
            let total = path.total + self.weigh(node.final_output());
            self.push(Path { node: self.root, total, ..path });
        }
    }

    fn weigh(&self, output: fst::raw::Output) -> f32 {
        output.value() as f32 * self.limits.lexicon_weight
    }

    fn text(&self, mut index: u32) -> Vec<u8> {
        let mut bytes = Vec::new();
        while index != 0 {
            let path = &self.paths[index as usize];
            bytes.extend(Some(path.byte).filter(|&byte| byte != 0));
            index = path.parent;
        }
        bytes.reverse();
        bytes
    }
}
