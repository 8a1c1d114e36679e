//! Candidates that only take a space away or put one in.
//!
//! `aujourd hui` becomes `aujourd'hui`, `que il` becomes `qu'il`, and `15jours` becomes `15 jours`.

use super::source::{Asked, MERGE, Proposal, STACKED, Source};
use crate::grammar::byte_set::{self, ByteSet};
use crate::grammar::walk::Walker;
use crate::kinds;
use crate::pack::Vocabulary;

const JOINTS: [&str; 3] = ["", "'", "-"];
const ELISION_COST: f32 = 2.0;
const PARTING_COST: f32 = 3.0;

pub(super) struct Spacing;

impl Source for Spacing {
    fn might_merge(&self, first: &str, second: &str, vocabulary: &Vocabulary) -> bool {
        let rest = vocabulary.lexicon.after(first);
        rest.is_some_and(|rest| JOINTS.iter().any(|joint| rest.get(&[joint, second]).is_some()))
    }

    fn may_follow(&self, first: &str, vocabulary: &Vocabulary) -> ByteSet {
        let Some(rest) = vocabulary.lexicon.after(first) else { return 0 };
        let joined = JOINTS.iter().filter_map(|joint| rest.after(joint.as_bytes()));
        joined.fold(0, |set, own| set | byte_set::of_all(own.next_bytes()))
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
        if let Some(text) = asked.vocabulary.number_parted(key) {
            found.push(Proposal { text, kinds: kinds::SPLIT, column: STACKED, cost: PARTING_COST });
        }
    }
}
