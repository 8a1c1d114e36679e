//! Candidates that sound like the word, from the homophone index.
//!
//! `fotografi` becomes `photographie`, and `manger` becomes `mangé`, `mangez` or `mangeais`.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::source::{Asked, Proposal, SOUND, STACKED, Source, TABLE};
use crate::error::Result;
use crate::grammar::walk::Walker;
use crate::kinds;
use crate::pack::evidence::Evidence;
use crate::pack::language::Language;
use crate::pack::table::Table;
use crate::pack::{Pack, files};
use crate::sound::homophones;
use crate::sound::phones::Metric;

const THRESHOLD_FOR_STANDARD_WORDS: f32 = 0.5;
const THRESHOLD_FOR_OTHER_WORDS: f32 = 1.25;
const MOST_HOMOPHONES: usize = 10;
/// In the lexicon's units: being this much commoner makes up for one unit of distance.
const DISTANCE_PENALTY: f32 = 32.0;
/// Spellers hardly tell a language's alike phones apart; any other difference counts in full.
const DISTANCE_SCALE: f32 = 4.0;
const SLIGHT_DISTANCE: f32 = 0.25;
/// The G2P model costs more time than all the other sources together. It is asked only about a word
/// that the pack has never seen, of this many bytes or more, and that no rule can mend for less than
/// this many nats.
const SHORTEST_PHONETIZED: usize = 6;
const COST_THAT_NEEDS_SOUND: f32 = 9.0;

#[derive(Deserialize)]
struct Inventory {
    /// In the order of the phones' numbers.
    features: Map<String, Value>,
    weights: Vec<f32>,
}

/// How a pack's words sound.
pub struct Sounds {
    /// Its keys are `word TAB IPA`.
    dictionary: Table,
    /// See [`homophones`].
    pub index: Table,
    /// The distance as spellers hear it.
    pub metric: Metric,
}

impl Source for Sounds {
    fn propose(&self, asked: &Asked<'_>, _: &mut Walker, found: &mut Vec<Proposal>) {
        self.propose_for(asked, &self.listed(asked.key), found);
    }
}

impl Sounds {
    /// None for a pack without pronunciations.
    pub fn open(pack: &Pack, language: &Language) -> Result<Option<Self>> {
        if !pack.has(files::PHONES) {
            return Ok(None);
        }
        let metric = pack.read_text(files::PHONES, |json| {
            let Inventory { features, weights } = serde_json::from_str(json)?;
            let phones =
                features.into_iter().map(|(phone, own)| Ok((phone, serde_json::from_value(own)?)));
            let metric = Metric::from_features(&phones.collect::<Result<Vec<_>>>()?, &weights)?;
            metric.relaxed(
                DISTANCE_SCALE,
                &language.alike_phones,
                &language.optional_phones,
                SLIGHT_DISTANCE,
            )
        })?;
        let (dictionary, index) =
            (pack.table(files::PRONUNCIATIONS)?, pack.table(files::HOMOPHONES)?);
        Ok(Some(Self { dictionary, index, metric }))
    }

    /// Whether a word that has these proposals is worth asking the G2P model about.
    pub(super) fn wants_guess(&self, key: &str, known: Evidence, found: &[Proposal]) -> bool {
        let is_mended = |each: &Proposal| {
            matches!(each.column, TABLE | STACKED)
                && each.cost < COST_THAT_NEEDS_SOUND
                && each.text != key
        };
        key.len() >= SHORTEST_PHONETIZED
            && known == Evidence::default()
            && is_spoken(key)
            && !found.iter().any(is_mended)
            && self.listed(key).is_empty()
    }

    fn listed(&self, key: &str) -> Vec<String> {
        let found = self.dictionary.completions(format!("{key}\t").as_bytes()).into_iter();
        found
            .filter(|_| is_spoken(key))
            .filter_map(|(ipa, _)| String::from_utf8(ipa).ok())
            .collect()
    }

    pub(super) fn propose_for(
        &self,
        asked: &Asked<'_>,
        pronunciations: &[String],
        found: &mut Vec<Proposal>,
    ) {
        let (key, lexicon) = (asked.key, &asked.vocabulary.lexicon);
        let (threshold, kinds) = match asked.is_standard {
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

fn is_spoken(key: &str) -> bool {
    key.chars().all(|c| c.is_alphabetic() || c == '\'')
}
