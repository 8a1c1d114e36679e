//! Candidates that only take a space away or put one in.
//!
//! `aujourd hui` becomes `aujourd'hui`, `que il` becomes `qu'il`, and `15jours` becomes `15 jours`.

use super::source::{Asked, MERGE, Proposal, STACKED, Source};
use crate::grammar::walk::Walker;
use crate::kinds;
use crate::pack::Vocabulary;

const JOINTS: [&str; 3] = ["", "'", "-"];
const ELISION_COST: f32 = 2.0;
const MOST_DIGITS: usize = 4;
const SHORTEST_COUNTED_WORD: usize = 3;
const PARTING_COST: f32 = 3.0;

pub(super) struct Spacing;

impl Source for Spacing {
    fn might_merge(&self, first: &str, second: &str, vocabulary: &Vocabulary) -> bool {
        let rest = vocabulary.lexicon.after(first);
        rest.is_some_and(|rest| JOINTS.iter().any(|joint| rest.contains(&[joint, second])))
    }

    fn propose(&self, asked: &Asked<'_>, _: &mut Walker, found: &mut Vec<Proposal>) {
        let (key, lexicon) = (asked.key, &asked.vocabulary.lexicon);
        if key.contains(' ') {
            let joined = JOINTS.map(|joint| key.replace(' ', joint));
            for text in joined.into_iter().filter(|text| lexicon.contains(text)) {
                found.push(Proposal { text, kinds: kinds::MERGE, column: MERGE, cost: 0.0 });
            }
        }
        if let Some(text) = asked.vocabulary.language.elided(key).map(String::from) {
            found.push(Proposal {
                text,
                kinds: kinds::CLITIC,
                column: STACKED,
                cost: ELISION_COST,
            });
        }
        // Units stay glued to their number, and never come here.
        let word = key.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = &key[..key.len() - word.len()];
        if (1..=MOST_DIGITS).contains(&number.len())
            && word.chars().count() >= SHORTEST_COUNTED_WORD
            && word.chars().all(char::is_alphabetic)
            && lexicon.contains(word)
        {
            let text = format!("{number} {word}");
            found.push(Proposal { text, kinds: kinds::SPLIT, column: STACKED, cost: PARTING_COST });
        }
    }
}
