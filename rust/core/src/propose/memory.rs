//! Candidates from the training pairs: what each typed word was corrected to, and how often.

use super::source::{Asked, MEMORY, Proposal, Source};
use crate::grammar::byte_set::{self, ByteSet};
use crate::grammar::walk::Walker;
use crate::kinds::LEARNED;
use crate::pack::Vocabulary;
use crate::pack::table::Table;

pub(super) struct Memory {
    /// Its keys are `typed TAB standard`. The two are equal where the word was kept.
    pub replacements: Table,
    /// The pairs of words that the training pairs joined.
    pub merges: Table,
}

impl Source for Memory {
    fn might_merge(&self, first: &str, second: &str, _: &Vocabulary) -> bool {
        self.merges.after(first).is_some_and(|rest| rest.get(&[" ", second]).is_some())
    }

    fn may_follow(&self, first: &str, _: &Vocabulary) -> ByteSet {
        let rest = self.merges.after(first).and_then(|own| own.after(b" "));
        rest.map_or(0, |own| byte_set::of_all(own.next_bytes()))
    }

    fn propose(&self, asked: &Asked<'_>, _: &mut Walker, found: &mut Vec<Proposal>) {
        let seen = self.replacements.completions(format!("{}\t", asked.key).as_bytes());
        // One more than was seen, so that the cost falls as the evidence grows.
        let total = 1.0 + seen.iter().map(|&(_, count)| count as f32).sum::<f32>();
        for (text, count) in seen {
            if let Ok(text) = String::from_utf8(text) {
                found.push(Proposal {
                    text,
                    kinds: LEARNED,
                    column: MEMORY,
                    cost: (total / count as f32).ln(),
                });
            }
        }
    }
}
