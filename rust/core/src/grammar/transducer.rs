//! A weighted transducer over UTF-8 bytes, checked and arranged for the walk.

use std::collections::VecDeque;
use std::ops::Range;

use crate::error::{Result, invalid};
use crate::grammar::factor;

/// The label that reads or writes nothing.
pub const EPSILON: u32 = 0;
/// Output labels that write nothing, but say which kind of edit a path makes.
pub const MARKS: Range<u32> = 1000..1032;
const LAST_BYTE: u32 = 255;
/// A loop over letters has more, and a state inside a rewrite fewer.
const ARCS_OF_A_WIDE_STATE: usize = 40;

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

impl State {
    pub(super) fn is_wide(&self) -> bool {
        self.arcs.len() >= ARCS_OF_A_WIDE_STATE
    }
}

/// Weights are pushed toward the start, so no arc is negative and a path pays as early as it can.
#[derive(Debug)]
pub struct Transducer {
    /// By state, and then by what they read.
    arcs: Vec<Arc>,
    /// Each state's, and its final cost.
    states: Vec<(Range<u32>, f32)>,
    start: Option<(u32, f32)>,
}

impl Transducer {
    /// Checks labels, targets and cycles. Without a start state it accepts nothing.
    pub fn new(mut states: Vec<State>, start: Option<usize>) -> Result<Self> {
        check(&states, start)?;
        factor::share_loops(&mut states);
        let remaining = costs_to_finish(&states)?;
        let mut arcs = Vec::with_capacity(states.iter().map(|state| state.arcs.len()).sum());
        let states = Vec::from_iter(states.iter().zip(&remaining).map(|(state, &here)| {
            let first = arcs.len();
            arcs.extend(state.arcs.iter().filter_map(|arc| {
                let cost = arc.cost + remaining[arc.next as usize];
                cost.is_finite().then(|| Arc { cost: (cost - here).max(0.0), ..*arc })
            }));
            arcs[first..].sort_by_key(|arc| arc.input);
            let final_cost = if here.is_finite() { state.final_cost - here } else { here };
            (first as u32..arcs.len() as u32, final_cost)
        }));
        let start = start.map(|state| (state as u32, remaining[state]));
        Ok(Self { arcs, states, start: start.filter(|(_, cost)| cost.is_finite()) })
    }

    /// The start state, and the cost of the cheapest path, which every path pays at the outset.
    pub(crate) fn start(&self) -> Option<(u32, f32)> {
        self.start
    }

    /// What it costs to stop in `state`: infinite if it is not final.
    pub(crate) fn final_cost(&self, state: u32) -> f32 {
        self.states[state as usize].1
    }

    /// The arcs from `state` that have this label for their input.
    pub(crate) fn arcs(&self, state: u32, input: u32) -> &[Arc] {
        let all = self.all_arcs(state);
        let from = &all[all.partition_point(|arc| arc.input < input)..];
        &from[..from.iter().take_while(|arc| arc.input == input).count()]
    }

    /// Those that read any byte.
    pub(crate) fn reading(&self, state: u32) -> &[Arc] {
        &self.all_arcs(state)[self.arcs(state, EPSILON).len()..]
    }

    pub(crate) fn arc_count(&self) -> usize {
        self.arcs.len()
    }

    pub(crate) fn is_wide(&self, state: u32) -> bool {
        self.all_arcs(state).len() >= ARCS_OF_A_WIDE_STATE
    }

    fn all_arcs(&self, state: u32) -> &[Arc] {
        let Range { start, end } = self.states[state as usize].0;
        &self.arcs[start as usize..end as usize]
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
