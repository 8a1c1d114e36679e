//! The last two stages: which of the search's changes are made, and as what edits.

use super::{Caches, Engine, Revision, Searched};
use crate::edit::Edit;
use crate::edit::case::{CaseRestorer, occurrences};
use crate::edit::writer::{Writer, in_shape};
use crate::judge::{self, Hearing};
use crate::kinds::{CASE, USER};
use crate::lattice::Choice;
use crate::pack::language::is_one_char;
use crate::texts::Text;
use crate::user::lists::claim_at;

/// An edit that is more likely wrong than right is not made.
const LEAST_CONFIDENCE: f64 = 0.5;

/// The judge's rows are scored while they are still in the processor's cache.
const ROWS_AT_ONCE: usize = 256;

/// An edit, the position of its first token, and the key that it writes.
type Placed = (usize, Text, Edit);

impl Engine {
    pub(super) fn edits_of(&self, searched: &Searched<'_>, caches: &mut Caches) -> Vec<Edit> {
        let mut edits = self.made(searched, caches);
        if let Some(restorer) = &self.case {
            self.restore_case(restorer, searched, &mut edits, caches);
        }
        edits.into_iter().map(|(_, _, edit)| edit).collect()
    }

    /// The changes that the judge and the options allow.
    pub(super) fn made(&self, searched: &Searched<'_>, caches: &mut Caches) -> Vec<Placed> {
        let writer = Writer::new(searched.text, searched.tokens, &self.vocabulary.language);
        let mut edits = Vec::new();
        for (change, confidence) in searched.changes.iter().zip(&searched.confidences) {
            let (position, choice) = (change.position, &change.choice);
            if let Some(confidence) = confidence.filter(|&own| own >= self.policy.min_confidence)
                && let Some(edit) = self.edit(searched, &writer, position, choice, caches)
            {
                let words = caches.texts.without_hyphen(choice.text);
                edits.push((position, words, Edit { confidence, ..edit }));
            }
        }
        edits
    }

    /// Appends the judge's rows for the changes.
    pub(super) fn add_rows(
        &self,
        searched: &Searched<'_>,
        caches: &mut Caches,
        rows: &mut Vec<f32>,
    ) {
        let Caches { texts, reader, precedents, .. } = caches;
        let Searched { tokens, settings, lattice, fits, changes, .. } = searched;
        let hearing = Hearing { tokens, settings, lattice, fits, changes, weights: self.weights };
        self.judge.add_rows(&hearing, (texts, reader, precedents), rows);
    }

    /// Finds the changes of each lattice, and returns what the judge makes of them all.
    pub(super) fn verdicts(&self, all: &mut [&mut Searched<'_>], caches: &mut Caches) -> Vec<f64> {
        let (mut rows, mut verdicts) =
            (Vec::with_capacity(2 * ROWS_AT_ONCE * judge::WIDTH), Vec::new());
        for searched in all {
            searched.changes =
                caches.search.changes(&mut caches.reader, &searched.lattice, self.weights);
            // At once, while the reader remembers the steps of the search.
            if !matches!(self.revision, Revision::Replaces(_)) {
                self.add_rows(searched, caches, &mut rows);
            }
            let whole = rows.len() - rows.len() % (ROWS_AT_ONCE * judge::WIDTH);
            if whole > 0 {
                verdicts.extend(self.judge.confidences(rows.drain(..whole).as_slice()));
            }
        }
        verdicts.extend(self.judge.confidences(&rows));
        verdicts
    }

    /// Finds the changes of each lattice, and their confidences.
    pub(super) fn decide(&self, mut all: Vec<&mut Searched<'_>>, caches: &mut Caches) {
        let mut verdicts = self.verdicts(&mut all, caches).into_iter();
        for Searched { tokens, changes, confidences, .. } in all {
            *confidences = Vec::from_iter(changes.iter().map(|change| {
                let key = tokens[change.position].piece.text;
                let (texts, text) =
                    (&caches.texts, caches.texts.without_hyphen(change.choice.text));
                let is_users = caches.rewrites.has(key, text)
                    || self.chooser.ranker.is_taught(&texts[key], &texts[text]);
                match verdicts.next() {
                    _ if change.choice.kinds == USER => Some(1.0),
                    // A change to the spacing alone costs its log-odds, whatever the models say.
                    Some(_) if text == key => Some(1.0 / (1.0 + change.choice.cost.exp())),
                    // The judge knows nothing of a user's rules and pairs, and would overrule them.
                    Some(own) if !is_users => Some(own).filter(|&own| own >= LEAST_CONFIDENCE),
                    _ => Some(change.posterior.min(1.0)),
                }
            }));
        }
    }

    /// None if the choice keeps its tokens, or the options bar it.
    pub(super) fn edit(
        &self,
        Searched { text, tokens, claims, .. }: &Searched<'_>,
        writer: &Writer<'_>,
        position: usize,
        &Choice { text: key, kinds, span, .. }: &Choice,
        caches: &Caches,
    ) -> Option<Edit> {
        let own = &tokens[position..position + span];
        let is_risky =
            || own.iter().any(|t| is_one_char(t.key())) || own.iter().all(|t| t.piece.standard);
        if kinds == 0 || kinds & self.policy.barred_kinds != 0 {
            return None;
        }
        let (start, end, replacement) = match claim_at(claims, position) {
            Some(claim) => writer.write_listed(position, span, claim.replacement?),
            None if self.policy.careful && is_risky() => return None,
            None => writer.write(position, span, &caches.texts[key]),
        };
        let source = &text[start..end];
        (replacement != source && !self.lists.rejects(source, &replacement)).then_some(Edit {
            start,
            end,
            replacement,
            kinds,
            confidence: 1.0,
        })
    }

    fn restore_case(
        &self,
        restorer: &CaseRestorer,
        Searched { text, tokens, claims, .. }: &Searched<'_>,
        edits: &mut Vec<Placed>,
        Caches { texts, verdicts, .. }: &mut Caches,
    ) {
        let changed = |at| Some(edits[edits.binary_search_by_key(&at, |each| each.0).ok()?].1);
        for (position, occurrence) in occurrences(tokens, changed, texts) {
            let decide = || restorer.verdict(occurrence, texts, &self.vocabulary.evidence);
            let (shape, probability) = *verdicts.entry(occurrence).or_insert_with(decide);
            let token = &tokens[position];
            if shape == token.piece.shape || claim_at(claims, position).is_some() {
                continue;
            }
            let at = edits.partition_point(|each| each.0 < position);
            let is_merged = edits[..at].last().is_some_and(|each| each.2.end > token.start);
            let own = edits.get(at).filter(|each| each.0 == position).map(|each| &each.2);
            let (end, written, kinds, confidence) = own
                .map_or((token.end(), token.text, 0, 1.0), |edit| {
                    (edit.end, &edit.replacement, edit.kinds, edit.confidence)
                });
            let (start, confidence) = (token.start, confidence * probability);
            let replacement = in_shape(written, shape, &self.vocabulary.language);
            let is_new = replacement != written && replacement != text[start..end];
            if is_new && !is_merged && confidence >= self.policy.min_confidence {
                let edit = Edit { start, end, replacement, kinds: kinds | CASE, confidence };
                edits.splice(
                    at..at + usize::from(own.is_some()),
                    [(position, occurrence.text, edit)],
                );
            }
        }
    }
}
