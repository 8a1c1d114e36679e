//! Finds the words that sound like a pronunciation, without scanning the lexicon.
//!
//! The index is a [`Table`] whose keys are `phones 0 word`, and so a trie of pronunciations. The
//! search carries a row of the edit-distance matrix down it, and leaves a branch as soon as the
//! whole row is over the threshold.

use fst::raw::{CompiledAddr, Node};

use crate::pack::table::Table;
use crate::sound::phones::{Metric, Phone};

const SEPARATOR: u8 = 0;

/// A word, one of its pronunciations, and how far that is from the query.
#[derive(Debug, PartialEq)]
pub struct Homophone {
    /// The word's spelling.
    pub word: String,
    /// The pronunciation that matched.
    pub phones: Vec<Phone>,
    /// Its distance from the query.
    pub distance: f32,
}

/// The key under which the index files `word`.
pub fn key(phones: &[Phone], word: &str) -> Vec<u8> {
    [phones, &[SEPARATOR], word.as_bytes()].concat()
}

/// Every entry within `threshold` of `query`, nearest first and then by spelling.
pub fn search(index: &Table, metric: &Metric, query: &[Phone], threshold: f32) -> Vec<Homophone> {
    let mut rows = vec![0.0; query.len() + 1];
    metric.start_row(query, &mut rows);
    let mut search = Search { index, metric, query, threshold, rows, path: vec![], found: vec![] };
    search.descend(index.automaton().root());
    let mut found = search.found;
    found.sort_by(|a, b| a.distance.total_cmp(&b.distance).then_with(|| a.word.cmp(&b.word)));
    found
}

struct Search<'a> {
    index: &'a Table,
    metric: &'a Metric,
    query: &'a [Phone],
    threshold: f32,
    /// One row for the empty path and one for each phone of `path`, end to end.
    rows: Vec<f32>,
    path: Vec<Phone>,
    found: Vec<Homophone>,
}

impl Search<'_> {
    fn descend(&mut self, node: Node<'_>) {
        let end = self.rows.len();
        for transition in node.transitions() {
            if transition.inp == SEPARATOR {
                self.collect_words(transition.addr, self.rows[end - 1]);
            } else if self.metric.knows(transition.inp) {
                self.rows.extend_from_within(end - self.query.len() - 1..);
                let row = &mut self.rows[end..];
                if self.metric.advance_row(self.query, transition.inp, row) <= self.threshold {
                    self.path.push(transition.inp);
                    self.descend(self.index.automaton().node(transition.addr));
                    self.path.pop();
                }
                self.rows.truncate(end);
            }
        }
    }

    fn collect_words(&mut self, node: CompiledAddr, distance: f32) {
        if distance <= self.threshold {
            let mut words = Vec::new();
            self.index.collect(self.index.automaton().node(node), 0, &mut Vec::new(), &mut words);
            for (word, _) in words {
                let word = String::from_utf8_lossy(&word).into_owned();
                self.found.push(Homophone { word, phones: self.path.clone(), distance });
            }
        }
    }
}
