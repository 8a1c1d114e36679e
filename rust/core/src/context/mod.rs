//! The context scorer: how well each choice fits the rest of its message, on both sides.

use std::ops::Range;

use memmap2::Mmap;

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
mod vectors;

use network::{GATES, INPUTS, NEIGHBOURS, Network, STATES, WIDTH};
use quantized::Quantized;
pub use vectors::Vectors;

/// Enough for a product of matrices to run at full speed, and few enough to stay in the cache.
const GAPS_AT_ONCE: usize = 32;
const MESSAGES_AT_ONCE: usize = 32;
/// Gates are cached in two bytes each, as multiples of this.
const GATE_UNIT: f32 = 1.0 / 1024.0;

/// What all workers on one language share.
pub struct ContextScorer {
    network: Network<Mmap>,
    /// The network's last two layers.
    hidden: Quantized,
    last: Quantized,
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
        let (unknown, _) = reader.word(OTHER);
        let each = lattices.chunks_mut(MESSAGES_AT_ONCE);
        each.flat_map(|own| self.score_some(own, weights, unknown, known, reader)).collect()
    }

    fn score_some(
        &self,
        lattices: &mut [Lattice],
        weights: Costs,
        unknown: Unit,
        known: &mut Vectors,
        reader: &Reader,
    ) -> Vec<Vec<f32>> {
        let readings = Vec::from_iter(lattices.iter().map(|lattice| reading_of(lattice, weights)));
        let queries = self.queries(&readings, known, reader);
        let mut queries = queries.chunks(WIDTH);
        // All are looked up before any is used, so that their waits for memory overlap.
        let (mut places, mut kept) = (Vec::new(), Vec::new());
        let mut place = |words: &[Unit]| known.filler_place(words, reader);
        for (lattice, reading) in lattices.iter().zip(&readings) {
            for gap in &reading.gaps {
                kept.clear();
                gap.clone().for_each(|at| kept.extend(reader.each(lattice.column(at)[0].units)));
                let changes =
                    lattice.column(gap.start)[1..].iter().filter(|own| own.span == gap.len());
                places.push(place(&kept));
                places.extend(changes.map(|own| place(reader.each(own.units))));
            }
        }
        let unknown = place(&[unknown]);
        self.add_new_fillers(known);

        let mut places = places.into_iter();
        let each = lattices.iter_mut().zip(readings).map(|(lattice, reading)| {
            let mut fits = vec![0.0; lattice.token_count()];
            for (gap, query) in reading.gaps.into_iter().zip(&mut queries) {
                let mut fit = places.by_ref().map(|place| known.fit(query, place));
                let of_kept = fit.next().unwrap_or_default();
                if gap.len() == 1 {
                    fits[gap.start] = (of_kept - known.fit(query, unknown)) as f32;
                }
                let changes = lattice.column_mut(gap.start)[1..].iter_mut();
                for (change, own) in changes.filter(|own| own.span == gap.len()).zip(fit) {
                    change.context_cost = of_kept - own;
                }
            }
            fits
        });
        each.collect()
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
        let place = known.filler_place(words, reader);
        self.add_new_fillers(known);
        known.fit(query, place)
    }

    fn add_new_fillers(&self, Vectors { fillers, new_fillers, .. }: &mut Vectors) {
        fillers.extend(new_fillers.drain(..).map(|rows| self.network.vector(1, rows)));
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
