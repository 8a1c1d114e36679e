//! Stage 4: the best path through a lattice, and the posteriors of its changes.
//!
//! `python/fstnorm/_lattice/search.py` is the reference, and what users inspect. This is tested against it.

use super::{CONTEXT, Choice, Costs, Lattice, weighted};
use crate::lm::{Reader, State};

/// In nats. A path that is this far behind the best one to the same token is dropped.
pub const BEAM: f64 = 5.0;
/// A path is not tried with a choice if the two together are this far behind, the choice being judged
/// without context. That spares the models most of their work.
pub const OUTLOOK_BEAM: f64 = 6.0;

/// The first token from `position` on that can affect a choice, if only one path leads there.
/// None if there is no choice left to make.
fn first_that_matters(lattice: &Lattice, position: usize, history_words: usize) -> Option<usize> {
    let mut first = (position..lattice.token_count()).find(|&at| lattice.column(at).len() > 1)?;
    let mut words = 0;
    while first > position && words < history_words {
        first -= 1;
        words += lattice.column(first)[0].units.count();
    }
    Some(first)
}

/// A change on the best path.
#[derive(Debug)]
pub struct Change {
    /// The number of its column.
    pub position: usize,
    /// What is written there.
    pub choice: Choice,
    /// Its place in the column.
    number: usize,
    /// The probability of all the paths through it.
    pub posterior: f64,
}

struct Node {
    state: State,
    best_cost: f64,
    best_step: u32,
}

struct Step {
    source: u32,
    target: u32,
    position: u32,
    number: u32,
    cost: f64,
}

/// The lattice composed with the language models. It is kept from line to line for its memory.
#[derive(Default)]
pub struct Search {
    nodes: Vec<Node>,
    /// Every step into a node comes before the steps out of it.
    steps: Vec<Step>,
    /// The nodes at the current token, and those that choices have reached further on, with where.
    sources: Vec<u32>,
    ahead: Vec<(usize, State, u32)>,
}

impl Search {
    /// The choices on the best path that are not the first of their column.
    ///
    /// Wherever the paths narrow to one node, all that came before is settled and can be forgotten.
    pub fn changes(
        &mut self,
        reader: &mut Reader,
        lattice: &Lattice,
        weights: Costs,
    ) -> Vec<Change> {
        let (mut changes, mut position, mut state) = (Vec::new(), 0, State::SENTENCE_START);
        reader.trim();
        while let Some(first) = first_that_matters(lattice, position, reader.history_words()) {
            if first > position {
                (position, state) = (first, State::NO_HISTORY);
            }
            while let [kept] = lattice.column(position) {
                (position, state) = (position + 1, reader.advance(state, kept.units).1);
            }
            self.nodes.clear();
            self.steps.clear();
            self.nodes.push(Node { state, best_cost: 0.0, best_step: 0 });
            self.sources.clear();
            self.sources.push(0);
            loop {
                self.extend(reader, lattice, position, weights);
                position += 1;
                self.arrive_at(position);
                if position == lattice.token_count()
                    || (self.sources.len() == 1 && self.ahead.is_empty())
                {
                    break;
                }
            }
            state = self.nodes[self.sources[0] as usize].state;
            self.settle(lattice, &mut changes);
        }
        changes
    }

    fn extend(&mut self, reader: &mut Reader, lattice: &Lattice, position: usize, weights: Costs) {
        let column = lattice.column(position);
        let least = |costs: &mut dyn Iterator<Item = f64>| costs.fold(f64::INFINITY, f64::min);
        let best_source =
            least(&mut self.sources.iter().map(|&n| self.nodes[n as usize].best_cost));
        let best_outlook = least(
            &mut column
                .iter()
                .filter(|choice| choice.span == 1)
                .map(|choice| choice.outlook(weights)),
        );
        for (number, choice) in column.iter().enumerate() {
            let behind =
                if choice.span == 1 { choice.outlook(weights) - best_outlook } else { 0.0 };
            let ceiling = best_source + f64::max(0.0, OUTLOOK_BEAM - behind);
            let end = (position + choice.span.max(1)).min(lattice.token_count());
            for &source in &self.sources {
                let Node { state, best_cost, .. } = self.nodes[source as usize];
                if best_cost > ceiling {
                    continue;
                }
                let (mut costs, state) = reader.advance(state, choice.units);
                costs[CONTEXT] = choice.context_cost;
                let cost = choice.cost + weighted(costs, weights);
                let arrival =
                    Node { state, best_cost: best_cost + cost, best_step: self.steps.len() as u32 };
                let reached = self.ahead.iter().find(|&&(at, own, _)| own == state && at == end);
                let target = reached.map_or(self.nodes.len() as u32, |&(_, _, node)| node);
                match self.nodes.get_mut(target as usize) {
                    // Strictly less: keeping comes first in each column, and so wins a tie.
                    Some(node) if arrival.best_cost < node.best_cost => *node = arrival,
                    Some(_) => {}
                    None => {
                        self.nodes.push(arrival);
                        self.ahead.push((end, state, target));
                    }
                }
                self.steps.push(Step {
                    source,
                    target,
                    position: position as u32,
                    number: number as u32,
                    cost,
                });
            }
        }
    }

