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

/// Some trees, and those of a candidate's columns that they read.
struct Trees {
    forest: Forest,
    columns: Vec<usize>,
}

impl Trees {
    fn new(forest: Forest) -> Self {
        Self { columns: (0..WIDTH).filter(|&column| forest.reads(column)).collect(), forest }
    }

    fn bins(&self, rows: &[f32]) -> Vec<u8> {
        let mut bins = Vec::with_capacity(rows.len() / WIDTH * self.columns.len());
        for (number, row) in rows.chunks(WIDTH).enumerate() {
            for (at, &column) in self.columns.iter().enumerate() {
                let is_as_first = number > 0 && row[column] == rows[column];
                bins.push(if is_as_first {
                    bins[at]
                } else {
                    self.forest.bin(column, row[column])
                });
            }
        }
        bins
    }
}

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
    alone: Trees,
    in_setting: Trees,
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
        let [alone, in_setting] = trees.map(Trees::new);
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
        self.taught.as_ref().is_some_and(|table| table.contains(&format!("{key}\t{text}")))
    }

    /// The record of those of a word's `candidates` that stand a chance in some setting.
    pub fn shortlist(&self, reader: &mut Reader, candidates: &[Candidate]) -> Vec<u8> {
        let [Candidate { text: key, .. }, _, ..] = candidates else { return NO_CANDIDATES.into() };
        let (rows, Trees { forest, columns }) =
            (self.describer.rows(reader, candidates), &self.alone);
        let scores = forest.scores(&[], columns, &self.alone.bins(&rows), candidates.len());
        let rated =
            candidates.iter().zip(&scores).zip(rows.chunks(WIDTH)).map(|((own, score), row)| {
                Rated::new(key, &own.text, own.kinds, score - scores[0], row[COST_ALONE])
            });
        let all = Shortlist { candidates: rated.collect(), bins: self.in_setting.bins(&rows) };
        // An elision can be due only for a word that has an elided form.
        let elision_is_due = self.describer.vocabulary.language.elided(key).is_some();
        let settings = [NOISY_SETTING, Setting { elision_is_due, ..NOISY_SETTING }];
        let best = settings[..=usize::from(elision_is_due)].iter().flat_map(|&setting| {
            self.best(&all, setting, SHORTLIST_BEAM, MOST_SHORTLISTED_CHANGES)
        });
        let mut numbers = Vec::from_iter(best.map(|(number, _)| number));
        numbers.extend((!numbers.is_empty()).then_some(0));
        numbers.sort_unstable();
        numbers.dedup();
        all.record(&numbers)
    }

    /// Each change worth a place in the lattice, best first, and its cost relative to keeping.
    pub fn weigh(&self, key: &str, record: &[u8], setting: Setting) -> Vec<(String, Kinds, f64)> {
        let shortlist = Shortlist::read(record, self.in_setting.columns.len()).unwrap_or_default();
        let best = self.best(&shortlist, setting, BEAM, MOST_CHANGES).into_iter();
        let weighed = best.filter_map(|(number, cost)| {
            let rated = shortlist.candidates[number];
            let text = rated.text(key)?;
            let bonus = self.boldness + f64::from(self.is_taught(key, &text)) * TAUGHT_NATS;
            Some((text, rated.kinds, f64::from(cost) - bonus))
        });
        weighed.collect()
    }

    fn best(
        &self,
        Shortlist { candidates, bins }: &Shortlist<'_>,
        setting: Setting,
        beam: f32,
        most: usize,
    ) -> Vec<(usize, f32)> {
        if candidates.len() < 2 {
            return Vec::new();
        }
        let (Trees { forest, columns }, values) = (&self.in_setting, setting.columns());
        let shared: [_; settings::NAMES.len()] =
            std::array::from_fn(|n| (WIDTH + n, forest.bin(WIDTH + n, values[n].into())));
        let scores = forest.scores(&shared, columns, bins, candidates.len());
        let cost = |number: usize| scores[0] - scores[number] - candidates[number].score();
        let outlook = |number: usize| {
            cost(number) + self.weights[WORDS] as f32 * candidates[number].cost_alone()
        };
        let ceiling = (0..candidates.len()).map(outlook).fold(f32::INFINITY, f32::min) + beam;
        let mut hopeful: Vec<usize> =
            (1..candidates.len()).filter(|&n| outlook(n) <= ceiling).collect();
        hopeful.sort_by(|&a, &b| outlook(a).total_cmp(&outlook(b)));
        hopeful.into_iter().take(most).map(|number| (number, cost(number))).collect()
    }
}
