//! Hands the lattices to another engine, and takes them back.

use std::ops::Range;

use super::{Caches, Engine, Revision, Searched};
use crate::error::{Result, invalid};
use crate::host::{Draft, Host, PlainChoice};
use crate::lattice::{Choice, Lattice};
use crate::segment::{Shape, Token};
use crate::texts::Texts;

/// Outside these confidences, a second opinion seldom changes the result.
const UNSURE: Range<f64> = 0.1..0.85;
const UNSURE_IF_CAREFUL: Range<f64> = 0.3..UNSURE.end;

pub(super) fn plain(choice: &Choice, texts: &Texts) -> PlainChoice {
    (texts[choice.text].to_owned(), choice.kinds, choice.cost, choice.span, choice.context_cost)
}

impl Engine {
    pub(super) fn revise(
        &self,
        all: &mut [Searched<'_>],
        caches: &mut Caches,
        host: &dyn Host,
    ) -> Result<()> {
        let amends = self.revision == Revision::Amends;
        let confidences =
            if amends { self.verdicts(&mut Vec::from_iter(&mut *all), caches) } else { Vec::new() };
        let (mut shown, mut drafts, mut confidences) = (Vec::new(), Vec::new(), &confidences[..]);
        for (number, searched @ Searched { text, tokens, lattice, changes, .. }) in
            all.iter().enumerate()
        {
            let doubted =
                doubted(searched, confidences.split_off(..changes.len()).unwrap_or_default());
            if !(amends && doubted.is_empty()) {
                let column =
                    |at| lattice.column(at).iter().map(|c| plain(c, &caches.texts)).collect();
                let columns = (0..tokens.len()).map(column).collect();
                drafts.push(Draft { text, tokens, columns, doubted });
                shown.push(number);
            }
        }
        let revised = host.revise(drafts)?;
        let is_whole = |(columns, tokens): (&Vec<Vec<PlainChoice>>, &[Token<'_>])| {
            let fits = |(at, column): (usize, &Vec<PlainChoice>)| {
                column.first().is_some_and(|kept| (kept.1, kept.3) == (0, 1))
                    && column[1..].iter().all(|change| (1..tokens.len() - at).contains(&change.3))
            };
            columns.len() == tokens.len() && columns.iter().enumerate().all(fits)
        };
        let own_tokens = shown.iter().map(|&number| all[number].tokens);
        if revised.len() != shown.len() || !revised.iter().zip(own_tokens).all(is_whole) {
            return invalid("expected a column for each token, whose first choice keeps it");
        }
        let Caches { texts, reader, .. } = caches;
        for (number, columns) in shown.into_iter().zip(revised) {
            all[number].lattice = Lattice::new(columns.len(), |position, choices| {
                for &(ref text, kinds, cost, span, context_cost) in &columns[position] {
                    let text = texts.number(text);
                    let units = reader.units(text, texts);
                    choices.push(Choice { text, units, kinds, span, cost, context_cost });
                }
            });
        }
        Ok(())
    }
}

/// The changes that the judge is unsure of. Where a message has a sure mistake, also the unknown
/// words that the search keeps.
fn doubted(Searched { tokens, changes, .. }: &Searched<'_>, confidences: &[f64]) -> Vec<usize> {
    // The model has seen little of correct text that looks wrong, and would mend it.
    let is_careless = confidences.iter().any(|&own| own >= UNSURE.end);
    let unsure = if is_careless { UNSURE } else { UNSURE_IF_CAREFUL };
    let mut doubts = Vec::from_iter(tokens.iter().map(|Token { piece, editable, .. }| {
        let is_unknown = piece.shape == Shape::Lower && !(piece.standard || piece.foreign);
        is_careless && *editable && is_unknown
    }));
    for (change, confidence) in changes.iter().zip(confidences) {
        doubts[change.position] = unsure.contains(confidence);
    }
    (0..tokens.len()).filter(|&at| doubts[at]).collect()
}
