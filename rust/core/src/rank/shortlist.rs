//! A word's candidates with all that is still needed of them, and the bytes that hold them.
//!
//! A record is the number of candidates, and then each in turn: how many bytes it shares with the
//! word, the rest of its text after its length, its kinds, its score and its cost, and its bins.
//! Those come eight at a time: a byte whose bits say which differ from the previous candidate's,
//! and then those. Numbers are little-endian.

use crate::kinds::{self, Kinds};
use crate::propose::source::UNITS_PER_NAT;

/// The record of a word that nothing may replace.
pub const NO_CANDIDATES: &[u8] = &[0];

/// A candidate, as far as it can be weighed without its setting.
#[derive(Clone, Copy)]
pub(crate) struct Rated<'a> {
    shared_bytes: u8,
    rest: &'a [u8],
    /// Empty if it keeps the word.
    pub kinds: Kinds,
    /// From the trees that read no setting, relative to keeping. In [`UNITS_PER_NAT`], as is the next.
    score: i16,
    cost_alone: i16,
}

impl<'a> Rated<'a> {
    pub fn new(key: &str, text: &'a str, kinds: Kinds, score: f32, cost_alone: f32) -> Self {
        let shared = key.bytes().zip(text.bytes()).take_while(|(a, b)| a == b).take(255).count();
        let [score, cost_alone] =
            [score, cost_alone].map(|nats| (nats * UNITS_PER_NAT).round() as i16);
        Self {
            shared_bytes: shared as u8,
            rest: &text.as_bytes()[shared..],
            kinds,
            score,
            cost_alone,
        }
    }

    /// It is written in `bytes`. None if the record is damaged.
    pub fn text<'b>(&self, key: &str, bytes: &'b mut Vec<u8>) -> Option<&'b str> {
        bytes.clear();
        bytes.extend(key.as_bytes().get(..self.shared_bytes.into())?);
        bytes.extend(self.rest);
        str::from_utf8(bytes).ok()
    }

    pub fn score(&self) -> f32 {
        f32::from(self.score) / UNITS_PER_NAT
    }

    /// The word models' cost of it, out of context.
    pub fn cost_alone(&self) -> f32 {
        f32::from(self.cost_alone) / UNITS_PER_NAT
    }
}

/// The word itself comes first.
#[derive(Default)]
pub(crate) struct Shortlist<'a> {
    pub candidates: Vec<Rated<'a>>,
    /// For each candidate, the columns that the other trees read beside the setting.
    pub bins: Vec<u8>,
}

impl<'a> Shortlist<'a> {
    /// The record of the candidates with these numbers.
    pub fn record(&self, numbers: &[usize]) -> Vec<u8> {
        let width = self.bins.len() / self.candidates.len().max(1);
        let (mut record, mut previous) = (vec![0], &*vec![0; width]);
        for &number in numbers {
            let Rated { shared_bytes, rest, kinds, score, cost_alone } = self.candidates[number];
            let Ok(length) = u16::try_from(rest.len()) else { continue };
            record[0] += 1;
            record.push(shared_bytes);
            record.extend(length.to_le_bytes().iter().chain(rest));
            record.extend([kinds as i16, score, cost_alone].map(i16::to_le_bytes).as_flattened());
            let own = &self.bins[number * width..][..width];
            for (own, previous) in own.chunks(8).zip(previous.chunks(8)) {
                let differing = || (0..own.len()).filter(|&at| own[at] != previous[at]);
                record.push(differing().map(|at| 1 << at).sum());
                record.extend(differing().map(|at| own[at]));
            }
            previous = own;
        }
        record
    }

    /// Reads the record that `bytes` start with. None if it is damaged.
    pub fn read(mut bytes: &'a [u8], width: usize) -> Option<Self> {
        let count = usize::from(*bytes.split_off_first()?);
        let (mut candidates, mut bins) = (Vec::with_capacity(count), vec![0; count * width]);
        for number in 0..count {
            let (shared_bytes, length) = (*bytes.split_off_first()?, take(&mut bytes)? as u16);
            let rest = bytes.split_off(..length.into())?;
            let kinds = Kinds::from(take(&mut bytes)? as u16) & kinds::BY_RULE;
            let (score, cost_alone) = (take(&mut bytes)?, take(&mut bytes)?);
            candidates.push(Rated { shared_bytes, rest, kinds, score, cost_alone });
            bins.copy_within(number.saturating_sub(1) * width..number * width, number * width);
            for own in bins[number * width..][..width].chunks_mut(8) {
                let mut differing = *bytes.split_off_first()?;
                while differing != 0 {
                    *own.get_mut(differing.trailing_zeros() as usize)? =
                        *bytes.split_off_first()?;
                    differing &= differing - 1;
                }
            }
        }
        Some(Self { candidates, bins })
    }
}

fn take(bytes: &mut &[u8]) -> Option<i16> {
    Some(i16::from_le_bytes(bytes.split_off(..2)?.try_into().ok()?))
}