    /// Makes the nodes at `position` the sources, but for the hopeless ones.
    fn arrive_at(&mut self, position: usize) {
        self.sources.clear();
        self.sources
            .extend(self.ahead.extract_if(.., |each| each.0 == position).map(|each| each.2));
        let cost_of = |node: u32| self.nodes[node as usize].best_cost;
        let ceiling =
            self.sources.iter().map(|&node| cost_of(node)).fold(f64::INFINITY, f64::min) + BEAM;
        // A damaged model may give costs that are not numbers, and some node must remain.
        self.sources.retain(|&node| {
            cost_of(node).partial_cmp(&ceiling) != Some(std::cmp::Ordering::Greater)
        });
    }

    /// Adds the changes on the best path to any of the sources.
    fn settle(&self, lattice: &Lattice, changes: &mut Vec<Change>) {
        let cost_of = |node: &u32| self.nodes[*node as usize].best_cost;
        let mut node = self
            .sources
            .iter()
            .copied()
            .min_by(|a, b| cost_of(a).total_cmp(&cost_of(b)))
            .unwrap_or(0);
        let settled = changes.len();
        while node != 0 {
            let step = &self.steps[self.nodes[node as usize].best_step as usize];
            if step.number != 0 {
                changes.push(Change {
                    position: step.position as usize,
                    choice: lattice.column(step.position as usize)[step.number as usize],
                    number: step.number as usize,
                    posterior: 0.0,
                });
            }
            node = step.source;
        }
        if changes.len() > settled {
            self.add_posteriors(&mut changes[settled..]);
            changes[settled..].reverse();
        }
    }

    /// `changes` is in falling order of position.
    fn add_posteriors(&self, changes: &mut [Change]) {
        // Each node's mass is relative to that of its best path, which keeps it from underflowing.
        let best_cost = |node: u32| self.nodes[node as usize].best_cost;
        let mut mass = vec![0.0; self.nodes.len()];
        mass[0] = 1.0;
        let arriving = self.steps.iter().map(|step| {
            let behind = best_cost(step.source) + step.cost - best_cost(step.target);
            let own =
                mass[step.source as usize] * if behind == 0.0 { 1.0 } else { (-behind).exp() };
            mass[step.target as usize] = f64::min(mass[step.target as usize] + own, f64::MAX);
            own
        });
        let arriving: Vec<f64> = arriving.collect();

        // Going back, a node's probability is shared among the steps into it by their mass.
        let least = self.sources.iter().map(|&node| best_cost(node)).fold(f64::INFINITY, f64::min);
        let at_end = |node: u32| mass[node as usize] * (least - best_cost(node)).exp();
        let whole: f64 = self.sources.iter().map(|&node| at_end(node)).sum();
        let mut through = vec![0.0; self.nodes.len()];
        self.sources.iter().for_each(|&node| through[node as usize] = at_end(node) / whole);
        let mut waiting = changes.iter_mut().peekable();
        for (step, own) in self.steps.iter().zip(arriving).rev() {
            let share = through[step.target as usize] * own / mass[step.target as usize];
            through[step.source as usize] += share;
            while waiting.next_if(|next| next.position > step.position as usize).is_some() {}
            if let Some(next) = waiting.peek_mut()
                && (next.position, next.number) == (step.position as usize, step.number as usize)
            {
                next.posterior += share;
            }
        }
    }
}
