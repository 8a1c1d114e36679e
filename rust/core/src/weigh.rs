//! Stage 3: give each candidate its learned cost, and drop the hopeless ones.
//!
//! A word's candidates are first cut down to a shortlist, once, in the setting that favours changes
//! most. Only that shortlist is weighed in each setting in which the word is met.

use serde::Deserialize;

use crate::describe::{self, COST_ALONE, Describer, WIDTH};
use crate::error::Result;
use crate::forest::{Forest, StoredForest};
use crate::kinds::Kinds;
use crate::leaf_masks::{LeafMasks, Mask};
use crate::propose::Candidate;
use crate::reader::Reader;
use crate::segment::Shape;
use crate::segment::settings::Setting;
use crate::shortlists::Shortlist;

/// Context seldom makes up for more than this many nats, out of context, behind a word's best choice.
const BEAM: f32 = 5.5;
const MOST_CHANGES: usize = 6;
/// Other settings may rank the candidates a little differently.
const SHORTLIST_BEAM: f32 = BEAM + 1.0;
const MOST_SHORTLISTED_CHANGES: usize = 8;
const NOISY_SETTING: Setting = Setting {
    shape: Shape::Lower,
    opens_sentence: false,
    hyphenated: false,
    beside_foreign_word: false,
    line_noise: 3,
    line_is_tidy: false,
    line_has_accents: false,
};

/// A candidate, as far as the trees can tell it from others.
pub struct Contender {
    /// One or more keys.
    pub text: Box<str>,
    /// Empty if it keeps the word.
    pub kinds: Kinds,
    cost_alone: f32,
    bins: [u8; WIDTH],
}

#[derive(Deserialize)]
struct StoredWeights {
    word_weight: f64,
    class_weight: f64,
}

/// A pack's ranker.
pub struct Weigher {
    /// How much the costs of the word models and of the class model count beside the trees'.
    pub weights: (f64, f64),
    trees: LeafMasks,
}

impl Weigher {
    /// Reads a pack's `ranker.json`.
    pub fn from_json(json: &str) -> Result<Self> {
        let StoredWeights { word_weight, class_weight } = serde_json::from_str(json)?;
        let columns = describe::columns();
        let trees = StoredForest::trees_from_json(json, &columns)?;
        Forest::new(&trees, columns.len())?;
        Ok(Self {
            weights: (word_weight, class_weight),
            trees: LeafMasks::new(&trees, columns.len())?,
        })
    }

    /// The shortlist of a word's `candidates`, and its contenders.
    pub fn shortlist(
        &self,
        describer: &Describer,
        reader: &mut Reader,
        candidates: Vec<Candidate>,
    ) -> (Shortlist, Vec<Contender>) {
        let (rows, field) = describer.rows(reader, &candidates, None);
        let mut contenders = self.contenders_of(&candidates, &rows);
        let best = self.best(&contenders, NOISY_SETTING, SHORTLIST_BEAM, MOST_SHORTLISTED_CHANGES);
        let is_listed =
            |number| !best.is_empty() && (number == 0 || best.iter().any(|&(n, _)| n == number));
        let candidates =
            (0..).zip(candidates).filter(|(number, _)| is_listed(*number)).map(|(_, each)| each);
        let mut numbers = 0..;
        contenders.retain(|_| numbers.next().is_some_and(is_listed));
        (Shortlist { candidates: candidates.collect(), field }, contenders)
    }

    /// The same contenders, from the shortlist alone.
    pub fn contenders(
        &self,
        describer: &Describer,
        reader: &mut Reader,
        shortlist: &Shortlist,
    ) -> Vec<Contender> {
        if shortlist.candidates.is_empty() {
            return Vec::new();
        }
        let (rows, _) = describer.rows(reader, &shortlist.candidates, Some(shortlist.field));
        self.contenders_of(&shortlist.candidates, &rows)
    }

    /// The number of each change worth an arc, best first, and its cost relative to keeping.
    pub fn weigh(&self, contenders: &[Contender], setting: Setting) -> Vec<(usize, f32)> {
        self.best(contenders, setting, BEAM, MOST_CHANGES)
    }

    fn contenders_of(&self, candidates: &[Candidate], rows: &[f32]) -> Vec<Contender> {
        let mut contenders: Vec<Contender> = Vec::with_capacity(candidates.len());
        for (candidate, row) in candidates.iter().zip(rows.chunks(WIDTH)) {
            let bins = std::array::from_fn(|column| match contenders.first() {
                Some(kept) if row[column] == rows[column] => kept.bins[column],
                _ => self.trees.bin(column, row[column]),
            });
            let (text, kinds) = (candidate.text.as_str().into(), candidate.kinds);
            contenders.push(Contender { text, kinds, cost_alone: row[COST_ALONE], bins });
        }
        contenders
    }

    fn best(
        &self,
        contenders: &[Contender],
        setting: Setting,
        beam: f32,
        most: usize,
    ) -> Vec<(usize, f32)> {
        if contenders.len() < 2 {
            return Vec::new();
        }
        let scores = scores(&self.trees, contenders, setting);
        let cost = |number: usize| scores[0] - scores[number];
        let outlook =
            |number: usize| cost(number) + self.weights.0 as f32 * contenders[number].cost_alone;
        let ceiling = (0..contenders.len()).map(outlook).fold(f32::INFINITY, f32::min) + beam;
        let mut hopeful: Vec<usize> =
            (1..contenders.len()).filter(|&n| outlook(n) <= ceiling).collect();
        hopeful.sort_by(|&a, &b| outlook(a).total_cmp(&outlook(b)));
        hopeful.into_iter().take(most).map(|number| (number, cost(number))).collect()
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1"))]
fn scores(trees: &LeafMasks, contenders: &[Contender], setting: Setting) -> Vec<f32> {
    let mut shared: Mask = trees.whole();
    for (column, value) in (WIDTH..).zip(setting.columns()) {
        trees.apply(&mut shared, column, trees.bin(column, f32::from(value)));
    }
    // A higher bin clears all that a lower one does, so the lowest of each column is shared too.
    let mut lowest = contenders[0].bins;
    for each in contenders {
        lowest.iter_mut().zip(each.bins).for_each(|(least, bin)| *least = bin.min(*least));
    }
    for (column, &bin) in lowest.iter().enumerate() {
        trees.apply(&mut shared, column, bin);
    }
    let (mut own, mut scores) = (trees.whole(), Vec::with_capacity(contenders.len()));
    for each in contenders {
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
