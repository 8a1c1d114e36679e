//! What the scorer learns from: gaps in standard text, each with texts that could be confused there.

use std::ops::Range;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::features::{Rows, rows_of};
use super::network::NEIGHBOURS;
use crate::lm::ModelWord;
use crate::pack::Vocabulary;
use crate::segment::{OTHER, STOP};

/// A text that is a larger share of the corpus is asked about less often than it occurs.
const FREQUENT_SHARE: f32 = 4e-4;
/// Added to each text's count, so that one that the corpus lacks is still a rival.
const UNSEEN_COUNT: f32 = 0.3;
/// Of the words around a gap, as in real messages: wrong, and unknown.
const SWAPPED_SHARE: f32 = 0.04;
const UNKNOWN_SHARE: f32 = 0.01;
/// Of the sentences: followed by another, ended without a stop, and cut off at either end.
const JOINED_SHARE: f32 = 0.35;
const UNSTOPPED_SHARE: f32 = 0.4;
const CUT_SHARE: f32 = 0.08;

/// Words and phrases are numbered together, from these.
const EDGE: u32 = 0;
const FULL_STOP: u32 = 1;
const UNKNOWN: u32 = 2;

/// One question. The first text is the right one.
pub struct Gap {
    pub words: Range<usize>,
    /// Each with how likely it was, before any context, to be the right one here.
    pub texts: Vec<(Rows, f32)>,
}

/// Messages end to end, each between its edges.
#[derive(Default)]
pub struct Batch {
    pub words: Vec<Rows>,
    pub messages: Vec<Range<usize>>,
    pub gaps: Vec<Gap>,
}

#[derive(Default)]
struct Known {
    rows: Rows,
    is_word: bool,
    count: f32,
    /// The groups that it is in.
    groups: Vec<u32>,
}

pub struct Lessons {
    known: Vec<Known>,
    phrases: FxHashMap<(u32, u32), u32>,
    groups: Vec<Vec<u32>>,
    pub sentences: Vec<Box<[u32]>>,
    word_count: f32,
}

impl Lessons {
    /// Sentences and texts are the models' words, with spaces between them.
    pub fn new<'a>(
        vocabulary: &Vocabulary,
        sentences: impl Iterator<Item = &'a str>,
        groups: impl Iterator<Item = Vec<&'a str>>,
    ) -> Self {
        let (mut known, mut numbers) = (Vec::new(), FxHashMap::default());
        let mut number = |text: &'a str| {
            *numbers.entry(text).or_insert_with(|| {
                let words =
                    text.split_whitespace().map(|word| ModelWord::as_it_is(vocabulary, word));
                let words = Vec::from_iter(words);
                let rows = rows_of(&words);
                known.push(Known { rows, is_word: words.len() == 1, ..Known::default() });
                known.len() as u32 - 1
            })
        };
        assert_eq!(["", STOP, OTHER].map(&mut number), [EDGE, FULL_STOP, UNKNOWN]);
        let sentences: Vec<Box<[u32]>> =
            sentences.map(|each| each.split(' ').map(&mut number).collect()).collect();
        let mut phrases = FxHashMap::default();
        let groups = groups.map(|texts| {
            let short =
                texts.into_iter().filter(|text| *text != OTHER && text.split(' ').count() <= 2);
            let mut group = Vec::from_iter(short.map(|text| {
                if let Some((first, second)) = text.split_once(' ') {
                    phrases.insert((number(first), number(second)), number(text));
                }
                number(text)
            }));
            group.sort_unstable();
            group.dedup();
            group
        });
        let mut groups = Vec::from_iter(groups.filter(|group| group.len() > 1));
        groups.sort_unstable();
        groups.dedup();
        for (group, texts) in (0..).zip(&groups) {
            texts.iter().for_each(|&text| known[text as usize].groups.push(group));
        }
        for sentence in &sentences {
            let pairs = sentence.windows(2).filter_map(|pair| phrases.get(&(pair[0], pair[1])));
            sentence.iter().chain(pairs).for_each(|&text| known[text as usize].count += 1.0);
        }
        let word_count = sentences.iter().map(|each| each.len()).sum::<usize>() as f32;
        Self { known, phrases, groups, sentences, word_count }
    }

    /// Adds a message made of the next few `sentences`. False if there are none.
    pub fn add_message<'a>(
        &self,
        sentences: &mut impl Iterator<Item = &'a [u32]>,
        batch: &mut Batch,
        rng: &mut Rng,
    ) -> bool {
        let Some(mut words) = sentences.next().map(Vec::from) else { return false };
        while rng.f32() < JOINED_SHARE {
            words.push(FULL_STOP);
            words.extend(sentences.next().unwrap_or_default());
        }
        words.extend((rng.f32() > UNSTOPPED_SHARE).then_some(FULL_STOP));
        if rng.f32() < CUT_SHARE {
            words.truncate(rng.usize(1..=words.len()));
        }
        if rng.f32() < CUT_SHARE {
            words.drain(..rng.usize(..words.len()));
        }
        let (start, edges) = (batch.words.len(), [self.known[EDGE as usize].rows; NEIGHBOURS]);
        batch.words.extend(edges);
        for (at, &word) in words.iter().enumerate() {
            let phrase = words.get(at + 1).and_then(|&next| self.phrases.get(&(word, next)));
            for (span, &text) in (1..).zip([&word].into_iter().chain(phrase)) {
                let words = batch.words.len()..batch.words.len() + span;
                batch.gaps.extend(self.rivals(text, rng).map(|texts| Gap { words, texts }));
            }
            batch.words.push(self.known[self.as_typed(word, rng) as usize].rows);
        }
        batch.words.extend(edges);
        batch.messages.push(start..batch.words.len());
        true
    }

    fn as_typed(&self, word: u32, rng: &mut Rng) -> u32 {
        let draw = rng.f32();
        if draw < SWAPPED_SHARE
            && let Some(&group) = rng.choice(&self.known[word as usize].groups)
            && let Some(&other) = rng.choice(&self.groups[group as usize])
            && let Known { is_word: true, count: 1.0.., .. } = self.known[other as usize]
        {
            return other;
        }
        if draw > 1.0 - UNKNOWN_SHARE { UNKNOWN } else { word }
    }

    /// An unknown word is a rival in every group.
    fn rivals(&self, right: u32, rng: &mut Rng) -> Option<Vec<(Rows, f32)>> {
        if self.groups.is_empty() || rng.f32() > self.asked_share(right) {
            return None;
        }
        let group = match right {
            UNKNOWN => rng.usize(..self.groups.len()),
            _ => *rng.choice(&self.known[right as usize].groups)? as usize,
        };
        let others =
            self.groups[group].iter().copied().chain([UNKNOWN]).filter(|&text| text != right);
        let each = [right].into_iter().chain(others).map(|text| {
            let Known { rows, count, ref groups, .. } = self.known[text as usize];
            let groups = if text == UNKNOWN { self.groups.len() } else { groups.len() };
            (rows, ((count + UNSEEN_COUNT) * self.asked_share(text) / groups as f32).ln())
        });
        Some(each.collect())
    }

    fn asked_share(&self, text: u32) -> f32 {
        let frequent = FREQUENT_SHARE * self.word_count;
        if text == UNKNOWN {
            1.0
        } else {
            (frequent / self.known[text as usize].count).sqrt().min(1.0)
        }
    }
}
