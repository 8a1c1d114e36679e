//! A bank of two-state weighted automata in each direction, and one hidden layer over them.
//!
//! A word's vector alone gives each automaton its gate `z` and its input `c`, so both can be cached
//! by word, and a step is `h = z·h + (1 − z)·c` (the "minimal GRU" of Feng et al. 2024).

use std::ops::Range;

use ndarray::{Array2, ArrayView2, Axis, s};

use super::features::{ROWS, Rows};
use crate::error::{Result, invalid};

/// Of a word's vector.
pub const WIDTH: usize = 48;
/// In each direction.
pub const STATES: usize = 64;
/// Forward gates and inputs, then backward gates and inputs.
pub const GATES: usize = 4 * STATES;
/// How many words on each side of a gap are seen directly.
pub const NEIGHBOURS: usize = 2;
/// The two states, then the neighbours from left to right.
pub const INPUTS: usize = 2 * STATES + 2 * NEIGHBOURS * WIDTH;
const HIDDEN: usize = 160;
/// Each layer's inputs and outputs.
pub const LAYERS: [(usize, usize); 3] = [(WIDTH, GATES), (INPUTS, HIDDEN), (HIDDEN, WIDTH)];
/// The file has this, the layers as little-endian floats, and then two tables: of the words around
/// a gap and of the texts in it. Each row of those is a float, and bytes that are multiples of it.
const MAGIC: &[u8; 16] = b"fstnorm context1";
const ROW_BYTES: usize = 4 + WIDTH;

/// A word's or a phrase's vector.
pub type Vector = [f32; WIDTH];

/// Each layer has a row for each input, and a last one for its bias.
pub struct Layers(pub [Array2<f32>; 3]);

impl Layers {
    /// The outputs of one layer, for each row of `inputs`.
    pub fn apply(&self, layer: usize, inputs: ArrayView2<'_, f32>) -> Array2<f32> {
        let (weights, bias) = self.0[layer].view().split_at(Axis(0), LAYERS[layer].0);
        inputs.dot(&weights) + bias
    }

    /// The gates and inputs of each word.
    pub fn gates(&self, vectors: ArrayView2<'_, f32>) -> Array2<f32> {
        let mut gates = self.apply(0, vectors);
        for start in [0, 2 * STATES] {
            let mut own = gates.slice_mut(s![.., start..start + STATES]);
            own.mapv_inplace(|value| 0.5 + 0.5 * value / (1.0 + value.abs()));
        }
        gates
    }

    /// For each gap, the hidden layer, and the vector that a fitting text points along.
    pub fn queries(&self, inputs: &[f32]) -> (Array2<f32>, Array2<f32>) {
        let hidden = self.apply(1, rows(inputs, INPUTS)).mapv_into(|value| value.max(0.0));
        let queries = self.apply(2, hidden.view());
        (hidden, queries)
    }
}

/// `values` as rows of this width.
pub fn rows(values: &[f32], width: usize) -> ArrayView2<'_, f32> {
    ArrayView2::from_shape((values.len() / width, width), values).expect("the rows are whole")
}

/// The states of both banks just after each word, as each reads it. `gates` are in `unit`s.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub fn scan<T: Copy + Into<f32>>(gates: &[&[T]], unit: f32, states: &mut Vec<[[f32; STATES]; 2]>) {
    states.resize(gates.len(), [[0.0; STATES]; 2]);
    for direction in 0..2 {
        let mut state = [0.0; STATES];
        for step in 0..gates.len() {
            let at = if direction == 0 { step } else { gates.len() - 1 - step };
            let (kept, new) = gates[at][2 * STATES * direction..][..2 * STATES].split_at(STATES);
            for ((state, &kept), &new) in state.iter_mut().zip(kept).zip(new) {
                let (kept, new) = (unit * kept.into(), unit * new.into());
                *state = kept * (*state - new) + new;
            }
            states[at][direction] = state;
        }
    }
}

/// The words that are seen directly from a gap. A message has as many edges at each end.
pub fn neighbours(gap: &Range<usize>) -> impl Iterator<Item = usize> + use<> {
    (gap.start - NEIGHBOURS..gap.start).chain(gap.end..gap.end + NEIGHBOURS)
}

/// Appends what the hidden layer sees of a gap. The words in it are not seen.
pub fn gather<'a>(
    gap: &Range<usize>,
    states: &[[[f32; STATES]; 2]],
    vector: impl Fn(usize) -> &'a Vector,
    inputs: &mut Vec<f32>,
) {
    inputs.extend_from_slice(&states[gap.start - 1][0]);
    inputs.extend_from_slice(&states[gap.end][1]);
    neighbours(gap).for_each(|at| inputs.extend_from_slice(vector(at)));
}

/// How well a text fits a gap, in nats over how common it is anywhere.
pub fn fit(query: &[f32], text: &Vector) -> f32 {
    let mut sums = [0.0; 8];
    for (query, text) in query.as_chunks::<8>().0.iter().zip(text.as_chunks::<8>().0) {
        sums = std::array::from_fn(|lane| sums[lane] + query[lane] * text[lane]);
    }
    sums.iter().sum()
}

/// A trained network.
pub struct Network<Bytes> {
    /// Its layers.
    pub layers: Layers,
    bytes: Bytes,
}

impl<Bytes: AsRef<[u8]>> Network<Bytes> {
    /// Reads what [`to_bytes`] wrote.
    pub fn new(bytes: Bytes) -> Result<Self> {
        let weights: usize = LAYERS.iter().map(|(inputs, outputs)| (inputs + 1) * outputs).sum();
        let rest = bytes.as_ref().strip_prefix(MAGIC);
        let Some(rest) = rest.filter(|rest| rest.len() == 4 * weights + 2 * ROWS * ROW_BYTES)
        else {
            return invalid(
                "expected a context scorer of version 1; upgrade fstnorm to use this pack",
            );
        };
        let mut floats = rest.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        let layers = LAYERS.map(|(inputs, outputs)| {
            Array2::from_shape_simple_fn((inputs + 1, outputs), || floats.next().unwrap_or(0.0))
        });
        Ok(Self { layers: Layers(layers), bytes })
    }

    /// The sum of some rows: of table 0 for a word around a gap, and of table 1 for a text in it.
    pub fn vector(&self, table: usize, rows: Rows) -> Vector {
        let bytes = self.bytes.as_ref();
        let table =
            bytes[bytes.len() - (2 - table) * ROWS * ROW_BYTES..].as_chunks::<ROW_BYTES>().0;
        let mut sum = [0.0; WIDTH];
        for [a, b, c, d, values @ ..] in rows.map(|row| table[usize::from(row)]) {
            let unit = f32::from_le_bytes([a, b, c, d]);
            sum.iter_mut()
                .zip(values)
                .for_each(|(sum, value)| *sum += unit * f32::from(value as i8));
        }
        sum
    }
}

/// The file of a network.
pub fn to_bytes(layers: &Layers, tables: [&[Vector]; 2]) -> Vec<u8> {
    let mut bytes = MAGIC.to_vec();
    bytes.extend(layers.0.iter().flatten().flat_map(|weight| weight.to_le_bytes()));
    for row in tables.into_iter().flatten() {
        // Six bits lose nothing that can be measured, and pack better than eight.
        let unit = row.iter().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs())) / 31.0;
        bytes.extend(unit.to_le_bytes());
        bytes.extend(row.iter().map(|value| (value / unit).round() as i8 as u8));
    }
    bytes
}
