//! Stage 3: give each candidate its learned cost, and drop the hopeless ones.
//!
//! A word's candidates are first cut down to a shortlist, once, in the setting that favours changes
//! most. Only that shortlist is weighed in each setting in which the word is met, and only by the
//! trees that read a setting: the others have had their say.

use std::sync::Arc;

use serde::Deserialize;

use crate::error::Result;
use crate::forest::Forest;
use crate::kinds::Kinds;
use crate::lattice::{Costs, WORDS};
use crate::lm::Reader;
use crate::lm::ngram::Model;
use crate::pack::table::Table;
use crate::pack::{Pack, Vocabulary, files};
use crate::propose::Candidate;
use crate::segment::Shape;
use crate::segment::settings::{self, Setting};

pub(crate) mod cache;
pub mod describe;
pub(crate) mod features;
mod shortlist;
pub mod stored;

use describe::{COST_ALONE, Describer, WIDTH};
use shortlist::{NO_CANDIDATES, Rated, Shortlist};

/// Context seldom makes up for more than this many nats, out of context, behind a word's best choice.
const BEAM: f32 = 6.5;
const MOST_CHANGES: usize = 6;
/// Other settings may rank the candidates a little differently.
const SHORTLIST_BEAM: f32 = BEAM + 1.0;
const MOST_SHORTLISTED_CHANGES: usize = 8;
/// A few pairs cannot move the trees far enough for a word that the models have never seen.
const TAUGHT_NATS: f64 = 4.0;
const NOISY_SETTING: Setting = Setting {
    shape: Shape::Lower,
    opens_sentence: false,
    hyphenated: false,
    beside_foreign_word: false,
    line_noise: 3,
    line_is_tidy: false,
    line_has_accents: false,
    elision_is_due: false,
    follows_elision: false,
};

/// Their rows fill several of the trees' blocks, and still stay in the processor's cache.
const WORDS_DESCRIBED_AT_ONCE: usize = 24;

/// A change: the number of a candidate in its shortlist, and its cost relative to keeping.
type Weight = (usize, f32);

#[derive(Deserialize)]
struct Stored {
    word_weight: f64,
    class_weight: f64,
    #[serde(default)]
    context_weight: f64,
    #[serde(default)]
    boldness: f64,
}

/// A pack's trees, which give a candidate its cost from the word and its setting alone.
pub(crate) struct Ranker {
    /// How much each model's cost counts beside the trees'.
    pub weights: Costs,
    /// Taken off the cost of each change, so that the judge also hears those that nearly win.
    boldness: f64,
    pub describer: Describer,
    alone: Forest,
    in_setting: Forest,
    taught: Option<Table>,
}

