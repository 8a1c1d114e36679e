//! Hands the lattices to another engine, and takes them back.

use super::{Caches, Engine};
use crate::error::{Result, invalid};
use crate::host::{Draft, Host, PlainChoice};
use crate::lattice::{Choice, Lattice};
use crate::segment::Token;
use crate::texts::Texts;

pub(super) fn plain(choice: &Choice, texts: &Texts) -> PlainChoice {
    (texts[choice.text].to_owned(), choice.kinds, choice.cost, choice.span, choice.context_cost)
}

impl Engine {
    pub(super) fn revised(
        &self,
        messages: &[&str],
        tokenized: &[Vec<Token<'_>>],
        lattices: &[Lattice],
        Caches { texts, reader, search, .. }: &mut Caches,
        host: &dyn Host,
    ) -> Result<Vec<Lattice>> {
        let drafts =
            messages.iter().zip(tokenized).zip(lattices).map(|((text, tokens), lattice)| {
                let column =
                    |at| lattice.column(at).iter().map(|choice| plain(choice, texts)).collect();
                let changes = search.changes(reader, lattice, self.weights).into_iter();
                let changes = changes.map(|change| (change.position, change.posterior)).collect();
                Draft { text, tokens, columns: (0..tokens.len()).map(column).collect(), changes }
            });
        let revised = host.revise(drafts.collect())?;
        let is_whole = |(columns, tokens): (&Vec<Vec<PlainChoice>>, &Vec<Token<'_>>)| {
            let fits = |(at, column): (usize, &Vec<PlainChoice>)| {
                column.first().is_some_and(|kept| (kept.1, kept.3) == (0, 1))
                    && column[1..].iter().all(|change| (1..tokens.len() - at).contains(&change.3))
            };
            columns.len() == tokens.len() && columns.iter().enumerate().all(fits)
        };
        if revised.len() != tokenized.len() || !revised.iter().zip(tokenized).all(is_whole) {
            return invalid("expected a column for each token, whose first choice keeps it");
        }
        let lattices = revised.iter().map(|columns| {
            Lattice::new(columns.len(), |position, choices| {
                for &(ref text, kinds, cost, span, context_cost) in &columns[position] {
                    let text = texts.number(text);
                    let units = reader.units(text, texts);
                    choices.push(Choice { text, units, kinds, span, cost, context_cost });
                }
            })
        });
        Ok(lattices.collect())
    }
}
