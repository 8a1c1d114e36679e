//! The best path through a lattice, and the posteriors of its choices.
//!
//! `python/fstnorm/_search.py` is the reference, and what users inspect. This differs only in
//! dropping paths that have fallen hopelessly behind.

use rustc_hash::FxHashMap;

use crate::reader::{Reader, State};

/// In nats. A model remembers only a few words, which leaves a path this far behind the best no
/// room to recover; its share of any posterior is under one in 100,000.
const HOPELESS: f64 = 12.0;

/// One way to write `span` tokens in a row.
pub struct Choice<T> {
    /// The words, as keys.
    pub text: T,
    /// Its own cost, in nats.
    pub cost: f64,
    /// 1, or more for a merge.
    pub span: usize,
}

/// A choice on the best path.
#[derive(Debug, PartialEq)]
pub struct Taken {
    /// The number of its column.
    pub position: usize,
    /// Its place in the column.
    pub choice: usize,
    /// The probability of all the paths through it.
    pub posterior: f64,
}

struct Node {
    state: State,
    best_cost: f64,
    best_step: usize,
}

struct Step {
    source: u32,
    target: u32,
    position: u32,
    choice: u32,
    cost: f64,
}

/// The choices on the best path that are not the first of their column.
///
/// Each column has the choices that start at one token, and at least one of span 1. `weights` are
/// those of the word cost and the class cost.
pub fn changes<'a, T: AsRef<str>>(
    reader: &mut Reader<'a>,
    columns: &'a [Vec<Choice<T>>],
    weights: (f64, f64),
) -> Vec<Taken> {
    if columns.iter().all(|choices| choices.len() == 1) {
        return Vec::new();
    }
    let (nodes, steps, ends) = compose(reader, columns, weights);
    let cost_of = |node: &u32| nodes[*node as usize].best_cost;
    let Some(mut node) = ends.iter().copied().min_by(|a, b| cost_of(a).total_cmp(&cost_of(b)))
    else {
        return Vec::new();
    };
    let mut taken = Vec::new();
    while node != 0 {
        let step = &steps[nodes[node as usize].best_step];
        if step.choice != 0 {
            let (position, choice) = (step.position as usize, step.choice as usize);
            taken.push(Taken { position, choice, posterior: 0.0 });
        }
        node = step.source;
    }
    if !taken.is_empty() {
        add_posteriors(&mut taken, nodes.len(), &steps, &ends);
    }
    taken.reverse();
    taken
}

/// Every step into a node comes before the steps out of it.
fn compose<'a, T: AsRef<str>>(
    reader: &mut Reader<'a>,
    columns: &'a [Vec<Choice<T>>],
    (word_weight, class_weight): (f64, f64),
) -> (Vec<Node>, Vec<Step>, Vec<u32>) {
    reader.forget_contexts();
    let mut nodes = vec![Node { state: State::SENTENCE_START, best_cost: 0.0, best_step: 0 }];
    let mut steps = Vec::new();
    let mut at_position = vec![Vec::new(); columns.len() + 1];
    at_position[0].push(0);
    let mut numbers: FxHashMap<(usize, State), u32> = FxHashMap::default();

    for (position, choices) in columns.iter().enumerate() {
        numbers.retain(|&(end, _), _| end > position);
        let mut sources: Vec<u32> = std::mem::take(&mut at_position[position]);
        let least =
            sources.iter().map(|&n| nodes[n as usize].best_cost).fold(f64::INFINITY, f64::min);
        sources.retain(|&node| nodes[node as usize].best_cost <= least + HOPELESS);
        for (number, choice) in choices.iter().enumerate() {
            let units = reader.units(choice.text.as_ref());
            let end = (position + choice.span.max(1)).min(columns.len());
            for &source in &sources {
                let Node { state, best_cost, .. } = nodes[source as usize];
                let (word_cost, class_cost, state) = reader.advance(state, units.clone());
                let cost = choice.cost + word_weight * word_cost + class_weight * class_cost;
                let arrival = Node { state, best_cost: best_cost + cost, best_step: steps.len() };
                let target = *numbers.entry((end, state)).or_insert(nodes.len() as u32);
                match nodes.get_mut(target as usize) {
                    // Strictly less: keeping comes first in each column, and so wins a tie.
                    Some(node) if arrival.best_cost < node.best_cost => *node = arrival,
                    Some(_) => {}
                    None => {
                        nodes.push(arrival);
                        at_position[end].push(target);
                    }
                }
                steps.push(Step {
                    source,
                    target,
                    position: position as u32,
                    choice: number as u32,
                    cost,
                });
            }
        }
    }
    (nodes, steps, at_position.pop().unwrap_or_default())
}

/// `taken` is in falling order of position.
fn add_posteriors(taken: &mut [Taken], node_count: usize, steps: &[Step], ends: &[u32]) {
    let mut forward = vec![f64::INFINITY; node_count];
    forward[0] = 0.0;
    for step in steps {
        let arriving = forward[step.source as usize] + step.cost;
        forward[step.target as usize] = either(forward[step.target as usize], arriving);
    }
    let whole = ends.iter().map(|&node| forward[node as usize]).fold(f64::INFINITY, either);

    // Going back, a node's probability is shared among the steps into it by their mass.
    let mut through = vec![0.0; node_count];
    for &node in ends {
        through[node as usize] = (whole - forward[node as usize]).exp();
    }
    let mut waiting = taken.iter_mut().peekable();
    for step in steps.iter().rev() {
        let (source, target) = (step.source as usize, step.target as usize);
        let share = through[target] * (forward[target] - forward[source] - step.cost).exp();
        through[source] += share;
        while waiting.next_if(|next| next.position > step.position as usize).is_some() {}
        if let Some(next) = waiting.peek_mut()
            && (next.position, next.choice) == (step.position as usize, step.choice as usize)
        {
            next.posterior += share;
        }
    }
}

/// The cost of one path or the other: addition in the log semiring.
fn either(a: f64, b: f64) -> f64 {
    if a.is_infinite() { b } else { a.min(b) - (-(a - b).abs()).exp().ln_1p() }
}
