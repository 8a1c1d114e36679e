//! The stages laid open: for users who inspect a lattice, and for training.

use std::ops::Range;

use super::revise::plain;
use super::{Caches, Engine, Worker};
use crate::context::{ContextScorer, Reading};
use crate::edit::writer::Writer;
use crate::error::Result;
use crate::host::{Host, PlainChoice};
use crate::judge;
use crate::kinds::Kinds;
use crate::lattice::{CONTEXT, Costs};
use crate::lm::Units;
use crate::propose::Candidate;
use crate::segment::Token;
use crate::segment::settings::{Setting, settings_of};

/// A choice, and the end and replacement of its edit, unless it would leave the text as it is.
pub type Shown = (PlainChoice, Option<(usize, String)>);
/// A change's position, span, text and kinds, and the judge's row for it.
pub type Judged = (usize, usize, String, Kinds, Vec<f32>);
/// Some tokens, and the texts that could stand in their place.
pub type Gap<'a> = (Range<usize>, Vec<&'a str>);

impl Engine {
    /// Calls `show` with the offset, tokens and columns of each window of a message.
    pub fn show(
        &self,
        message: &str,
        worker: &mut Worker,
        host: &dyn Host,
        mut show: impl FnMut(usize, &[Token<'_>], Vec<Vec<Shown>>),
    ) -> Result<()> {
        self.search(&[message], worker, host, &mut |searched, caches| {
            let writer = Writer::new(searched.text, searched.tokens, &self.vocabulary.language);
            let judged = searched.changes.iter().zip(&searched.confidences);
            let refused = judged.filter(|(_, confidence)| confidence.is_none());
            let refused = Vec::from_iter(refused.map(|(own, _)| (own.position, own.choice.text)));
            let columns = (0..searched.tokens.len()).map(|at| {
                Vec::from_iter(searched.lattice.column(at).iter().map(|choice| {
                    let edit = self.edit(searched, &writer, at, choice, caches);
                    let edit = edit.filter(|_| !refused.contains(&(at, choice.text)));
                    (plain(choice, &caches.texts), edit.map(|edit| (edit.end, edit.replacement)))
                }))
            });
            show(searched.place.1, searched.tokens, columns.collect());
        })
    }

    /// What the judge is shown of each message's first window.
    pub fn judged(
        &self,
        messages: &[&str],
        worker: &mut Worker,
        host: &dyn Host,
    ) -> Result<Vec<Vec<Judged>>> {
        let mut found = Vec::new();
        self.search(messages, worker, host, &mut |searched, caches| {
            let mut rows = Vec::new();
            self.add_rows(searched, caches, &mut rows);
            let each = searched.changes.iter().zip(rows.chunks(judge::WIDTH).map(Vec::from)).map(
                |(change, row)| {
                    let choice = change.choice;
                    (
                        change.position,
                        choice.span,
                        caches.texts[choice.text].to_owned(),
                        choice.kinds,
                        row,
                    )
                },
            );
            found.extend((searched.place.1 == 0).then(|| each.collect()));
        })?;
        Ok(found)
    }

    /// The position, key and setting of each word or pair that the ranker is asked about.
    pub fn questions(&self, message: &str, worker: &mut Worker) -> Vec<(usize, String, Setting)> {
        let Worker { chunks, caches: Caches { texts, pairs, .. } } = worker;
        let tokens = self.segmenter.tokens(&[message], chunks, texts).remove(0);
        let asked = self
            .chooser
            .proposer
            .questions(message, &tokens, &settings_of(&tokens), pairs, texts)
            .into_iter();
        asked.map(|each| (each.position, texts[each.key].to_owned(), each.setting)).collect()
    }

    /// Each key's candidates, itself first, before any is dropped.
    pub fn candidates(
        &self,
        keys: &[&str],
        worker: &mut Worker,
        host: &dyn Host,
    ) -> Result<Vec<Vec<Candidate>>> {
        self.chooser.proposer.propose(keys, &mut worker.caches.walker, host)
    }

    /// The ranker's rows for one key's candidates, end to end, without their setting.
    pub fn described(&self, candidates: &[Candidate], worker: &mut Worker) -> Vec<f32> {
        let mut rows = Vec::new();
        self.chooser.ranker.describer.add_rows(&mut worker.caches.reader, candidates, &mut rows);
        rows
    }

    /// For each key's candidates, the record of those that stand a chance.
    pub fn shortlists(&self, keys: &[Vec<Candidate>], worker: &mut Worker) -> Vec<Vec<u8>> {
        self.chooser.ranker.shortlists(&mut worker.caches.reader, keys)
    }

    /// Whether `text` may take the place of `key`, whoever proposes it.
    pub fn may_write(&self, key: &str, text: &str) -> bool {
        self.chooser.proposer.vetter.may_write(key, text)
    }

    /// The models' costs of each text of each gap. Around it, the n-gram models read each token as
    /// in `right`, and the context scorer as in `guessed`.
    pub fn costs_in(
        &self,
        right: &[&str],
        guessed: &[&str],
        gaps: &[Gap<'_>],
        worker: &mut Worker,
    ) -> Vec<Costs> {
        if worker.is_full() {
            self.renew(worker);
        }
        let Caches { texts, reader, vectors, .. } = &mut worker.caches;
        let [path, mut words] = [right, guessed].map(|own| {
            Vec::from_iter(own.iter().map(|text| reader.units(texts.number(text), texts)))
        });
        words.last_mut().into_iter().for_each(|end| *end = Units::default());
        let reading = Reading { words, gaps: gaps.iter().map(|gap| gap.0.clone()).collect() };
        let queries =
            self.context.as_ref().map(|own| (own, own.queries(&[reading], vectors, reader)));
        let mut found = Vec::new();
        for (number, (tokens, options)) in gaps.iter().enumerate() {
            reader.trim();
            let state = reader.state_after(&path[..tokens.start]);
            for option in options {
                let text = texts.number(option);
                let units = reader.units(text, texts);
                let mut costs = reader.costs_before(state, &[units], &path[tokens.end..]);
                if let Some((context, queries)) = &queries {
                    let query = &queries[number * ContextScorer::QUERY..][..ContextScorer::QUERY];
                    costs[CONTEXT] = -context.fit(query, reader.each(units), vectors, reader);
                }
                found.push(costs);
            }
        }
        found
    }
}
