//! Undoes what removing epsilons does to a loop.
//!
//! Each state at which a rewrite may end or go on gets a copy of all the loop's arcs. With an
//! epsilon in place of the copy, paths meet again in one state, and the walk has less to remember.

use super::transducer::{Arc, EPSILON, State};

/// Bounds the time that a transducer with very many loops takes.
const MOST_LOOPS: usize = 64;
/// Costs that should be equal differ by rounding.
const TOLERANCE_NATS: f32 = 1e-4;

/// The transducer keeps its meaning.
pub(super) fn share_loops(states: &mut [State]) {
    let is_loop = |&at: &usize| states[at].is_wide() && states[at].final_cost.is_finite();
    let mut wide = Vec::from_iter((0..states.len()).filter(is_loop));
    wide.sort_by_key(|&at| states[at].arcs.len());
    let mut loops: Vec<usize> = Vec::new();
    for at in wide {
        states[at].arcs.sort_by_key(ends);
        let rest = |&own: &usize| Some((own, beyond(&states[at], &states[own])?));
        if let Some((shared, mut arcs)) = loops.iter().rev().find_map(rest) {
            let cost = states[at].final_cost - states[shared].final_cost;
            arcs.push(Arc { input: EPSILON, output: EPSILON, cost, next: shared as u32 });
            states[at] = State { final_cost: f32::INFINITY, arcs };
        } else if loops.len() < MOST_LOOPS {
            loops.push(at);
        }
    }
}

fn ends(arc: &Arc) -> (u32, u32, u32) {
    (arc.input, arc.output, arc.next)
}

/// The other arcs of `whole`, if it has all those of `part`, dearer by as much as stopping is.
fn beyond(whole: &State, part: &State) -> Option<Vec<Arc>> {
    let extra = whole.final_cost - part.final_cost;
    let (mut wanted, mut others) = (part.arcs.iter().peekable(), Vec::new());
    for arc in &whole.arcs {
        let copied = wanted
            .next_if(|own| ends(own) == ends(arc) && arc.cost <= own.cost + extra + TOLERANCE_NATS);
        if copied.is_none_or(|own| arc.cost < own.cost + extra - TOLERANCE_NATS) {
            others.push(*arc);
        }
    }
    wanted.next().is_none().then_some(others)
}
