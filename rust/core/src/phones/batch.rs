//! The distances of many pairs at once, each in one lane of a vector.
//!
//! A distance is the cost of a gap at every phone of both words, less the most that pairing phones
//! off can save. Padding saves nothing, so the words in one vector may differ in length.

use super::symbols::{SHORT, ShortWord};
use super::{Metric, Phone, ROW};
use crate::error::Result;

const LANES: usize = 8;

type Lanes = [f32; LANES];
type Savings = [[f32; ROW]; ROW];

/// Pairs of pronunciations that wait to be measured.
pub struct Batch<'a> {
    metric: &'a Metric,
    words: Vec<[ShortWord; 2]>,
    /// The numbers of the pairs that wait, by their two lengths, which spares most of the padding.
    by_lengths: Vec<Vec<u32>>,
    distances: Vec<f32>,
}

impl<'a> Batch<'a> {
    /// An empty batch with room for `capacity` pairs.
    pub fn new(metric: &'a Metric, capacity: usize) -> Self {
        let (words, distances) = (Vec::with_capacity(capacity), Vec::with_capacity(capacity));
        Self { metric, words, by_lengths: vec![Vec::new(); SHORT * SHORT], distances }
    }

    /// Adds pairs of words in IPA.
    pub fn extend(&mut self, pairs: &[(&str, &str)]) -> Result<()> {
        // Touching every word first lets the waits for memory overlap.
        let first_byte = |text: &str| text.bytes().next().unwrap_or(0);
        std::hint::black_box(
            pairs.iter().fold(0, |all, (a, b)| all | first_byte(a) | first_byte(b)),
        );
        pairs.iter().try_for_each(|(a, b)| self.push(a, b))
    }

    /// A pair with a very long word is measured at once, by itself.
    fn push(&mut self, a: &str, b: &str) -> Result<()> {
        let (metric, number) = (self.metric, self.words.len());
        let [first, second] = self.words.push_mut([[0; SHORT]; 2]);
        let lengths = metric.reader.read_short(a, first).zip(metric.reader.read_short(b, second));
        self.distances.push(match lengths {
            Some((rows, columns)) => {
                self.by_lengths[rows * SHORT + columns].push(number as u32);
                0.0
            }
            None => metric.distance(&metric.parse(a)?, &metric.parse(b)?),
        });
        Ok(())
    }

    /// The distance of each pair, in the order in which they were added.
    pub fn distances(mut self) -> Vec<f32> {
        let (savings, gaps) = tables(self.metric);
        let waiting = self.by_lengths.concat();
        for numbers in waiting.chunks(LANES) {
            let pairs = std::array::from_fn(|n| &self.words[numbers[n % numbers.len()] as usize]);
            for (&number, distance) in numbers.iter().zip(measure(&savings, &gaps, pairs)) {
                self.distances[number as usize] = distance;
            }
        }
        self.distances
    }
}

/// What pairing two phones saves over two gaps, and what each gap costs. Phone 0 is padding.
fn tables(metric: &Metric) -> (Box<Savings>, [f32; ROW]) {
    let mut savings: Box<Savings> = vec![[0.0; ROW]; ROW].try_into().expect("it has ROW rows");
    let (mut gaps, count) = (metric.gap, metric.substitution.len());
    gaps[0] = 0.0;
    for (a, b) in (1..count).flat_map(|a| (1..count).map(move |b| (a, b))) {
        savings[a][b] = gaps[a] + gaps[b] - metric.substitution[a][b];
    }
    (savings, gaps)
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn measure(savings: &Savings, gaps: &[f32; ROW], pairs: [&[ShortWord; 2]; LANES]) -> Lanes {
    // No saving is NaN, and this compiles to one instruction where `f32::max` takes several.
    let greater = |a: f32, b: f32| if a > b { a } else { b };
    let phones_at = |side: usize, at: usize| -> [Phone; LANES] { pairs.map(|pair| pair[side][at]) };
    let mut unpaired = [0.0; LANES];
    let mut add_gaps = |phones: [Phone; LANES]| {
        unpaired = std::array::from_fn(|lane| unpaired[lane] + gaps[usize::from(phones[lane])]);
        phones != [0; LANES]
    };
    let (mut columns, mut width) = ([[0; LANES]; SHORT], 0);
    while width < SHORT && add_gaps(phones_at(1, width)) {
        columns[width] = phones_at(1, width);
        width += 1;
    }
    let (mut saved, mut left) = ([[0.0; LANES]; SHORT], [0.0; LANES]);
    for phones in (0..SHORT).map(|at| phones_at(0, at)).take_while(|&phones| add_gaps(phones)) {
        let rows = phones.map(|phone| &savings[usize::from(phone)]);
        let mut diagonal = [0.0; LANES];
        left = diagonal;
        for (above, others) in saved.iter_mut().zip(&columns[..width]) {
            let own: Lanes = std::array::from_fn(|lane| rows[lane][usize::from(others[lane])]);
            left = std::array::from_fn(|lane| {
                greater(greater(diagonal[lane] + own[lane], above[lane]), left[lane])
            });
            diagonal = std::mem::replace(above, left);
        }
    }
    std::array::from_fn(|lane| unpaired[lane] - left[lane])
}
