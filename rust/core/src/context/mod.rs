//! The context scorer: how well each choice fits the rest of its message, on both sides.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use memmap2::Mmap;

use crate::error::Result;
use crate::lattice::{Choice, Costs, Lattice};
use crate::lm::model_word;
use crate::pack::{Pack, Vocabulary, files};
use crate::segment::OTHER;
use crate::texts::{ByText, Text, Texts};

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
const CACHED_WORDS: usize = 11_000;
const CACHED_FILLERS: usize = 24_000;
/// Gates are cached in two bytes each, as multiples of this.
const GATE_UNIT: f32 = 1.0 / 1024.0;

/// What all workers on one language share.
pub struct ContextScorer {
    network: Network<Mmap>,
    /// The network's last two layers.
    hidden: Quantized,
    last: Quantized,
    vocabulary: Arc<Vocabulary>,
}

/// The vectors of the texts that one worker has met.
#[derive(Default)]
pub struct Vectors {
    /// For a text around a gap, its words' places in `vectors` and `gates`.
    words_of: ByText<Range<u32>>,
    vectors: Vec<Vector>,
    gates: Vec<i16>,
    /// For a text in a gap, its place in `fillers`.
    filler_of: ByText<u32>,
    fillers: Vec<Vector>,
}

/// A message as the scorer reads it, and the gaps in it that are asked about.
pub struct Reading {
    /// For each token.
    pub texts: Vec<Text>,
    /// Ranges of tokens.
    pub gaps: Vec<Range<usize>>,
}

impl ContextScorer {
    /// None for a pack that has none.
    pub fn open(pack: &Pack, vocabulary: Arc<Vocabulary>) -> Result<Option<Self>> {
        let network = pack.has(files::CONTEXT).then(|| pack.read(files::CONTEXT, Network::new));
        Ok(network.transpose()?.map(|network| {
            let [hidden, last] = [1, 2].map(|layer| Quantized::new(&network.layers.0[layer]));
            Self { network, hidden, last, vocabulary }
        }))
    }

    /// Gives each change its context cost. Every other word is read as its best guess by itself.
    /// Returns, by token, how much better than an unknown word each word with rivals fits.
    pub fn score(
        &self,
        lattices: &mut [Lattice],
        weights: Costs,
        known: &mut Vectors,
        texts: &mut Texts,
    ) -> Vec<Vec<f32>> {
        let (mut fits, unknown) = (Vec::with_capacity(lattices.len()), texts.number(OTHER));
        let readings = Vec::from_iter(lattices.iter().map(|lattice| reading_of(lattice, weights)));
        let queries = self.queries(&readings, known, texts);
        let mut queries = queries.chunks(WIDTH);
        for (lattice, reading) in lattices.iter_mut().zip(readings) {
            let mut own = vec![0.0; lattice.token_count()];
            for (gap, query) in reading.gaps.into_iter().zip(&mut queries) {
                let kept = match gap.len() {
                    1 => lattice.column(gap.start)[0].text,
                    _ => {
                        let each = gap.clone().map(|at| &texts[lattice.column(at)[0].text]);
                        texts.number(&Vec::from_iter(each).join(" "))
                    }
                };
                let of_kept = self.fit(query, kept, known, texts);
                if gap.len() == 1 {
                    own[gap.start] = (of_kept - self.fit(query, unknown, known, texts)) as f32;
                }
                for choice in &mut lattice.column_mut(gap.start)[1..] {
                    if choice.span == gap.len() {
                        choice.context_cost = of_kept - self.fit(query, choice.text, known, texts);
                    }
                }
            }
            fits.push(own);
        }
        fits
    }

