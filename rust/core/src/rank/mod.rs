//! Stage 3: give each candidate its learned cost, and drop the hopeless ones.
//!
//! A word's candidates are first cut down to a shortlist, once, in the setting that favours changes
//! most. Only that shortlist is weighed in each setting in which the word is met.

use std::sync::Arc;

use serde::Deserialize;

use crate::error::Result;
use crate::forest::{Forest, Mask};
use crate::kinds::Kinds;
use crate::lattice::{Costs, WORDS};
use crate::lm::Reader;
use crate::lm::ngram::Model;
use crate::pack::table::Table;
use crate::pack::{Pack, Vocabulary, files};
use crate::propose::Candidate;
use crate::segment::Shape;
use crate::segment::settings::Setting;

pub(crate) mod cache;
pub mod describe;
pub(crate) mod features;
pub mod shortlists;

use describe::{COST_ALONE, Describer, WIDTH};
use shortlists::Shortlist;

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

/// A candidate, as far as the trees can tell it from others.
pub(crate) struct Described {
    /// One or more keys.
    pub text: Box<str>,
    /// Empty if it keeps the word.
    pub kinds: Kinds,
    cost_alone: f32,
    bins: [u8; WIDTH],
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
    trees: Forest,
    taught: Option<Table>,
}

impl Ranker {
    /// A pack that is still being trained has no trees, and gives every candidate the same cost.
    pub fn open(pack: &Pack, vocabulary: Arc<Vocabulary>) -> Result<Self> {
        let read = |json: &str| {
            Ok((serde_json::from_str(json)?, Forest::from_json(json, &describe::columns())?))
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
        Ok(Self {
            weights: [word_weight, class_weight, context_weight],
            boldness,
            describer,
            trees,
            taught: pack.has(files::TAUGHT).then(|| pack.table(files::TAUGHT)).transpose()?,
        })
    }

    /// Whether the user who adapted the pack always corrected this unknown word so.
    pub fn is_taught(&self, key: &str, text: &str) -> bool {
        self.taught.as_ref().is_some_and(|table| table.contains(&format!("{key}\t{text}")))
    }

    /// The shortlist of a word's `candidates`, and the same as the trees see them.
    pub fn shortlist(
        &self,
        reader: &mut Reader,
        candidates: Vec<Candidate>,
    ) -> (Shortlist, Vec<Described>) {
        let (rows, field) = self.describer.rows(reader, &candidates, None);
        let mut described = self.binned(&candidates, &rows);
        // An elision can be due only for a word that has an elided form.
        let elision_is_due =
            self.describer.vocabulary.language.elided(&candidates[0].text).is_some();
        let settings = [NOISY_SETTING, Setting { elision_is_due, ..NOISY_SETTING }];
        let each = settings[..=usize::from(elision_is_due)].iter();
        let best = Vec::from_iter(each.flat_map(|&setting| {
            self.best(&described, setting, SHORTLIST_BEAM, MOST_SHORTLISTED_CHANGES)
        }));
        let is_listed =
            |number| !best.is_empty() && (number == 0 || best.iter().any(|&(n, _)| n == number));
        let candidates =
            (0..).zip(candidates).filter(|(number, _)| is_listed(*number)).map(|(_, each)| each);
        let mut numbers = 0..;
        described.retain(|_| numbers.next().is_some_and(is_listed));
        (Shortlist { candidates: candidates.collect(), field }, described)
    }

    /// The latter, from the shortlist alone.
    pub fn described(&self, reader: &mut Reader, shortlist: &Shortlist) -> Vec<Described> {
        if shortlist.candidates.is_empty() {
            return Vec::new();
        }
        let (rows, _) = self.describer.rows(reader, &shortlist.candidates, Some(shortlist.field));
        self.binned(&shortlist.candidates, &rows)
    }

    /// Each change worth a place in the lattice, best first, and its cost relative to keeping.
    pub fn weigh<'a>(
        &'a self,
        described: &'a [Described],
        setting: Setting,
    ) -> impl Iterator<Item = (&'a Described, f64)> {
        let best = self.best(described, setting, BEAM, MOST_CHANGES).into_iter();
        best.map(|(number, cost)| {
            let is_taught = self.is_taught(&described[0].text, &described[number].text);
            let bonus = self.boldness + f64::from(is_taught) * TAUGHT_NATS;
            (&described[number], f64::from(cost) - bonus)
        })
    }

    fn binned(&self, candidates: &[Candidate], rows: &[f32]) -> Vec<Described> {
        let mut described: Vec<Described> = Vec::with_capacity(candidates.len());
        for (candidate, row) in candidates.iter().zip(rows.chunks(WIDTH)) {
            let bins = std::array::from_fn(|column| match described.first() {
                Some(kept) if row[column] == rows[column] => kept.bins[column],
                _ => self.trees.bin(column, row[column]),
            });
            let (text, kinds) = (candidate.text.as_str().into(), candidate.kinds);
            described.push(Described { text, kinds, cost_alone: row[COST_ALONE], bins });
        }
        described
    }

    fn best(
        &self,
        described: &[Described],
        setting: Setting,
        beam: f32,
        most: usize,
    ) -> Vec<(usize, f32)> {
        if described.len() < 2 {
            return Vec::new();
        }
        let scores = scores(&self.trees, described, setting);
        let cost = |number: usize| scores[0] - scores[number];
        let outlook = |number: usize| {
            cost(number) + self.weights[WORDS] as f32 * described[number].cost_alone
        };
        let ceiling = (0..described.len()).map(outlook).fold(f32::INFINITY, f32::min) + beam;
        let mut hopeful: Vec<usize> =
            (1..described.len()).filter(|&n| outlook(n) <= ceiling).collect();
        hopeful.sort_by(|&a, &b| outlook(a).total_cmp(&outlook(b)));
        hopeful.into_iter().take(most).map(|number| (number, cost(number))).collect()
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1"))]
fn scores(trees: &Forest, described: &[Described], setting: Setting) -> Vec<f32> {
    let mut shared: Mask = trees.whole();
    for (column, value) in (WIDTH..).zip(setting.columns()) {
        trees.apply(&mut shared, column, trees.bin(column, f32::from(value)));
    }
    // A higher bin clears all that a lower one does, so the lowest of each column is shared too.
    let mut lowest = described[0].bins;
    for each in described {
        lowest.iter_mut().zip(each.bins).for_each(|(least, bin)| *least = bin.min(*least));
    }
    for (column, &bin) in lowest.iter().enumerate() {
        trees.apply(&mut shared, column, bin);
    }
    let (mut own, mut scores) = (trees.whole(), Vec::with_capacity(described.len()));
    for each in described {
        own.fill(u32::MAX);
        for (column, (&bin, &least)) in each.bins.iter().zip(&lowest).enumerate() {
            if bin != least {
                trees.apply(&mut own, column, bin);
            }
        }
        scores.push(trees.score(&shared, &own));
    }
    scores
}
