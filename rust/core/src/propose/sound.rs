//! Candidates that sound like the word, from the homophone index.
//!
//! `fotografi` becomes `photographie`, and `manger` becomes `mangé`, `mangez` or `mangeais`.

use std::sync::Arc;

use super::source::{Proposal, SOUND};
use crate::error::Result;
use crate::homophones;
use crate::kinds;
use crate::phones::Metric;
use crate::table::Table;

const THRESHOLD_FOR_STANDARD_WORDS: f32 = 0.5;
const THRESHOLD_FOR_OTHER_WORDS: f32 = 1.25;
const MOST_HOMOPHONES: usize = 10;
/// In the lexicon's units: being this much commoner makes up for one unit of distance.
const DISTANCE_PENALTY: f32 = 32.0;

/// Gives the IPA of each word that the dictionary lacks, or an empty string.
pub type Phonetizer = Box<dyn Fn(&[&str]) -> Result<Vec<String>> + Send + Sync>;

/// How a pack's words sound.
pub struct Sounds {
    /// Its keys are `word TAB IPA`.
    pub dictionary: Arc<Table>,
    /// See [`homophones`].
    pub index: Arc<Table>,
    /// The distance as spellers hear it.
    pub metric: Metric,
    /// The G2P model.
    pub phonetizer: Phonetizer,
}

impl Sounds {
    pub(super) fn listed(&self, key: &str) -> Vec<String> {
        let found = self.dictionary.completions(format!("{key}\t").as_bytes());
        found.into_iter().filter_map(|(ipa, _)| String::from_utf8(ipa).ok()).collect()
    }

    pub(super) fn propose(
        &self,
        lexicon: &Table,
        (key, standard): (&str, bool),
        pronunciations: &[String],
        found: &mut Vec<Proposal>,
    ) {
        let (threshold, kinds) = match standard {
            true => (THRESHOLD_FOR_STANDARD_WORDS, kinds::HOMOPHONE),
            false => (THRESHOLD_FOR_OTHER_WORDS, kinds::PHONETIC),
        };
        let queries = pronunciations.iter().filter_map(|ipa| self.metric.parse(ipa).ok());
        let near = queries
            .flat_map(|query| homophones::search(&self.index, &self.metric, &query, threshold));
        let mut ranked: Vec<_> = near
            .filter(|each| each.word != key)
            .map(|each| {
                let rarity = lexicon.get(each.word.as_bytes()).unwrap_or(0) as f32;
                (rarity + DISTANCE_PENALTY * each.distance, each.word, each.distance)
            })
            .collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1)));
        let first = found.len();
        for (_, text, cost) in ranked {
            if found.len() - first < MOST_HOMOPHONES
                && found[first..].iter().all(|each| each.text != text)
            {
                found.push(Proposal { text, kinds, column: SOUND, cost });
            }
        }
    }
}
