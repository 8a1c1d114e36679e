//! Stages 2 and 3 for a batch of lines, with the caches that spare most words from both.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use crate::describe::Describer;
use crate::error::Result;
use crate::propose::{Proposer, Question};
use crate::reader::{Models, Reader, Units};
use crate::search::{self, Lattice};
use crate::segment::Token;
use crate::segment::settings::Setting;
use crate::shortlists::{Shortlist, Shortlists};
use crate::walk::Walker;
use crate::weigh::{Contender, Weigher};

// These keep a process with one language under 200 MB. Larger caches are a little faster.
const CACHED_WORDS: usize = 28_000;
const CACHED_TEXTS: usize = 70_000;
const CACHED_ARCS: usize = 200_000;
/// Bounds the memory that the candidates of a line of all new words take.
const WORDS_PROPOSED_AT_ONCE: usize = 500;

/// Those of one word, itself first. Empty if nothing may replace it.
type Contenders = Arc<[Contender]>;

/// What all workers on one language share.
pub struct Chooser {
    proposer: Arc<Proposer>,
    describer: Arc<Describer>,
    models: Arc<Models>,
    /// The ranker.
    pub weigher: Weigher,
    shortlists: Option<Shortlists>,
    /// So that no worker repeats another's walks.
    met: Mutex<FxHashMap<Box<str>, Contenders>>,
}

struct Word {
    contenders: Contenders,
    /// Where [`Memory::arcs`] has its changes in each setting that it was met in.
    weighed: Vec<(Setting, Range<u32>)>,
    own_units: Units,
}

/// What one worker has worked out. No result depends on it.
pub struct Memory {
    /// Its view of the language models.
    pub reader: Reader,
    /// Its view of the lexicon.
    pub walker: Walker,
    numbers: FxHashMap<Box<str>, u32>,
    words: Vec<Word>,
    /// The number of a contender, its cost and its words.
    arcs: Vec<(u16, f32, Units)>,
}

/// The word and the contender that an arc of a [`Lattice`] stands for.
pub type Label = Option<(u32, u16)>;

impl Chooser {
    /// `shortlists` must have been made with this proposer and weigher.
    pub fn new(
        proposer: Arc<Proposer>,
        describer: Arc<Describer>,
        models: Arc<Models>,
        weigher: Weigher,
        shortlists: Option<Shortlists>,
    ) -> Self {
        Self { proposer, describer, models, weigher, shortlists, met: Mutex::default() }
    }

    /// For a new worker.
    pub fn memory(&self) -> Memory {
        let reader = Reader::new(Arc::clone(&self.models));
        Memory {
            reader,
            walker: Walker::default(),
            numbers: FxHashMap::default(),
            words: Vec::new(),
            arcs: Vec::new(),
        }
    }

    /// The questions of each line, with `memory` made ready for [`Self::fill`].
    pub fn ask<'a>(
        &self,
        lines: &[(&str, Vec<Token<'a>>)],
        memory: &mut Memory,
    ) -> Result<Vec<Vec<(Question<'a>, u32)>>> {
        if memory.reader.text_count() > CACHED_TEXTS || memory.arcs.len() > CACHED_ARCS {
            *memory = self.memory();
        }
        let (nothing, first_new) = (Contenders::default(), memory.words.len());
        let mut new: Vec<Box<str>> = Vec::new();
        let mut numbered = |question: Question<'a>| {
            let number = memory.numbers.get(&*question.key).copied().unwrap_or_else(|| {
                let own_units = memory.reader.units(&question.key);
                memory.words.push(Word {
                    contenders: Arc::clone(&nothing),
                    weighed: Vec::new(),
                    own_units,
                });
                memory.numbers.insert((*question.key).into(), memory.words.len() as u32 - 1);
                new.push((*question.key).into());
                memory.words.len() as u32 - 1
            });
            (question, number)
        };
        let asked = lines.iter().map(|(line, tokens)| self.proposer.questions(line, tokens));
        let asked = asked.map(|each| each.into_iter().map(&mut numbered).collect()).collect();

        let words = memory.words[first_new..].chunks_mut(WORDS_PROPOSED_AT_ONCE);
        let filled =
            (new.chunks(WORDS_PROPOSED_AT_ONCE).zip(words)).try_for_each(|(keys, words)| {
                self.find_contenders(keys, words, &mut memory.reader, &mut memory.walker)
            });
        if filled.is_err() {
            *memory = self.memory();
        }
        filled.map(|()| asked)
    }

