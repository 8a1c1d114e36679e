//! Candidates from the training pairs: what each typed word was corrected to, and how often.

use super::source::{MEMORY, Proposal};
use crate::kinds::LEARNED;
use crate::table::Table;

/// The keys of `counts` are `typed TAB standard`. The two are equal where the word was kept.
pub(super) fn propose(counts: &Table, key: &str, found: &mut Vec<Proposal>) {
    let seen = counts.completions(format!("{key}\t").as_bytes());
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
