//! A transducer as the walk takes it: in leaps, each of which is a whole rewrite or a copied letter.
//!
//! Most states only spell out the rest of a rewrite. Paths stop in the few others, the hubs. The
//! leaps from a hub are filed in a trie by what they read, which is built as far as words need it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::writable::Writable;
use crate::grammar::byte_set::{self, ByteSet};
use crate::grammar::transducer::{self, EPSILON, MARKS, Transducer};

// Past any of these, a leap ends in whatever state it has reached.
const MOST_WRITTEN_BYTES: usize = 13;
const MOST_ARCS: u8 = 40;
/// More leaps in a fan than the rule has arcs: only choices that multiply can make so many.
const SPARE_LEAPS: usize = 1000;

const FEWEST_WITH_A_USUAL_HUB: usize = 8;
/// The memory that a rule may take, and so many times that of its first fan, which every word needs.
const MOST_BYTES: usize = 3 << 20;
const FIRST_FANS: usize = 8;

/// Arcs in a row.
#[derive(Clone, Copy, Default)]
pub(super) struct Leap {
    pub cost: f32,
    pub next: u32,
    /// Bit `n` is set if it writes the `n`th of the [`MARKS`].
    pub marks: u32,
    pub mark_count: u8,
    arc_count: u8,
    written_bytes: u8,
    written: [u8; MOST_WRITTEN_BYTES],
}

impl Leap {
    pub fn written(&self) -> &[u8] {
        &self.written[..self.written_bytes.into()]
    }

    fn glimpse(&self, bound: f32, usual_hub: Option<u32>) -> Glimpse {
        let second = match *self.written() {
            // A word may start after an apostrophe.
            [b'\'', ..] | [] => ByteSet::MAX,
            [_] if Some(self.next) == usual_hub => 0,
            [_] => ByteSet::MAX,
            [_, second, ..] => byte_set::of(second),
        };
        let first = self.written().first().map_or(ByteSet::MAX, |&byte| byte_set::of(byte));
        Glimpse { cost: self.cost, bound, first, second }
    }

    fn then(mut self, arc: &transducer::Arc) -> Self {
        if let Ok(byte @ 1..) = u8::try_from(arc.output) {
            self.written[usize::from(self.written_bytes)] = byte;
            self.written_bytes += 1;
        } else if MARKS.contains(&arc.output) {
            self.marks |= 1 << (arc.output - MARKS.start);
            self.mark_count += 1;
        }
        Self { cost: self.cost + arc.cost, next: arc.next, arc_count: self.arc_count + 1, ..self }
    }
}

/// Enough of a leap to tell that most paths cannot take it.
#[derive(Clone, Copy)]
pub(super) struct Glimpse {
    pub cost: f32,
    /// The least that it adds to a total, with what must follow it: see [`Leaps::still_to_pay`].
    pub bound: f32,
    /// What it writes first. Any byte, if it writes nothing.
    pub first: ByteSet,
    /// What it writes second. Any byte, if that is not known; and none, if it is whatever its fan's
    /// usual hub writes.
    pub second: ByteSet,
}

/// The leaps from one hub that read some bytes, and through `shorter` those that read fewer.
#[derive(Clone, Default)]
pub(super) struct Fan {
    /// By the bounds of all those leaps.
    pub writable: Writable,
    /// By rising bound.
    pub leaps: Range<u32>,
    /// Where most of them end, if they are many.
    pub usual_hub: Option<u32>,
    pub read_bytes: u32,
    pub shorter: Option<u32>,
    /// Those that need another byte, and the bytes that would do.
    unfinished: Range<u32>,
    readable: ByteSet,
}

/// What one worker has worked out of one rule.
pub(super) struct Leaps {
    pub rule: Arc<Transducer>,
    /// The least that the lexicon charges for a word.
    pub word_cost: f32,
    pub leaps: Vec<Leap>,
    /// One for each leap.
    pub glimpses: Vec<Glimpse>,
    pub fans: Vec<Fan>,
    unfinished: Vec<Leap>,
    /// From a fan and a byte to a fan; or from a hub, with no byte. The word may end there.
    longer: FxHashMap<(u32, Option<u8>, bool), u32>,
    still_to_pay: FxHashMap<(u32, bool), f32>,
}

impl Leaps {
    pub fn new(rule: &Arc<Transducer>, word_cost: f32) -> Self {
        let (leaps, glimpses, fans, unfinished, longer, still_to_pay) = Default::default();
        Self {
            rule: Arc::clone(rule),
            word_cost,
            leaps,
            glimpses,
            fans,
            unfinished,
            longer,
            still_to_pay,
        }
    }

    /// Whether it is time to start afresh.
    pub fn is_full(&self) -> bool {
        let leaps = self.leaps.len() + self.unfinished.len();
        let first = self.fans.first().map_or(0, |fan| fan.leaps.len() + fan.unfinished.len());
        let of_leaps = leaps.saturating_sub(FIRST_FANS * first) * size_of::<(Leap, Glimpse)>();
        of_leaps + size_of_val(&*self.fans) > MOST_BYTES
    }

    /// The number of the fan that has every leap from `hub` that reads the start of `rest`.
    pub fn fan(&mut self, hub: u32, rest: &[u8]) -> u32 {
        let mut number = self.after(hub, None, rest.is_empty());
        for (&byte, read) in rest.iter().zip(1..) {
            if self.fans[number as usize].readable & byte_set::of(byte) == 0 {
                break;
            }
            number = self.after(number, Some(byte), read == rest.len());
        }
        number
    }

