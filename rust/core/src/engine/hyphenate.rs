//! Puts into a lattice the hyphens that its best path lacks.
//!
//! A choice that ends in a hyphen takes the space after it along, as an elided word does.

use super::{Caches, Engine, Searched};
use crate::hyphens::{Hyphens, SIDE};
use crate::kinds::MERGE;
use crate::lattice::{Choice, Lattice};
use crate::segment::settings::{is_shouting, is_tidy};
use crate::segment::{STOP, Shape};
use crate::user::lists::claim_at;

/// Most writers type most of their hyphens, so a space is some evidence against one; and more in a
/// tidy line.
const TYPED_SPACE_NATS: [f64; 2] = [2.0, 3.5];

/// A choice on the best path, and its column.
type Step = (usize, Choice);

impl Engine {
    /// Whether it has put any in.
    pub(super) fn hyphenate(
        &self,
        model: &Hyphens,
        searched: &mut Searched<'_>,
        caches: &mut Caches,
    ) -> bool {
        let path = best_path(searched);
        let mut wanted = Vec::from_iter((1..path.len()).filter_map(|joint| {
            let log_odds = self.weigh_joint(model, searched, path.split_at(joint), caches)?;
            (log_odds > 0.0).then_some((path[joint - 1], path[joint].0, log_odds))
        }));
        if wanted.is_empty() {
            return false;
        }
        let made = Vec::from_iter(self.made(searched, caches).into_iter().map(|each| each.0));
        let is_refused = |at: usize| {
            !made.contains(&at) && searched.changes.iter().any(|change| change.position == at)
        };
        wanted.retain(|&((left, _), right, _)| !is_refused(left) && !is_refused(right));

        let mut wanted = wanted.into_iter().peekable();
        searched.lattice = Lattice::new(searched.tokens.len(), |position, choices| {
            let start = choices.len();
            choices.extend(searched.lattice.column(position));
            let Some(((_, best), _, log_odds)) = wanted.next_if(|each| each.0.0 == position) else {
                return;
            };
            let text = caches.texts.number(&format!("{}-", &caches.texts[best.text]));
            let is_best = |own: &&mut Choice| (own.text, own.span) == (best.text, best.span);
            match choices[start + 1..].iter_mut().find(is_best) {
                Some(change) => change.text = text,
                None => choices
                    .insert(start + 1, Choice { text, kinds: MERGE, cost: -log_odds, ..best }),
            }
        });
        true
    }

    /// The log-odds that a hyphen was meant between two parts of a path. None if it cannot be.
    fn weigh_joint(
        &self,
        model: &Hyphens,
        Searched { text, tokens, claims, .. }: &Searched<'_>,
        (before, after): (&[Step], &[Step]),
        Caches { texts, reader, joints, .. }: &mut Caches,
    ) -> Option<f64> {
        let (&(left, of_left), &(right, of_right)) = before.last().zip(after.first())?;
        let (first, second) = (&tokens[right - 1], &tokens[right]);
        let may_join = model.may_join(
            &self.vocabulary,
            (of_left.text, of_right.text),
            (joints, texts, reader),
        ) && first.editable
            && second.editable
            && &text[first.end()..second.start] == " "
            && (second.piece.shape == Shape::Lower || is_shouting(tokens))
            && [left, right].iter().all(|&at| claim_at(claims, at).is_none());
        may_join.then(|| {
            let words = |step: &Step| self.vocabulary.language.split(&texts[step.1.text]);
            let before =
                before.iter().rev().flat_map(|step| Vec::from_iter(words(step)).into_iter().rev());
            let [before, after] = [side(before), side(after.iter().flat_map(words))];
            let around =
                std::array::from_fn(
                    |n| if n < SIDE { before[SIDE - 1 - n] } else { after[n - SIDE] },
                );
            model.log_odds(around, reader) - TYPED_SPACE_NATS[usize::from(is_tidy(tokens))]
        })
    }
}

/// The nearest words of the same sentence, and then stops.
fn side<'a>(words: impl Iterator<Item = &'a str>) -> [&'a str; SIDE] {
    let mut words = words.take_while(|&word| word != STOP);
    std::array::from_fn(|_| words.next().unwrap_or(STOP))
}

fn best_path(Searched { lattice, changes, .. }: &Searched<'_>) -> Vec<Step> {
    let (mut path, mut changes) =
        (Vec::with_capacity(lattice.token_count()), changes.iter().peekable());
    let mut position = 0;
    while position < lattice.token_count() {
        let change = changes.next_if(|change| change.position == position);
        let choice = change.map_or(lattice.column(position)[0], |change| change.choice);
        path.push((position, choice));
        position += choice.span.max(1);
    }
    path
}
