//! Makes lattices, with the caches that spare most words from being proposed for and weighed.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::Ranker;
use super::shortlist::NO_CANDIDATES;
use super::stored::Shortlists;
use crate::error::Result;
use crate::grammar::walk::Walker;
use crate::host::Host;
use crate::kinds::{CLITIC, Kinds};
use crate::lattice::{Choice, Lattice};
use crate::lm::Reader;
use crate::propose::{Proposer, Question};
use crate::segment::{Token, loose_elisions};
use crate::texts::{ByText, Text, Texts};

/// With the limits of [`crate::engine::Worker`], this bounds the memory of a long run.
const SHARED_WORDS: usize = 14_000;
/// Bounds the memory that the candidates of a text of all new words take.
const WORDS_PROPOSED_AT_ONCE: usize = 500;
const WORDS_WEIGHED_AT_ONCE: usize = 128;

/// Taken off an elision that the language lists with its host, as `si il`. Such a word is right
/// before any other, so the trees learn to trust it.
const LISTED_ELISION_NATS: f64 = 3.0;
/// The same off writing `l' été` without its space. The words are the same, so no model can tell.
const LOOSE_ELISION_NATS: f64 = 4.0;

/// The record of a word's shortlist.
#[derive(Clone)]
enum Record {
    Empty,
    /// At this offset in the pack.
    Stored(u32),
    Own(Arc<[u8]>),
}

/// Stages 2 and 3, as all workers on one language share them.
pub(crate) struct Chooser {
    pub proposer: Proposer,
    pub ranker: Ranker,
    shortlists: Option<Shortlists>,
    /// So that no worker repeats another's walks.
    met: Mutex<FxHashMap<Box<str>, Record>>,
}

/// What one worker has worked out. No result depends on it.
#[derive(Default)]
pub(crate) struct Weighed {
    records: ByText<Record>,
    /// Where `changes` has those of a word in a setting.
    by_setting: FxHashMap<(Text, u16), Range<u32>>,
    changes: Vec<(Text, Kinds, f32)>,
}

impl Weighed {
    /// How many times it has weighed a word.
    pub fn count(&self) -> usize {
        self.by_setting.len()
    }

    /// Whether a word that has rivals is asked about in this setting for the first time.
    fn is_new(&mut self, question: &Question) -> bool {
        let count = self.count();
        if self.has_rivals(question) {
            self.by_setting.entry(question.number()).or_default();
        }
        self.count() > count
    }

    fn has_rivals(&self, question: &Question) -> bool {
        !matches!(self.records.get(question.key), None | Some(Record::Empty))
    }

    fn changes(&self, question: &Question) -> &[(Text, Kinds, f32)] {
        let known = self.has_rivals(question).then(|| self.by_setting.get(&question.number()));
        known.flatten().map_or(&[], |range| &self.changes[range.start as usize..range.end as usize])
    }
}

impl Chooser {
    /// `shortlists` must have been made with this proposer and ranker.
    pub fn new(proposer: Proposer, ranker: Ranker, shortlists: Option<Shortlists>) -> Self {
        Self { proposer, ranker, shortlists, met: Mutex::default() }
    }

