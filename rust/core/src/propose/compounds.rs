//! Compounds that the lexicon lacks, in the languages that write them as one word.
//!
//! `bestel site` becomes `bestelsite`, and `pizzabezorgre` becomes `pizzabezorger`.

use std::sync::Arc;

use super::grammar::FOR_ONE_SLIP;
use super::source::{Asked, MERGE, Proposal, STACKED, Source};
use crate::grammar::byte_set::ByteSet;
use crate::grammar::transducer::Transducer;
use crate::grammar::walk::Walker;
use crate::kinds;
use crate::pack::Vocabulary;
use crate::pack::compounds::cuts;
use crate::pack::evidence::Evidence;

/// Tells the trees such a merge from one that the lexicon vouches for.
const UNLISTED_COST: f32 = 3.0;
const SHORTEST_WITH_SLIP_BYTES: usize = 9;
/// The part that is typed right must be a usual one: see [`Evidence::compound_uses`].
const LEAST_USES: u8 = 3;

/// With the rule for one slip.
pub(super) struct Compounds(pub Arc<Transducer>);

impl Source for Compounds {
    fn might_merge(&self, first: &str, second: &str, vocabulary: &Vocabulary) -> bool {
        vocabulary.may_compound(first, second)
    }

    fn may_follow(&self, first: &str, vocabulary: &Vocabulary) -> ByteSet {
        if vocabulary.may_start_compound(first) { ByteSet::MAX } else { 0 }
    }

    fn propose(
        &self,
        &Asked { key, is_standard, vocabulary }: &Asked<'_>,
        walker: &mut Walker,
        found: &mut Vec<Proposal>,
    ) {
        if let Some((first, last)) = key.split_once(' ') {
            if vocabulary.may_compound(first, last) {
                let text = [first, last].concat();
                found.push(Proposal {
                    text,
                    kinds: kinds::MERGE,
                    column: MERGE,
                    cost: UNLISTED_COST,
                });
            }
            return;
        }
        if is_standard
            || key.len() < SHORTEST_WITH_SLIP_BYTES
            || vocabulary.head_of_compound(key).is_some()
        {
            return;
        }
        let known = |part| Evidence::of_word(&vocabulary.evidence, part);
        let right_first =
            vocabulary.cuts_after(key, |first| first.uses_as_first() >= LEAST_USES).next_back();
        let right_last = cuts(key).find(|(_, last)| known(last).uses_as_last() >= LEAST_USES);
        for (cut, mends_last) in [(right_first, true), (right_last, false)] {
            let Some((first, last)) = cut else { continue };
            let wrong = if mends_last { last } else { first };
            for slip in walker.walk(wrong, &self.0, Some(&vocabulary.lexicon), FOR_ONE_SLIP) {
                let (first, last) =
                    if mends_last { (first, &*slip.text) } else { (&*slip.text, last) };
                if vocabulary.may_compound(first, last) {
                    let (text, cost) = ([first, last].concat(), slip.grammar_cost + UNLISTED_COST);
                    found.push(Proposal { text, kinds: kinds::TYPO, column: STACKED, cost });
                }
            }
        }
    }
}
