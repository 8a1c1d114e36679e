//! The context scorer: how well each choice fits the rest of its message, on both sides.

use std::ops::Range;

use memmap2::Mmap;
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::lattice::{Choice, Costs, Lattice};
use crate::lm::{Reader, Unit, Units};
use crate::pack::{Pack, files};
use crate::segment::OTHER;

mod features;
mod gradient;
mod lessons;
mod network;
mod quantized;
pub mod train;

use network::{GATES, INPUTS, NEIGHBOURS, Network, STATES, Vector, WIDTH};
use quantized::Quantized;

/// Enough for a product of matrices to run at full speed, and few enough to stay in the cache.
const GAPS_AT_ONCE: usize = 32;
/// A word around a gap takes 700 bytes, and a text in one 200.
const CACHED_WORDS: usize = 10_000;
const CACHED_FILLERS: usize = 18_000;
/// Gates are cached in two bytes each, as multiples of this.
const GATE_UNIT: f32 = 1.0 / 1024.0;

/// What all workers on one language share.
pub struct ContextScorer {
    network: Network<Mmap>,
    /// The network's last two layers.
    hidden: Quantized,
    last: Quantized,
}

/// The vectors of the words that one worker has met. They go with its [`Reader`].
#[derive(Default)]
pub struct Vectors {
    /// For a word around a gap, its place in `vectors` and `gates`. Place 0 is a message's edge.
    places: Places,
    vectors: Vec<Vector>,
    gates: Vec<i16>,
    /// For a word in a gap, and for the first and last of several, the place in `fillers`.
    of_words: Places,
    of_phrases: FxHashMap<[Option<u32>; 2], u32>,
    fillers: Vec<Vector>,
}

/// By the number of a word.
#[derive(Default)]
struct Places(Vec<u32>);

impl Places {
    const NONE: u32 = u32::MAX;

    #[inline]
    fn get_or(&mut self, unit: &Unit, new: impl FnOnce() -> u32) -> u32 {
        let at = unit.word as usize;
        if at >= self.0.len() {
            self.0.resize(at + 1, Self::NONE);
        }
        if self.0[at] == Self::NONE {
            self.0[at] = new();
        }
        self.0[at]
    }
}

/// A message as the scorer reads it, and the gaps in it that are asked about.
pub struct Reading {
    /// For each token.
    pub words: Vec<Units>,
    /// Ranges of tokens.
    pub gaps: Vec<Range<usize>>,
}

impl ContextScorer {
    /// None for a pack that has none.
    pub fn open(pack: &Pack) -> Result<Option<Self>> {
        let network = pack.has(files::CONTEXT).then(|| pack.read(files::CONTEXT, Network::new));
        Ok(network.transpose()?.map(|network| {
            let [hidden, last] = [1, 2].map(|layer| Quantized::new(&network.layers.0[layer]));
            Self { network, hidden, last }
        }))
    }

    /// Gives each change its context cost. Every other word is read as its best guess by itself.
    /// Returns, by token, how much better than an unknown word each word with rivals fits.
    pub fn score(
        &self,
        lattices: &mut [Lattice],
        weights: Costs,
        known: &mut Vectors,
        reader: &mut Reader,
    ) -> Vec<Vec<f32>> {
        let (mut fits, (unknown, _)) = (Vec::with_capacity(lattices.len()), reader.word(OTHER));
        let readings = Vec::from_iter(lattices.iter().map(|lattice| reading_of(lattice, weights)));
        let queries = self.queries(&readings, known, reader);
        let (mut queries, mut kept) = (queries.chunks(WIDTH), Vec::new());
        for (lattice, reading) in lattices.iter_mut().zip(readings) {
            let mut own = vec![0.0; lattice.token_count()];
            for (gap, query) in reading.gaps.into_iter().zip(&mut queries) {
                kept.clear();
                gap.clone().for_each(|at| kept.extend(reader.each(lattice.column(at)[0].units)));
                let mut fit = |words: &[Unit]| self.fit(query, words, known, reader);
                let of_kept = fit(&kept);
                if gap.len() == 1 {
                    own[gap.start] = (of_kept - fit(&[unknown])) as f32;
                }
                for choice in &mut lattice.column_mut(gap.start)[1..] {
                    if choice.span == gap.len() {
                        choice.context_cost = of_kept - fit(reader.each(choice.units));
                    }
                }
            }
            fits.push(own);
        }
        fits
    }

