//! Stage 4: the best path through a lattice, and the posteriors of its changes.
//!
//! `python/fstnorm/_lattice/search.py` is the reference, and what users inspect. This is tested against it.

use std::ops::Range;

use crate::reader::{Reader, State, Units};

/// In nats. A path that is this far behind the best one to the same token is dropped.
pub const BEAM: f64 = 5.0;
/// A path is not tried with an arc if the two together are this far behind, the arc being judged
/// without context. That spares the models most of their work.
pub const OUTLOOK_BEAM: f64 = 6.0;

/// One way to write `span` tokens in a row.
pub struct Arc<L> {
    /// Its words.
    pub units: Units,
    /// Its own cost, in nats.
    pub cost: f64,
    /// 1, or more for a merge.
    pub span: usize,
    /// What the caller knows it by.
    pub label: L,
}

/// For each token, a column of the arcs that start there. The first keeps the token.
#[derive(Default)]
pub struct Lattice<L> {
    arcs: Vec<Arc<L>>,
    columns: Vec<Range<usize>>,
}

impl<L> Lattice<L> {
    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        self.arcs.clear();
        self.columns.clear();
    }

    /// Adds a token, with the arc that keeps it.
    pub fn start_column(&mut self, kept: Arc<L>) {
        self.columns.push(self.arcs.len()..self.arcs.len() + 1);
        self.arcs.push(Arc { span: 1, ..kept });
    }

    /// Adds an arc to the last column.
    pub fn add(&mut self, arc: Arc<L>) {
        self.arcs.push(arc);
        self.columns.last_mut().into_iter().for_each(|column| column.end += 1);
    }

    /// The arcs that start at one token.
    pub fn column(&self, position: usize) -> &[Arc<L>] {
        &self.arcs[self.columns[position].clone()]
    }

    /// The first token from `position` on that can affect a choice, if only one path leads there.
    /// None if there is no choice left to make.
    fn first_that_matters(&self, position: usize, context_words: usize) -> Option<usize> {
        let mut first = (position..self.columns.len()).find(|&at| self.columns[at].len() > 1)?;
        let mut words = 0;
        while first > position && words < context_words {
            first -= 1;
            words += self.column(first)[0].units.len();
        }
        Some(first)
    }
}

/// A change on the best path.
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
    best_step: u32,
}

struct Step {
    source: u32,
    target: u32,
    position: u32,
    choice: u32,
    cost: f64,
}

/// The lattice composed with the language models. It is kept from line to line for its memory.
#[derive(Default)]
pub struct Search {
    nodes: Vec<Node>,
    /// Every step into a node comes before the steps out of it.
    steps: Vec<Step>,
    /// The nodes at the current token, and those that arcs have reached further on, with where.
    sources: Vec<u32>,
    ahead: Vec<(usize, State, u32)>,
}

impl Search {
    /// The arcs on the best path that are not the first of their column. `weights` are those of the
    /// word cost and the class cost.
    ///
    /// Wherever the paths narrow to one node, all that came before is settled and can be forgotten.
    pub fn changes<L>(
        &mut self,
        reader: &mut Reader,
        lattice: &Lattice<L>,
        weights: (f64, f64),
    ) -> Vec<Taken> {
        let (mut taken, mut position, mut state) = (Vec::new(), 0, State::SENTENCE_START);
        reader.trim_contexts();
        while let Some(first) = lattice.first_that_matters(position, reader.context_words()) {
            if first > position {
                (position, state) = (first, State::NO_CONTEXT);
            }
            while let [kept] = lattice.column(position) {
                (position, state) = (position + 1, reader.advance(state, kept.units.clone()).2);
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
                if position == lattice.columns.len()
                    || (self.sources.len() == 1 && self.ahead.is_empty())
                {
                    break;
                }
            }
            state = self.nodes[self.sources[0] as usize].state;
            self.settle(&mut taken);
        }
        taken
    }

    fn extend<L>(
        &mut self,
        reader: &mut Reader,
        lattice: &Lattice<L>,
        position: usize,
        weights: (f64, f64),
    ) {
        let column = lattice.column(position);
        let outlook =
            |arc: &Arc<L>, reader: &Reader| arc.cost + weights.0 * reader.prior(&arc.units);
        let least = |costs: &mut dyn Iterator<Item = f64>| costs.fold(f64::INFINITY, f64::min);
        let best_source =
            least(&mut self.sources.iter().map(|&n| self.nodes[n as usize].best_cost));
        let best_outlook =
            least(&mut column.iter().filter(|arc| arc.span == 1).map(|arc| outlook(arc, reader)));
        for (choice, arc) in column.iter().enumerate() {
            let behind = if arc.span == 1 { outlook(arc, reader) - best_outlook } else { 0.0 };
            let ceiling = best_source + f64::max(0.0, OUTLOOK_BEAM - behind);
            let end = (position + arc.span.max(1)).min(lattice.columns.len());
            for &source in &self.sources {
                let Node { state, best_cost, .. } = self.nodes[source as usize];
                if best_cost > ceiling {
                    continue;
                }
                let (word_cost, class_cost, state) = reader.advance(state, arc.units.clone());
                let cost = arc.cost + weights.0 * word_cost + weights.1 * class_cost;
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
                    choice: choice as u32,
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
    fn settle(&self, taken: &mut Vec<Taken>) {
        let cost_of = |node: &u32| self.nodes[*node as usize].best_cost;
        let mut node = self
            .sources
            .iter()
            .copied()
            .min_by(|a, b| cost_of(a).total_cmp(&cost_of(b)))
            .unwrap_or(0);
        let settled = taken.len();
        while node != 0 {
            let step = &self.steps[self.nodes[node as usize].best_step as usize];
            if step.choice != 0 {
                taken.push(Taken {
                    position: step.position as usize,
                    choice: step.choice as usize,
                    posterior: 0.0,
                });
            }
            node = step.source;
        }
        if taken.len() > settled {
            self.add_posteriors(&mut taken[settled..]);
            taken[settled..].reverse();
        }
    }

    /// `taken` is in falling order of position.
    fn add_posteriors(&self, taken: &mut [Taken]) {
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
        let mut waiting = taken.iter_mut().peekable();
        for (step, own) in self.steps.iter().zip(arriving).rev() {
            let share = through[step.target as usize] * own / mass[step.target as usize];
            through[step.source as usize] += share;
            while waiting.next_if(|next| next.position > step.position as usize).is_some() {}
            if let Some(next) = waiting.peek_mut()
                && (next.position, next.choice) == (step.position as usize, step.choice as usize)
            {
                next.posterior += share;
            }
        }
    }
}
