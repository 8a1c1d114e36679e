//! Makes lattices, with the caches that spare most words from being proposed for and weighed.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::shortlists::Shortlists;
use super::{Described, Ranker};
use crate::error::Result;
use crate::grammar::walk::Walker;
use crate::host::Host;
use crate::lattice::{Choice, Lattice};
use crate::lm::Reader;
use crate::propose::{Proposer, Question};
use crate::segment::Token;
use crate::segment::settings::Setting;
use crate::texts::{ByText, Text, Texts};

/// With the limits of [`crate::engine::Worker`], this keeps one language under 180 MB.
const SHARED_WORDS: usize = 28_000;
/// Bounds the memory that the candidates of a text of all new words take.
const WORDS_PROPOSED_AT_ONCE: usize = 500;

/// Taken off an elision that the language lists with its host, as `si il`. Such a word is right
/// before any other, so the trees learn to trust it.
const LISTED_ELISION_NATS: f64 = 3.0;

/// A word's shortlist, itself first. Empty if nothing may replace it.
type Shortlisted = Arc<[Described]>;

/// Stages 2 and 3, as all workers on one language share them.
pub(crate) struct Chooser {
    pub proposer: Proposer,
    pub ranker: Ranker,
    shortlists: Option<Shortlists>,
    /// So that no worker repeats another's walks.
    met: Mutex<FxHashMap<Box<str>, Shortlisted>>,
}

struct Entry {
    shortlisted: Shortlisted,
    /// Where [`Weighed::choices`] has its changes in each setting that it was met in.
    by_setting: Vec<(Setting, Range<u32>)>,
}

/// What one worker has worked out. No result depends on it.
#[derive(Default)]
pub(crate) struct Weighed {
    entries: ByText<Entry>,
    choices: Vec<Choice>,
}

impl Weighed {
    pub fn choice_count(&self) -> usize {
        self.choices.len()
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
        let (nothing, mut unknown) = (Shortlisted::default(), Vec::new());
        for key in keys {
            weighed.entries.slot(key).get_or_insert_with(|| {
                let known = self.known(&texts[key], reader);
                unknown.extend(known.is_none().then_some(key));
                Entry {
                    shortlisted: known.unwrap_or_else(|| nothing.clone()),
                    by_setting: Vec::new(),
                }
            });
        }
        for keys in unknown.chunks(WORDS_PROPOSED_AT_ONCE) {
            host.check_interrupt()?;
            let words = Vec::from_iter(keys.iter().map(|&key| &texts[key]));
            for (&key, candidates) in keys.iter().zip(self.proposer.propose(&words, walker, host)?)
            {
                let shortlisted =
                    self.shared(&texts[key], self.ranker.shortlist(reader, candidates).1);
                *weighed.entries.slot(key) = Some(Entry { shortlisted, by_setting: Vec::new() });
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
        Lattice::new(tokens.len(), |position, choices| {
            let kept = tokens[position].piece.text;
            choices.push(Choice::keeping(kept, reader.units(kept, texts)));
            while let Some(question) = questions.next_if(|each| each.position == position) {
                let range = self.weigh(question, weighed, texts, reader);
                let own = &weighed.choices[range.start as usize..range.end as usize];
                let must_elide = question.setting.elision_is_due
                    && !tokens[position].piece.elided_before.is_empty();
                choices.extend(own.iter().map(|&choice| {
                    let is_due = must_elide && texts[choice.text].ends_with('\'');
                    Choice { cost: choice.cost - f64::from(is_due) * LISTED_ELISION_NATS, ..choice }
                }));
            }
        })
    }

    fn known(&self, key: &str, reader: &mut Reader) -> Option<Shortlisted> {
        // Never waits for the lock: after a fork, the thread that holds it may be gone.
        self.met.try_lock().ok().and_then(|met| met.get(key).cloned()).or_else(|| {
            let shortlist = self.shortlists.as_ref()?.get(key)?;
            Some(self.shared(key, self.ranker.described(reader, &shortlist)))
        })
    }

    fn shared(&self, key: &str, described: Vec<Described>) -> Shortlisted {
        let shortlisted = Shortlisted::from(described);
        if let Ok(mut met) = self.met.try_lock() {
            if met.len() > SHARED_WORDS {
                met.clear();
            }
            met.insert(key.into(), Arc::clone(&shortlisted));
        }
        shortlisted
    }

    fn weigh(
        &self,
        &Question { key, span, setting, .. }: &Question,
        Weighed { entries, choices }: &mut Weighed,
        texts: &mut Texts,
        reader: &mut Reader,
    ) -> Range<u32> {
        let Some(entry) = entries.slot(key).as_mut().filter(|each| !each.shortlisted.is_empty())
        else {
            return 0..0;
        };
        if let Some((_, range)) = entry.by_setting.iter().find(|(each, _)| *each == setting) {
            return range.clone();
        }
        let start = choices.len() as u32;
        for (described, cost) in self.ranker.weigh(&entry.shortlisted, setting) {
            let text = texts.number(&described.text);
            let keeping = Choice::keeping(text, reader.units(text, texts));
            choices.push(Choice { kinds: described.kinds, span, cost, ..keeping });
        }
        entry.by_setting.push((setting, start..choices.len() as u32));
        start..choices.len() as u32
    }
}