    /// For each gap of each reading, what [`Self::fit`] needs. They lie end to end.
    pub fn queries(&self, readings: &[Reading], known: &mut Vectors, reader: &Reader) -> Vec<f32> {
        known.make_room();
        let answer = |inputs: &[f32]| self.last.apply(&self.hidden.apply(inputs, 0.0), f32::MIN);
        let asking = || readings.iter().filter(|reading| !reading.gaps.is_empty());
        let all = asking().flat_map(|reading| &reading.words).flat_map(|&own| reader.each(own));
        let mut places = self.places(all, known, reader).into_iter();
        let mut queries = Vec::with_capacity(asking().map(|own| own.gaps.len() * WIDTH).sum());
        let mut inputs = Vec::with_capacity(GAPS_AT_ONCE * INPUTS);
        let (mut words, mut starts, mut gates) = (Vec::new(), Vec::new(), Vec::new());
        let mut states: Vec<[[f32; STATES]; 2]> = Vec::new();
        for reading in asking() {
            words.splice(.., [0; NEIGHBOURS]);
            starts.clear();
            for units in &reading.words {
                starts.push(words.len());
                words.extend(places.by_ref().take(units.count()));
            }
            words.extend([0; NEIGHBOURS]);
            gates.clear();
            gates.extend(words.iter().map(|&word| &known.gates[word as usize * GATES..][..GATES]));
            network::scan(&gates, GATE_UNIT, &mut states);
            for gap in &reading.gaps {
                let vector = |at: usize| &known.vectors[words[at] as usize];
                network::gather(
                    &(starts[gap.start]..starts[gap.end]),
                    &states,
                    vector,
                    &mut inputs,
                );
                if inputs.len() == GAPS_AT_ONCE * INPUTS {
                    queries.extend(answer(&inputs));
                    inputs.clear();
                }
            }
        }
        queries.extend(answer(&inputs));
        queries
    }

    /// How well some words fit the gap of a query, in nats.
    pub(crate) fn fit(
        &self,
        query: &[f32],
        words: &[Unit],
        known: &mut Vectors,
        reader: &Reader,
    ) -> f64 {
        let Vectors { of_words, of_phrases, fillers, .. } = known;
        let mut added = || {
            let words = Vec::from_iter(words.iter().map(|unit| reader.model_word(unit)));
            fillers.push(self.network.vector(1, features::rows_of(&words)));
            fillers.len() as u32 - 1
        };
        let place = if let [word] = words {
            of_words.get_or(word, added)
        } else {
            let ends = [words.first(), words.last()].map(|end| end.map(|unit| unit.word));
            *of_phrases.entry(ends).or_insert_with(&mut added)
        };
        f64::from(network::fit(query, &fillers[place as usize]))
    }

    /// The length of one query.
    pub const QUERY: usize = WIDTH;

    /// Where `known` has the vector and gates of each word.
    fn places<'a>(
        &self,
        words: impl Iterator<Item = &'a Unit>,
        Vectors { places, vectors, gates, .. }: &mut Vectors,
        reader: &Reader,
    ) -> Vec<u32> {
        let (first_new, mut rows) = (vectors.len(), Vec::new());
        rows.extend((first_new == 0).then(|| features::rows_of(&[])));
        let found = Vec::from_iter(words.map(|unit| {
            places.get_or(unit, || {
                rows.push(features::rows_of(&[reader.model_word(unit)]));
                (first_new + rows.len() - 1) as u32
            })
        }));
        vectors.extend(rows.into_iter().map(|own| self.network.vector(0, own)));
        for new in vectors[first_new..].chunks(GAPS_AT_ONCE) {
            let own = self.network.layers.gates(network::rows(new.as_flattened(), WIDTH));
            let own = own.into_raw_vec_and_offset().0.into_iter();
            gates.extend(own.map(|gate| (gate / GATE_UNIT) as i16));
        }
        found
    }
}

impl Vectors {
    /// Growing would copy them, and memory that is only reserved costs nothing.
    fn make_room(&mut self) {
        if self.vectors.len() > CACHED_WORDS {
            self.places.0.clear();
            self.vectors.clear();
            self.gates.clear();
        }
        if self.fillers.len() > CACHED_FILLERS {
            self.of_words.0.clear();
            self.of_phrases.clear();
            self.fillers.clear();
        }
        if self.vectors.capacity() == 0 {
            self.vectors.reserve(2 * CACHED_WORDS);
            self.gates.reserve(2 * CACHED_WORDS * GATES);
            self.fillers.reserve(2 * CACHED_FILLERS);
        }
    }
}

fn reading_of(lattice: &Lattice, weights: Costs) -> Reading {
    let count = lattice.token_count();
    let mut reading = Reading { words: Vec::with_capacity(count), gaps: Vec::new() };
    for position in 0..count - 1 {
        let column = lattice.column(position);
        let alone = column.iter().filter(|choice| choice.span == 1);
        let by_outlook =
            |a: &&Choice, b: &&Choice| a.outlook(weights).total_cmp(&b.outlook(weights));
        reading.words.push(alone.min_by(by_outlook).unwrap_or(&column[0]).units);
        for changes in column[1..].chunk_by(|a, b| a.span == b.span) {
            reading.gaps.push(position..position + changes[0].span);
        }
    }
    // The end of a message need not be that of a sentence.
    reading.words.push(Units::default());
    reading
}
