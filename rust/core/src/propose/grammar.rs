//! Candidates from a FAR: each rule is walked against the lexicon.
//!
//! `bcp` becomes `beaucoup` by a table, and `kzouuu` becomes `ik zou` by the stacked rule.

use super::source::{Asked, OPEN, Proposal, STACKED, Source, TABLE};
use crate::grammar::walk::{Limits, Rewrite, Walker};
use crate::grammar::{OPEN_RULE, Rule, SLIP_RULE, STACKED_RULE};
use crate::kinds;
use crate::pack::table::Table;

/// Nearly every shorter string is one slip away from several words.
const SHORTEST_WITH_SLIP: usize = 3;
/// As in the grammar's own rule for three letters or more.
const FLOOD_COST: f32 = 1.5;
/// A lexicon's values are eighths of a nat, and count for less than the grammar's costs.
const LEXICON_WEIGHT: f32 = 0.7 / 8.0;

const fn limits(rewrites: usize, grammar_cost: f32, beam: f32, paths: usize) -> Limits {
    let (finish_beam, word_starts, lexicon_weight) = (beam, 2, LEXICON_WEIGHT);
    Limits {
        rewrites,
        grammar_cost,
        beam,
        finish_beam,
        word_starts,
        paths,
        lexicon_weight,
        ..Limits::NONE
    }
}
const FOR_TABLES: Limits = Limits { word_starts: 16, ..limits(16, 100.0, 100.0, 500) };
const FOR_STANDARD_WORDS: Limits = limits(10, 6.9, 8.5, 16);
/// Tighter limits begin to lose corrections before they save a tenth of the time.
const FOR_OTHER_WORDS: Limits =
    Limits { finish_beam: 6.0, hyphen_cost: 2.0, ..limits(8, 14.0, 7.5, 14) };
/// A slip at the first letter has a path for each letter of the alphabet, and the right one may be rare.
pub(super) const FOR_ONE_SLIP: Limits = limits(4, 10.0, 16.0, 60);
const WITHOUT_LEXICON: Limits = limits(6, 5.0, 5.0, 60);

/// The column that a rule fills, and how far it is walked. None if it is not tried on this word.
pub fn limits_of(rule_name: &str, key: &str, is_standard: bool) -> Option<(usize, Limits)> {
    Some(match rule_name {
        STACKED_RULE if is_standard => (STACKED, FOR_STANDARD_WORDS),
        STACKED_RULE => (STACKED, FOR_OTHER_WORDS),
        SLIP_RULE if is_standard || key.chars().count() < SHORTEST_WITH_SLIP => return None,
        SLIP_RULE => (STACKED, FOR_ONE_SLIP),
        OPEN_RULE => (OPEN, WITHOUT_LEXICON),
        _ => (TABLE, FOR_TABLES),
    })
}

impl Source for Rule {
    fn propose(&self, asked: &Asked<'_>, walker: &mut Walker, found: &mut Vec<Proposal>) {
        let ((name, rule), key, lexicon) = (self, asked.key, &asked.vocabulary.lexicon);
        let Some((column, limits)) =
            limits_of(name, key, asked.is_standard).filter(|_| !key.contains(' '))
        else {
            return;
        };
        let mut rewrites = walker.walk(key, rule, Some(lexicon).filter(|_| column != OPEN), limits);
        // The stacked rule reaches `bcpppp` too, but seldom within its limits.
        if let Some(bare) = without_final_flood(key).filter(|_| column == TABLE) {
            rewrites.extend(walker.walk(bare, rule, Some(lexicon), limits).into_iter().map(
                |own| Rewrite {
                    grammar_cost: own.grammar_cost + FLOOD_COST,
                    marks: own.marks | kinds::FLOODING,
                    ..own
                },
            ));
        }
        for rewrite in rewrites {
            let mut text = rewrite.text;
            let from_a_table = rewrite.marks & (kinds::ABBREVIATION | kinds::DIALECT) != 0;
            if column == STACKED && !from_a_table && text.contains('-') {
                text = without_unlisted_hyphens(&text, lexicon);
            }
            let kinds = (rewrite.marks | kinds::named(name)) & kinds::BY_RULE;
            found.push(Proposal { text, kinds, column, cost: rewrite.grammar_cost });
        }
    }
}

fn without_final_flood(key: &str) -> Option<&str> {
    let last = key.chars().next_back()?;
    let end = key.trim_end_matches(last).len() + last.len_utf8();
    (key.len() - end >= 2 * last.len_utf8()).then(|| &key[..end])
}

/// The walk lets a hyphen join any two words, which only a table can vouch for.
fn without_unlisted_hyphens(text: &str, lexicon: &Table) -> String {
    let parted =
        |word: &str| if lexicon.contains(word) { word.to_owned() } else { word.replace('-', " ") };
    text.split(' ').map(parted).collect::<Vec<_>>().join(" ")
}