    /// Makes `lattice` that of one line.
    pub fn fill(
        &self,
        lattice: &mut Lattice<Label>,
        tokens: &[Token<'_>],
        asked: &[(Question<'_>, u32)],
        memory: &mut Memory,
    ) {
        lattice.clear();
        let mut asked = asked.iter().peekable();
        for (position, token) in tokens.iter().enumerate() {
            let units = match asked.peek() {
                Some(&&(Question { position: at, .. }, word)) if at == position => {
                    memory.words[word as usize].own_units.clone()
                }
                _ => memory.reader.units(token.key()),
            };
            lattice.start_column(search::Arc { units, cost: 0.0, span: 1, label: None });
            // The word's own question, and then its pair's, which adds only merges.
            for span in 1.. {
                let Some((question, word)) = asked.next_if(|(each, _)| each.position == position)
                else {
                    break;
                };
                let range = self.weighed(*word, question.setting, memory);
                for (contender, cost, units) in
                    &memory.arcs[range.start as usize..range.end as usize]
                {
                    let label = Some((*word, *contender));
                    lattice.add(search::Arc {
                        units: units.clone(),
                        cost: f64::from(*cost),
                        span,
                        label,
                    });
                }
            }
        }
    }

    /// The shortlists of `keys`, worked out afresh.
    pub fn shortlists_of(
        &self,
        keys: &[&str],
        reader: &mut Reader,
        walker: &mut Walker,
    ) -> Result<Vec<(Shortlist, Vec<Contender>)>> {
        let candidates = self.proposer.propose(keys, walker)?.into_iter();
        Ok(candidates.map(|each| self.weigher.shortlist(&self.describer, reader, each)).collect())
    }

    fn find_contenders(
        &self,
        keys: &[Box<str>],
        words: &mut [Word],
        reader: &mut Reader,
        walker: &mut Walker,
    ) -> Result<()> {
        let (mut unknown, mut waiting) = (Vec::new(), Vec::new());
        for (key, word) in keys.iter().zip(words) {
            // Never waits for the lock: after a fork, the thread that holds it may be gone.
            if let Some(known) = self.met.try_lock().ok().and_then(|met| met.get(key).cloned()) {
                word.contenders = known;
            } else if let Some(shortlist) = self.shortlists.as_ref().and_then(|each| each.get(key))
            {
                word.contenders =
                    self.shared(key, self.weigher.contenders(&self.describer, reader, &shortlist));
            } else {
                unknown.push(&**key);
                waiting.push(word);
            }
        }
        for ((key, word), (_, contenders)) in
            unknown.iter().zip(waiting).zip(self.shortlists_of(&unknown, reader, walker)?)
        {
            word.contenders = self.shared(key, contenders);
        }
        Ok(())
    }

    fn shared(&self, key: &str, contenders: Vec<Contender>) -> Contenders {
        let contenders = Contenders::from(contenders);
        if let Ok(mut met) = self.met.try_lock() {
            if met.len() > CACHED_WORDS {
                met.clear();
            }
            met.insert(key.into(), Arc::clone(&contenders));
        }
        contenders
    }

    fn weighed(&self, word: u32, setting: Setting, memory: &mut Memory) -> Range<u32> {
        let word = &mut memory.words[word as usize];
        if word.contenders.is_empty() {
            return 0..0;
        }
        if let Some((_, range)) = word.weighed.iter().find(|(each, _)| *each == setting) {
            return range.clone();
        }
        let start = memory.arcs.len() as u32;
        for (number, cost) in self.weigher.weigh(&word.contenders, setting) {
            let units = memory.reader.units(&word.contenders[number].text);
            memory.arcs.push((number as u16, cost, units));
        }
        word.weighed.push((setting, start..memory.arcs.len() as u32));
        start..memory.arcs.len() as u32
    }
}

impl Memory {
    /// What an arc that changes its word writes.
    pub fn contender(&self, (word, number): (u32, u16)) -> &Contender {
        &self.words[word as usize].contenders[usize::from(number)]
    }
}
