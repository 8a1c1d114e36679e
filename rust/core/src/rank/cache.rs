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
const SHARED_WORDS: usize = 28_000;
/// Bounds the memory that the candidates of a text of all new words take.
const WORDS_PROPOSED_AT_ONCE: usize = 500;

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
}

impl Chooser {
    /// `shortlists` must have been made with this proposer and ranker.
    pub fn new(proposer: Proposer, ranker: Ranker, shortlists: Option<Shortlists>) -> Self {
        Self { proposer, ranker, shortlists, met: Mutex::default() }
    }

    /// Makes `weighed` ready for [`Self::lattice`] on these keys.
    pub fn prepare(
        &self,
        keys: impl Iterator<Item = Text>,
        (weighed, texts, reader, walker): (&mut Weighed, &Texts, &mut Reader, &mut Walker),
        host: &dyn Host,
    ) -> Result<()> {
        let mut unknown = Vec::new();
        for key in keys {
            weighed.records.slot(key).get_or_insert_with(|| {
                let known = self.known(&texts[key]);
                unknown.extend(known.is_none().then_some(key));
                known.unwrap_or(Record::Empty)
            });
        }
        for keys in unknown.chunks(WORDS_PROPOSED_AT_ONCE) {
            host.check_interrupt()?;
            let words = Vec::from_iter(keys.iter().map(|&key| &texts[key]));
            for (&key, candidates) in keys.iter().zip(self.proposer.propose(&words, walker, host)?)
            {
                let record = self.ranker.shortlist(reader, &candidates);
                *weighed.records.slot(key) = Some(self.shared(&texts[key], record));
            }
        }
        Ok(())
    }

    /// The lattice of one stretch, with the changes that `questions` ask about.
    pub fn lattice(
        &self,
        tokens: &[Token<'_>],
        questions: &[Question],
        (weighed, texts, reader): (&mut Weighed, &mut Texts, &mut Reader),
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
                    && !tokens[position].piece.elided_before.is_empty();
                for &(text, kinds, cost) in self.weigh(question, weighed, texts) {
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

    fn weigh<'a>(
        &self,
        &Question { key, setting, .. }: &Question,
        Weighed { records, by_setting, changes }: &'a mut Weighed,
        texts: &mut Texts,
    ) -> &'a [(Text, Kinds, f32)] {
        let record = match (records.get(key), &self.shortlists) {
            (Some(Record::Own(bytes)), _) => bytes,
            (Some(&Record::Stored(offset)), Some(stored)) => stored.record(offset),
            _ => return &[],
        };
        let range = by_setting.entry((key, setting.number())).or_insert_with(|| {
            let (start, found) = (changes.len(), self.ranker.weigh(&texts[key], record, setting));
            changes.extend(found.iter().map(|own| (texts.number(&own.0), own.1, own.2 as f32)));
            start as u32..changes.len() as u32
        });
        &changes[range.start as usize..range.end as usize]
    }
}
