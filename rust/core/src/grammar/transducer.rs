//! A weighted transducer over UTF-8 bytes, checked and arranged for a best-first walk.

use std::collections::VecDeque;
use std::ops::Range;

use crate::error::{Result, invalid};
use crate::grammar::byte_set::{self, ByteSet, END};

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

/// An arc as the walk takes it, with what can follow it.
#[derive(Debug)]
pub(crate) struct Step {
    pub cost: f32,
    pub next: u32,
    /// What can be read, and written, next after it.
    pub then_reads: ByteSet,
    pub then_writes: ByteSet,
    /// The same with its own output, if it has one.
    pub first_writes: ByteSet,
    /// A byte, or 0.
    pub output: u8,
    /// Its number among the [`MARKS`].
    pub mark: Option<u8>,
    /// Whether `next` is not final and has one arc, which reads nothing.
    pub then_only_writes: bool,
}

/// A state's runs of steps last up to the next state's. The first is of those that read nothing.
#[derive(Debug)]
struct Runs {
    first: u32,
    final_cost: f32,
}

/// Weights are pushed toward the start, so no arc is negative and a path pays as early as it can.
#[derive(Debug)]
pub struct Transducer {
    states: Vec<Runs>,
    steps: Vec<Step>,
    /// For each run, the byte that its steps read, and where they start.
    inputs: Vec<u8>,
    starts: Vec<u32>,
    start: Option<(u32, f32)>,
}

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
        Ok(Self::arranged(&states, start.filter(|(_, cost)| cost.is_finite())))
    }

    fn arranged(states: &[State], start: Option<(u32, f32)>) -> Self {
        let (readable, writable) =
            (next_bytes(states, |arc| arc.input), next_bytes(states, |arc| arc.output));
        let only_arc = |state: u32| match &states[state as usize] {
            State { arcs, final_cost } if final_cost.is_infinite() && arcs.len() == 1 => {
                Some(arcs[0]).filter(|arc| arc.input == EPSILON)
            }
            _ => None,
        };
        let mark_of =
            |arc: Arc| MARKS.contains(&arc.output).then(|| (arc.output - MARKS.start) as u8);
        let step = |&arc: &Arc| {
            // A rewrite ends with an arc that only writes its mark, which can ride on the one before.
            let rider = only_arc(arc.next)
                .filter(|&next| mark_of(next).is_some() && mark_of(arc).is_none());
            let (last, output) = (rider.unwrap_or(arc), u8::try_from(arc.output).unwrap_or(0));
            let then_writes = writable[last.next as usize];
            Step {
                cost: arc.cost + rider.map_or(0.0, |rider| rider.cost),
                next: last.next,
                then_reads: readable[last.next as usize],
                then_writes,
                first_writes: if output == 0 { then_writes } else { byte_set::of(output) },
                output,
                mark: mark_of(last),
                then_only_writes: only_arc(last.next).is_some(),
            }
        };
        let (mut arranged, mut inputs, mut starts) = (Vec::new(), Vec::new(), Vec::new());
        let mut steps = Vec::with_capacity(states.iter().map(|state| state.arcs.len()).sum());
        for State { final_cost, arcs } in
            states.iter().chain([&State { final_cost: 0.0, arcs: Vec::new() }])
        {
            arranged.push(Runs { first: inputs.len() as u32, final_cost: *final_cost });
            let (silent, reading) = arcs.split_at(arcs.partition_point(|arc| arc.input == EPSILON));
            for run in [silent].into_iter().chain(reading.chunk_by(|a, b| a.input == b.input)) {
                inputs.push(run.first().map_or(0, |arc| arc.input as u8));
                starts.push(steps.len() as u32);
                steps.extend(run.iter().map(step));
            }
        }
        Self { states: arranged, steps, inputs, starts, start }
    }

    /// The start state, and the cost of the cheapest path, which every path pays at the outset.
    pub(crate) fn start(&self) -> Option<(u32, f32)> {
        self.start
    }

    /// What it costs to stop in `state`: infinite if it is not final.
    pub(crate) fn final_cost(&self, state: u32) -> f32 {
        self.states[state as usize].final_cost
    }

    /// The steps from `state` that read nothing, cheapest first.
    pub(crate) fn silent(&self, state: u32) -> &[Step] {
        self.run(self.states[state as usize].first as usize)
    }

    /// The same for those that read `byte`.
    #[inline]
    pub(crate) fn reading(&self, state: u32, byte: u8) -> &[Step] {
        let first = self.states[state as usize].first as usize + 1;
        let inputs = &self.inputs[first..self.states[state as usize + 1].first as usize];
        inputs.binary_search(&byte).map_or(&[], |at| self.run(first + at))
    }

    fn run(&self, number: usize) -> &[Step] {
        &self.steps[self.starts[number] as usize..self.starts[number + 1] as usize]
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

/// For each state, the bytes that can come next on one side of its paths.
fn next_bytes(states: &[State], side: impl Fn(&Arc) -> u32) -> Vec<ByteSet> {
    let mut sets = Vec::with_capacity(states.len());
    let mut silent_sources = vec![Vec::new(); states.len()];
    for (from, state) in states.iter().enumerate() {
        sets.push(if state.final_cost.is_finite() { END } else { 0 });
        for arc in &state.arcs {
            match u8::try_from(side(arc)) {
                Ok(byte @ 1..) => sets[from] |= byte_set::of(byte),
                _ => silent_sources[arc.next as usize].push(from),
            }
        }
    }
    let mut changed: Vec<usize> = (0..states.len()).collect();
    while let Some(state) = changed.pop() {
        for &from in &silent_sources[state] {
            if sets[state] & !sets[from] != 0 {
                sets[from] |= sets[state];
                changed.push(from);
            }
        }
    }
    sets
}