    /// Makes `weighed` ready for [`Self::lattice`] on these questions.
    pub fn prepare<'a>(
        &self,
        questions: impl Iterator<Item = &'a Question> + Clone,
        (weighed, texts, reader, walker): (&mut Weighed, &mut Texts, &mut Reader, &mut Walker),
        host: &dyn Host,
    ) -> Result<()> {
        let mut unknown = Vec::new();
        for &Question { key, .. } in questions.clone() {
            weighed.records.slot(key).get_or_insert_with(|| {
                let known = self.known(&texts[key]);
                unknown.extend(known.is_none().then_some(key));
                known.unwrap_or(Record::Empty)
            });
        }
        for keys in unknown.chunks(WORDS_PROPOSED_AT_ONCE) {
            host.check_interrupt()?;
            let words = Vec::from_iter(keys.iter().map(|&key| &texts[key]));
            let candidates = self.proposer.propose(&words, walker, host)?;
            for (&key, record) in keys.iter().zip(self.ranker.shortlists(reader, &candidates)) {
                *weighed.records.slot(key) = Some(self.shared(&texts[key], record));
            }
        }
        let new = Vec::from_iter(questions.filter(|question| weighed.is_new(question)));
        new.chunks(WORDS_WEIGHED_AT_ONCE).for_each(|own| self.weigh(own, weighed, texts));
        Ok(())
    }

    /// The lattice of one stretch, with the changes that `questions` ask about.
    pub fn lattice(
        &self,
        tokens: &[Token<'_>],
        questions: &[Question],
        (weighed, texts, reader): (&Weighed, &Texts, &mut Reader),
    ) -> Lattice {
        let mut questions = questions.iter().peekable();
        let loose = loose_elisions(tokens, &self.ranker.describer.vocabulary.language);
        Lattice::new(tokens.len(), |position, choices| {
            let kept = tokens[position].piece.text;
            choices.push(Choice::keeping(kept, reader.units(kept, texts)));
            if loose.binary_search(&position).is_ok() {
                let keeping = choices[choices.len() - 1];
                choices.push(Choice { kinds: CLITIC, cost: -LOOSE_ELISION_NATS, ..keeping });
            }
            while let Some(question) = questions.next_if(|each| each.position == position) {
                let must_elide = question.setting.elision_is_due
                    && tokens[position].piece.elided_before.is_some();
                for &(text, kinds, cost) in weighed.changes(question) {
                    let is_due = must_elide && texts[text].ends_with('\'');
                    let cost = f64::from(cost) - f64::from(is_due) * LISTED_ELISION_NATS;
                    let keeping = Choice::keeping(text, reader.units(text, texts));
                    choices.push(Choice { kinds, span: question.span, cost, ..keeping });
                }
            }
        })
    }

    fn known(&self, key: &str) -> Option<Record> {
        match self.shortlists.as_ref().and_then(|stored| stored.offset(key)) {
            Some(0) => Some(Record::Empty),
            Some(offset) => Some(Record::Stored(offset)),
            // Never waits for the lock: after a fork, the thread that holds it may be gone.
            None => self.met.try_lock().ok()?.get(key).cloned(),
        }
    }

    fn shared(&self, key: &str, bytes: Vec<u8>) -> Record {
        let record = if bytes == NO_CANDIDATES { Record::Empty } else { Record::Own(bytes.into()) };
        if let Ok(mut met) = self.met.try_lock() {
            if met.len() > SHARED_WORDS {
                met.clear();
            }
            met.insert(key.into(), record.clone());
        }
        record
    }

    fn weigh(&self, questions: &[&Question], weighed: &mut Weighed, texts: &mut Texts) {
        let Weighed { records, by_setting, changes } = weighed;
        let keys = Vec::from_iter(questions.iter().map(|question| texts[question.key].to_owned()));
        let asked = Vec::from_iter(questions.iter().zip(&keys).map(|(question, key)| {
            let record = match (records.get(question.key), &self.shortlists) {
                (Some(Record::Own(bytes)), _) => bytes,
                (Some(&Record::Stored(offset)), Some(stored)) => stored.record(offset),
                _ => NO_CANDIDATES,
            };
            (&**key, record, question.setting)
        }));
        let (mut start, mut counts) = (changes.len() as u32, vec![0; questions.len()]);
        self.ranker.weigh(&asked, |number, text, kinds, cost| {
            changes.push((texts.number(text), kinds, cost as f32));
            counts[number] += 1;
        });
        for (question, count) in questions.iter().zip(counts).filter(|own| own.1 > 0) {
            by_setting.insert(question.number(), start..start + count);
            start += count;
        }
    }
}
