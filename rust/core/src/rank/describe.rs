//! The row of numbers by which the trees know a word and one of its candidates.

use crate::rank::features;
use std::sync::Arc;

use crate::kinds;
use crate::lm::Reader;
use crate::lm::ngram::Model;
use crate::pack::Vocabulary;
use crate::propose::Candidate;
use crate::propose::source::{self, MEMORY, NOT_PROPOSED, SOUND};
use crate::segment::settings;

const OWN_NAMES: [&str; 11] = [
    "is_kept",
    "cost_alone",
    "cost_alone_gain",
    "promise",
    "promise_behind_best",
    "best_promise",
    "candidate_count",
    "word_memory_cost",
    "word_best_memory_cost",
    "word_oddness",
    "oddness_gain",
];
/// The length of a row without the columns of its setting, which come last.
pub const WIDTH: usize =
    features::NAMES.len() + source::COLUMNS.len() + kinds::COLUMN_COUNT + OWN_NAMES.len();
/// Where a row has the language model's cost of its candidate, out of context.
pub const COST_ALONE: usize = WIDTH - OWN_NAMES.len() + 1;
const COST_OF_A_HOMOPHONE: f32 = 6.0;

/// The names of all columns. Trained trees refer to them.
pub fn columns() -> Vec<String> {
    let owned = |names: &[&str]| Vec::from_iter(names.iter().map(|&name| name.to_owned()));
    let kinds = kinds::column_names().collect();
    [
        owned(&features::NAMES),
        owned(&source::COLUMNS),
        kinds,
        owned(&OWN_NAMES),
        owned(&settings::NAMES),
    ]
    .concat()
}

/// What is needed beyond the candidates themselves.
pub struct Describer {
    /// The pack's words.
    pub vocabulary: Arc<Vocabulary>,
    /// A model of the letters in the language's words.
    pub spelling: Model,
    /// Whether the pack may write words that are not in its lexicon.
    pub open_vocabulary: bool,
}

impl Describer {
    /// Appends a row for each of `candidates`, the first of which is the word itself.
    pub fn add_rows(&self, reader: &mut Reader, candidates: &[Candidate], rows: &mut Vec<f32>) {
        let (kept, changes) = (&candidates[0], &candidates[1..]);
        let alone: Vec<f32> =
            candidates.iter().map(|each| reader.cost_alone(&each.text) as f32).collect();
        let promise = |number: usize| match number {
            0 => 2.0 * NOT_PROPOSED,
            _ => {
                let mut costs = candidates[number].costs;
                costs[SOUND] += COST_OF_A_HOMOPHONE;
                costs.into_iter().fold(f32::INFINITY, f32::min) + alone[number]
            }
        };
        // How the candidates stand as a whole, so that the trees can see each one's rivals.
        let best_promise = (0..candidates.len()).map(promise).fold(f32::INFINITY, f32::min);
        let best_memory_cost =
            changes.iter().map(|each| each.costs[MEMORY]).fold(NOT_PROPOSED, f32::min);
        let word_oddness = self.spelling.oddness(&kept.text);
        let mut word = features::Typed::new(&self.vocabulary, &kept.text, reader);

        for (number, candidate) in candidates.iter().enumerate() {
            let oddness = if self.open_vocabulary {
                self.spelling.oddness(&candidate.text)
            } else {
                word_oddness
            };
            word.describe(&candidate.text, reader, rows);
            rows.extend(candidate.costs);
            rows.extend(kinds::columns(candidate.kinds));
            rows.extend([
                f32::from(number == 0),
                alone[number],
                alone[number] - alone[0],
                promise(number),
                promise(number) - best_promise,
                best_promise,
                candidates.len() as f32,
                kept.costs[MEMORY],
                best_memory_cost,
                word_oddness,
                oddness - word_oddness,
            ]);
        }
    }
}
