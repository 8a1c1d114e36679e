//! Candidates that only take a space away or put one in.
//!
//! `aujourd hui` becomes `aujourd'hui`, and `15jours` becomes `15 jours`.

use super::source::{MERGE, Proposal, STACKED};
use crate::kinds;
use crate::table::Table;

const MOST_DIGITS: usize = 4;
const SHORTEST_COUNTED_WORD: usize = 3;
const PARTING_COST: f32 = 3.0;

/// `remembered` has the pairs of words that the training pairs joined.
pub(super) fn might_merge(lexicon: &Table, remembered: &Table, first: &str, second: &str) -> bool {
    lexicon
        .after(first)
        .is_some_and(|rest| rest.contains(&[second]) || rest.contains(&["'", second]))
        || remembered.after(first).is_some_and(|rest| rest.contains(&[" ", second]))
}

pub(super) fn propose(lexicon: &Table, key: &str, found: &mut Vec<Proposal>) {
    if key.contains(' ') {
        let joined = ["", "'"].map(|joint| key.replace(' ', joint));
        for text in joined.into_iter().filter(|text| lexicon.contains(text)) {
            found.push(Proposal { text, kinds: kinds::MERGE, column: MERGE, cost: 0.0 });
        }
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
