//! A weighted transducer over UTF-8 bytes, checked and arranged for a best-first walk.

use std::collections::VecDeque;
use std::ops::Range;

use crate::error::{Result, invalid};

/// The label that reads or writes nothing.
pub const EPSILON: u32 = 0;
/// Output labels that write nothing, but say which kind of edit a path makes.
pub const MARKS: Range<u32> = 1000..1032;
const LAST_BYTE: u32 = 255;

/// A transition in the tropical semiring.
#[derive(Clone, Copy, Debug)]
pub struct Arc {
    /// A byte, or [`EPSILON`].
    pub input: u32,
    /// A byte, [`EPSILON`], or one of the [`MARKS`].
    pub output: u32,
    /// In nats.
    pub cost: f32,
    /// The state that it leads to.
    pub next: u32,
}

/// A state, which is final if its final cost is finite.
#[derive(Debug)]
pub struct State {
    /// What it costs to stop here.
    pub final_cost: f32,
    /// The arcs that leave it.
    pub arcs: Vec<Arc>,
}

/// Weights are pushed toward the start, so no arc is negative and a path pays as early as it can.
#[derive(Debug)]
pub struct Transducer {
    states: Vec<State>,
    start: Option<(u32, f32)>,
    /// For each state, the bytes that it can read next. Bit 0 stands for the end of the input.
    readable: Vec<ByteSet>,
}

type ByteSet = [u64; 4];

impl Transducer {
    /// Checks labels, targets and cycles. Without a start state it accepts nothing.
    pub fn new(mut states: Vec<State>, start: Option<usize>) -> Result<Self> {
        check(&states, start)?;
        let remaining = costs_to_finish(&states)?;
        for (state, &here) in states.iter_mut().zip(&remaining) {
            state.arcs.retain(|arc| (arc.cost + remaining[arc.next as usize]).is_finite());
            for arc in &mut state.arcs {
                arc.cost = (arc.cost + remaining[arc.next as usize] - here).max(0.0);
            }
            state.arcs.sort_by(|a, b| a.input.cmp(&b.input).then(a.cost.total_cmp(&b.cost)));
            if here.is_finite() {
                state.final_cost -= here;
            }
        }
        let start = start.map(|state| (state as u32, remaining[state]));
        let readable = readable_bytes(&states);
        Ok(Self { states, start: start.filter(|(_, cost)| cost.is_finite()), readable })
    }

    /// The start state, and the cost of the cheapest path, which every path pays at the outset.
    pub fn start(&self) -> Option<(u32, f32)> {
        self.start
    }

    /// What it costs to stop in `state`: infinite if it is not final.
    pub fn final_cost(&self, state: u32) -> f32 {
        self.states[state as usize].final_cost
    }

    /// Whether a path from `state` can read `byte` next, or finish if there is none.
    pub fn can_read(&self, state: u32, byte: Option<u8>) -> bool {
        let bit = usize::from(byte.unwrap_or(0));
        self.readable[state as usize][bit / 64] >> (bit % 64) & 1 == 1
    }

    /// Whether `state` is not final and has one arc, which reads nothing.
    pub fn only_writes(&self, state: u32) -> bool {
        let state = &self.states[state as usize];
        matches!(state.arcs[..], [Arc { input: EPSILON, .. }]) && state.final_cost.is_infinite()
    }

    /// The arcs from `state` that read `input`, cheapest first.
    pub fn arcs(&self, state: u32, input: u32) -> impl Iterator<Item = &Arc> {
        let arcs = &self.states[state as usize].arcs;
        let first =
            if input == EPSILON { 0 } else { arcs.partition_point(|arc| arc.input < input) };
        arcs[first..].iter().take_while(move |arc| arc.input == input)
    }
}

fn check(states: &[State], start: Option<usize>) -> Result<()> {
    let arcs = || states.iter().flat_map(|state| &state.arcs);
    if arcs().map(|arc| arc.next as usize).chain(start).any(|state| state >= states.len()) {
        return invalid("an arc leads to a state that does not exist; compile it again");
    }
    let outputs = arcs().map(|arc| arc.output).filter(|label| !MARKS.contains(label));
    if let Some(label) = arcs().map(|arc| arc.input).chain(outputs).find(|&l| l > LAST_BYTE) {
        return invalid(format!(
            "expected labels that are UTF-8 bytes (Pynini's default token type), found {label}"
        ));
    }
    let mut costs = arcs().map(|arc| arc.cost).chain(states.iter().map(|state| state.final_cost));
    if let Some(cost) = costs.find(|cost| cost.is_nan() || *cost == f32::NEG_INFINITY) {
        return invalid(format!("expected tropical weights, found {cost}"));
    }
    Ok(())
}

/// Each state's least cost to a final state, by Bellman-Ford over the reversed arcs.
fn costs_to_finish(states: &[State]) -> Result<Vec<f32>> {
    let mut incoming = vec![Vec::new(); states.len()];
    for (from, state) in states.iter().enumerate() {
        for arc in &state.arcs {
            incoming[arc.next as usize].push((from, arc.cost));
        }
    }
    let mut costs: Vec<f32> = states.iter().map(|state| state.final_cost).collect();
    let mut path_arcs = vec![0; states.len()];
    let mut queued: Vec<bool> = costs.iter().map(|cost| cost.is_finite()).collect();
    let mut queue: VecDeque<usize> = (0..states.len()).filter(|&state| queued[state]).collect();
    while let Some(state) = queue.pop_front() {
        queued[state] = false;
        for &(from, cost) in &incoming[state] {
            if cost + costs[state] < costs[from] {
                costs[from] = cost + costs[state];
                path_arcs[from] = path_arcs[state] + 1;
                if path_arcs[from] >= states.len() {
                    return invalid("it has a cycle of negative weight, so no path is the best");
                }
                if !std::mem::replace(&mut queued[from], true) {
                    queue.push_back(from);
                }
            }
        }
    }
    Ok(costs)
}

fn readable_bytes(states: &[State]) -> Vec<ByteSet> {
    let mut readable = vec![ByteSet::default(); states.len()];
    let mut silent_sources = vec![Vec::new(); states.len()];
    for (from, state) in states.iter().enumerate() {
        readable[from][0] = u64::from(state.final_cost.is_finite());
        for arc in &state.arcs {
            match arc.input as usize {
                0 => silent_sources[arc.next as usize].push(from),
                bit => readable[from][bit / 64] |= 1 << (bit % 64),
            }
        }
    }
    let mut changed: Vec<usize> = (0..states.len()).collect();
    while let Some(state) = changed.pop() {
        for &from in &silent_sources[state] {
            let merged = std::array::from_fn(|i| readable[from][i] | readable[state][i]);
            if std::mem::replace(&mut readable[from], merged) != merged {
                changed.push(from);
            }
        }
    }
    readable
}