    #[inline(always)]
    fn after(&mut self, from: u32, byte: Option<u8>, is_end: bool) -> u32 {
        self.longer
            .get(&(from, byte, is_end))
            .copied()
            .unwrap_or_else(|| self.added(from, byte, is_end))
    }

    #[cold]
    fn added(&mut self, from: u32, byte: Option<u8>, is_end: bool) -> u32 {
        let (mut fan, mut begun) = (Fan::default(), VecDeque::new());
        if let Some(byte) = byte {
            fan = self.fans[from as usize].clone();
            fan.read_bytes += 1;
            fan.shorter = if fan.leaps.is_empty() { fan.shorter } else { Some(from) };
            for leap in &self.unfinished[fan.unfinished.start as usize..fan.unfinished.end as usize]
            {
                let arcs = self.rule.arcs(leap.next, byte.into()).iter().filter(|_| byte != 0);
                begun.extend(arcs.map(|arc| leap.then(arc)));
            }
        } else {
            begun.push_back(Leap { next: from, ..Leap::default() });
        }
        let starts = (self.leaps.len(), self.unfinished.len());
        let mut ended = self.go_on(begun, byte.is_some(), is_end);
        ended.sort_by(|a, b| a.0.total_cmp(&b.0));
        fan.usual_hub = (ended.len() >= FEWEST_WITH_A_USUAL_HUB).then(|| usual_hub(&ended));
        for (bound, leap) in ended {
            let glimpse = leap.glimpse(bound, fan.usual_hub);
            fan.writable.add(glimpse.first, bound);
            self.glimpses.push(glimpse);
            self.leaps.push(leap);
        }
        let arcs = self.unfinished[starts.1..].iter().flat_map(|leap| self.rule.reading(leap.next));
        fan.readable = byte_set::of_all(arcs.map(|arc| arc.input as u8));
        fan.leaps = starts.0 as u32..self.leaps.len() as u32;
        fan.unfinished = starts.1 as u32..self.unfinished.len() as u32;
        self.fans.push(fan);
        *self.longer.entry((from, byte, is_end)).or_insert(self.fans.len() as u32 - 1)
    }

    /// Takes each leap along the arcs that read nothing, until it ends or must read. Returns those
    /// that end, after their bounds.
    fn go_on(
        &mut self,
        mut begun: VecDeque<Leap>,
        has_read: bool,
        is_end: bool,
    ) -> Vec<(f32, Leap)> {
        let (mut count, mut ended) = (begun.len(), Vec::new());
        while let Some(leap) = begun.pop_front() {
            let state = leap.next;
            let is_at_hub = self.rule.final_cost(state).is_finite()
                || (self.rule.is_wide(state) && (has_read || leap.written_bytes > 0));
            let is_full = usize::from(leap.written_bytes) == MOST_WRITTEN_BYTES
                || leap.arc_count == MOST_ARCS
                || count > self.rule.arc_count() + SPARE_LEAPS;
            if leap.arc_count > 0 && (is_at_hub || is_full) {
                let spaces = leap.written().iter().filter(|&&byte| byte == b' ').count();
                let bound =
                    leap.cost + spaces as f32 * self.word_cost + self.still_to_pay(state, is_end);
                ended.extend(bound.is_finite().then_some((bound, leap)));
                continue;
            }
            self.unfinished
                .extend((!is_end && !self.rule.reading(state).is_empty()).then_some(leap));
            let silent = self.rule.arcs(state, EPSILON);
            begun.extend(silent.iter().map(|arc| leap.then(arc)));
            count += silent.len();
        }
        ended
    }

    /// The least that it costs to read on from a state, or at the word's end to stop. So a rewrite
    /// of a word's ending pays in mid-word for the next word too, and is seldom tried there.
    fn still_to_pay(&mut self, state: u32, is_end: bool) -> f32 {
        let find = || least_to_go_on(&self.rule, state, is_end, self.word_cost);
        *self.still_to_pay.entry((state, is_end)).or_insert_with(find)
    }
}

/// Dijkstra's search along the arcs that read nothing. A space costs `word_cost` more.
fn least_to_go_on(rule: &Transducer, start: u32, is_end: bool, word_cost: f32) -> f32 {
    let cost =
        |arc: &transducer::Arc| arc.cost + f32::from(arc.output == u32::from(b' ')) * word_cost;
    // Costs are never negative, so their bits sort as they do.
    let (mut queue, mut seen) = (BinaryHeap::from([Reverse((0, start))]), FxHashSet::default());
    let mut least = f32::INFINITY;
    while let Some(Reverse((bits, state))) = queue.pop() {
        let so_far = f32::from_bits(bits);
        if so_far >= least || seen.len() == usize::from(MOST_ARCS) {
            return least.min(so_far);
        }
        if seen.insert(state) {
            let to_read = || rule.reading(state).iter().map(cost).fold(f32::INFINITY, f32::min);
            least = least.min(so_far + if is_end { rule.final_cost(state) } else { to_read() });
            let silent = rule.arcs(state, EPSILON).iter();
            queue.extend(silent.map(|arc| Reverse(((so_far + cost(arc)).to_bits(), arc.next))));
        }
    }
    least
}

/// The one that more than half have, if there is one (Boyer and Moore's vote).
fn usual_hub(leaps: &[(f32, Leap)]) -> u32 {
    let vote = |(hub, lead), &(_, Leap { next, .. })| match lead {
        0 => (next, 1),
        _ => (hub, if next == hub { lead + 1 } else { lead - 1 }),
    };
    leaps.iter().fold((0, 0), vote).0
}