    /// For each gap of each reading, what [`Self::fit`] needs. They lie end to end.
    pub fn queries(&self, readings: &[Reading], known: &mut Vectors, texts: &Texts) -> Vec<f32> {
        if known.vectors.len() > CACHED_WORDS {
            known.words_of.clear();
            known.vectors.clear();
            known.gates.clear();
        }
        if known.fillers.len() > CACHED_FILLERS {
            known.filler_of.clear();
            known.fillers.clear();
        }
        let answer = |inputs: &[f32]| self.last.apply(&self.hidden.apply(inputs, 0.0), f32::MIN);
        let asking = || readings.iter().filter(|reading| !reading.gaps.is_empty());
        self.meet(asking().flat_map(|reading| &reading.texts), known, texts);
        let (mut queries, mut inputs) = (Vec::new(), Vec::with_capacity(GAPS_AT_ONCE * INPUTS));
        let (mut words, mut starts, mut gates) = (Vec::new(), Vec::new(), Vec::new());
        let mut states: Vec<[[f32; STATES]; 2]> = Vec::new();
        for reading in asking() {
            words.splice(.., [0; NEIGHBOURS]);
            starts.clear();
            for &text in &reading.texts {
                starts.push(words.len());
                words.extend(known.words_of.get(text).cloned().unwrap_or_default());
            }
            words.extend([0; NEIGHBOURS]);
            gates.splice(
                ..,
                words.iter().map(|&word| &known.gates[word as usize * GATES..][..GATES]),
            );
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

    /// How well a text fits the gap of a query, in nats.
    pub fn fit(&self, query: &[f32], text: Text, known: &mut Vectors, texts: &Texts) -> f64 {
        let number = *known.filler_of.slot(text).get_or_insert_with(|| {
            let rows = features::rows_of(&self.vocabulary, &self.words(&texts[text]));
            known.fillers.push(self.network.vector(1, rows));
            known.fillers.len() as u32 - 1
        });
        f64::from(network::fit(query, &known.fillers[number as usize]))
    }

    /// The length of one query.
    pub const QUERY: usize = WIDTH;

    fn words<'a>(&self, text: &'a str) -> Vec<Cow<'a, str>> {
        let words = self.vocabulary.language.split(text).into_iter();
        words.map(|word| model_word(&self.vocabulary, word)).collect()
    }

    fn meet<'a>(&self, all: impl Iterator<Item = &'a Text>, known: &mut Vectors, texts: &Texts) {
        let vector = |words: &[Cow<'_, str>]| {
            self.network.vector(0, features::rows_of(&self.vocabulary, words))
        };
        let first_new = known.vectors.len();
        // Word 0 is the edge of a message.
        known.vectors.extend((first_new == 0).then(|| vector(&[])));
        for &text in all {
            known.words_of.slot(text).get_or_insert_with(|| {
                let start = known.vectors.len() as u32;
                known
                    .vectors
                    .extend(self.words(&texts[text]).into_iter().map(|word| vector(&[word])));
                start..known.vectors.len() as u32
            });
        }
        for new in known.vectors[first_new..].chunks(GAPS_AT_ONCE) {
            let gates = self.network.layers.gates(network::rows(new.as_flattened(), WIDTH));
            let gates = gates.into_raw_vec_and_offset().0.into_iter();
            known.gates.extend(gates.map(|gate| (gate / GATE_UNIT) as i16));
        }
    }
}

fn reading_of(lattice: &Lattice, weights: Costs) -> Reading {
    let count = lattice.token_count();
    let mut reading = Reading { texts: Vec::with_capacity(count), gaps: Vec::new() };
    for position in 0..count - 1 {
        let column = lattice.column(position);
        let alone = column.iter().filter(|choice| choice.span == 1);
        let by_outlook =
            |a: &&Choice, b: &&Choice| a.outlook(weights).total_cmp(&b.outlook(weights));
        reading.texts.push(alone.min_by(by_outlook).unwrap_or(&column[0]).text);
        for changes in column[1..].chunk_by(|a, b| a.span == b.span) {
            reading.gaps.push(position..position + changes[0].span);
        }
    }
    // The end of a message need not be that of a sentence.
    reading.texts.push(Text::default());
    reading
}