impl Ranker {
    /// A pack that is still being trained has no trees, and gives every candidate the same cost.
    pub fn open(pack: &Pack, vocabulary: Arc<Vocabulary>) -> Result<Self> {
        let read = |json: &str| {
            Ok((serde_json::from_str(json)?, Forest::parted(json, &describe::columns(), WIDTH)?))
        };
        let (Stored { word_weight, class_weight, context_weight, boldness }, trees) = match pack
            .has(files::RANKER)
        {
            true => pack.read_text(files::RANKER, read)?,
            false => read(r#"{"word_weight": 1, "class_weight": 0, "columns": [], "trees": []}"#)?,
        };
        let spelling = Model::open(pack, &pack.manifest.spelling_model)?;
        let describer =
            Describer { vocabulary, spelling, open_vocabulary: pack.manifest.open_vocabulary };
        let [alone, in_setting] = trees;
        Ok(Self {
            weights: [word_weight, class_weight, context_weight],
            boldness,
            describer,
            alone,
            in_setting,
            taught: pack.has(files::TAUGHT).then(|| pack.table(files::TAUGHT)).transpose()?,
        })
    }

    /// Whether the user who adapted the pack always corrected this unknown word so.
    pub fn is_taught(&self, key: &str, text: &str) -> bool {
        self.taught.as_ref().is_some_and(|table| table.root().get(&[key, "\t", text]).is_some())
    }

    /// For each word's candidates, the record of those that stand a chance in some setting.
    pub fn shortlists(&self, reader: &mut Reader, words: &[Vec<Candidate>]) -> Vec<Vec<u8>> {
        let contested = Vec::from_iter(words.iter().map(Vec::as_slice).filter(|own| own.len() > 1));
        let mut records =
            contested.chunks(WORDS_DESCRIBED_AT_ONCE).flat_map(|own| self.records(reader, own));
        let each = words.iter().map(|own| (own.len() > 1).then(|| records.next()).flatten());
        each.map(|record| record.unwrap_or_else(|| NO_CANDIDATES.into())).collect()
    }

    /// For each word's record in its setting, calls `add` with the word's number and each change
    /// worth a place in the lattice, best first: its text, its kinds, and its cost beside keeping.
    pub fn weigh(
        &self,
        asked: &[(&str, &[u8], Setting)],
        mut add: impl FnMut(usize, &str, Kinds, f64),
    ) {
        let read =
            |record| Shortlist::read(record, self.stored_columns().len()).unwrap_or_default();
        let shortlists = Vec::from_iter(asked.iter().map(|own| read(own.1)));
        let each = Vec::from_iter(shortlists.iter().zip(asked.iter().map(|own| own.2)));
        let mut bytes = Vec::new();
        self.best(&each, BEAM, MOST_CHANGES, |word, (number, cost)| {
            let (key, rated) = (asked[word].0, shortlists[word].candidates[number]);
            if let Some(text) = rated.text(key, &mut bytes) {
                let bonus = self.boldness + f64::from(self.is_taught(key, text)) * TAUGHT_NATS;
                add(word, text, rated.kinds, f64::from(cost) - bonus);
            }
        });
    }

    /// Those of a candidate's columns that the trees read beside a setting.
    fn stored_columns(&self) -> &[usize] {
        let read = self.in_setting.read_columns();
        &read[..read.partition_point(|&column| column < WIDTH)]
    }

    fn records(&self, reader: &mut Reader, words: &[&[Candidate]]) -> Vec<Vec<u8>> {
        let mut rows = Vec::with_capacity(words.iter().map(|own| own.len() * WIDTH).sum());
        words.iter().for_each(|own| self.describer.add_rows(reader, own, &mut rows));
        let (scores, columns) = (self.alone.scores(&rows), self.stored_columns());
        let (bins, mut end) = (self.in_setting.bins(&rows, WIDTH, columns), 0);
        let all = Vec::from_iter(words.iter().map(|own| {
            let first = end;
            end += own.len();
            let rated = own.iter().zip(first..).map(|(each, row)| {
                let (score, cost) = (scores[row] - scores[first], rows[row * WIDTH + COST_ALONE]);
                Rated::new(&own[0].text, &each.text, each.kinds, score, cost)
            });
            let bins = bins[first * columns.len()..end * columns.len()].to_vec();
            Shortlist { candidates: rated.collect(), bins }
        }));

        // An elision can be due only for a word that has an elided form.
        let may_elide = |&word: &usize| {
            self.describer.vocabulary.language.elided(&words[word][0].text).is_some()
        };
        let elided = Setting { elision_is_due: true, ..NOISY_SETTING };
        let asked = (0..words.len()).map(|word| (word, NOISY_SETTING));
        let asked = Vec::from_iter(
            asked.chain((0..words.len()).filter(may_elide).map(|word| (word, elided))),
        );
        let each = Vec::from_iter(asked.iter().map(|&(word, setting)| (&all[word], setting)));
        let mut chosen = vec![Vec::new(); words.len()];
        self.best(&each, SHORTLIST_BEAM, MOST_SHORTLISTED_CHANGES, |at, (number, _)| {
            chosen[asked[at].0].extend([0, number]);
        });
        let records = all.iter().zip(chosen).map(|(shortlist, mut numbers)| {
            numbers.sort_unstable();
            numbers.dedup();
            shortlist.record(&numbers)
        });
        records.collect()
    }

    /// Calls `add` with the number of each shortlist, and each of its best changes in turn.
    fn best(
        &self,
        asked: &[(&Shortlist<'_>, Setting)],
        beam: f32,
        most: usize,
        mut add: impl FnMut(usize, Weight),
    ) {
        let (scores, mut first, mut hopeful) = (self.scores_in_settings(asked), 0, Vec::new());
        for (at, (Shortlist { candidates, .. }, _)) in asked.iter().enumerate() {
            let scores = &scores[first..];
            first += candidates.len();
            let cost = |number: usize| scores[0] - scores[number] - candidates[number].score();
            let outlook = |number: usize| {
                cost(number) + self.weights[WORDS] as f32 * candidates[number].cost_alone()
            };
            let ceiling = (0..candidates.len()).map(outlook).fold(f32::INFINITY, f32::min) + beam;
            hopeful.clear();
            hopeful.extend((1..candidates.len()).filter(|&number| outlook(number) <= ceiling));
            hopeful.sort_by(|&a, &b| outlook(a).total_cmp(&outlook(b)));
            hopeful.iter().take(most).for_each(|&number| add(at, (number, cost(number))));
        }
    }

    fn scores_in_settings(&self, asked: &[(&Shortlist<'_>, Setting)]) -> Vec<f32> {
        let (forest, width) = (&self.in_setting, self.stored_columns().len());
        let count = asked.iter().map(|own| own.0.candidates.len()).sum();
        let mut rows = Vec::with_capacity(count * forest.read_columns().len());
        for (Shortlist { candidates, bins }, setting) in asked {
            let (values, columns) = (setting.columns(), &forest.read_columns()[width..]);
            let shared: [u8; settings::NAMES.len()] = std::array::from_fn(|n| {
                columns
                    .get(n)
                    .map_or(0, |&column| forest.bin(column, values[column - WIDTH].into()))
            });
            for number in 0..candidates.len() {
                rows.extend(&bins[number * width..][..width]);
                rows.extend(&shared[..columns.len()]);
            }
        }
        forest.scores_of_bins(&rows, count)
    }
}
