//! A layer whose products are of bytes, which AVX2 multiplies several times as fast as floats.
//!
//! Each sum is a whole number below 2²⁴, so every processor gives the same result, in any batch.

use ndarray::{Array2, Axis};

use super::network::rows;

/// Two products of such a weight and a byte fit in the 16 bits that AVX2 adds them in.
const LARGEST_WEIGHT: f32 = 63.0;
/// The byte that stands for an input of 0.
const ZERO: f32 = 128.0;
/// A tile of the result is worked out in registers, four inputs at a time.
const TILE_ROWS: usize = 4;
const TILE_COLUMNS: usize = 16;

/// Its numbers of inputs and outputs must be multiples of 16.
pub struct Quantized {
    /// Whole numbers, with a row for each input.
    weights: Array2<f32>,
    /// The same by tile of outputs, then by four inputs, then by output.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    packed: Vec<i8>,
    /// For each output: what a weight of 1 is worth, the sum for inputs of 0, and the bias.
    units: Vec<f32>,
    at_zero: Vec<f32>,
    biases: Vec<f32>,
}

impl Quantized {
    /// `layer` has a row for each input, and a last one for its bias.
    pub fn new(layer: &Array2<f32>) -> Self {
        let (weights, biases) = layer.view().split_at(Axis(0), layer.nrows() - 1);
        let largest =
            weights.fold_axis(Axis(0), f32::MIN_POSITIVE, |most, own| most.max(own.abs()));
        let units = largest / LARGEST_WEIGHT;
        let weights = (&weights / &units).round();
        let mut packed = Vec::with_capacity(weights.len());
        for tile in weights.axis_chunks_iter(Axis(1), TILE_COLUMNS) {
            for four in tile.axis_chunks_iter(Axis(0), 4) {
                packed.extend(four.t().iter().map(|&weight| weight as i8));
            }
        }
        let at_zero = (weights.sum_axis(Axis(0)) * ZERO).to_vec();
        Self { weights, packed, units: units.to_vec(), at_zero, biases: biases.row(0).to_vec() }
    }

    /// The outputs for each row of `inputs`, end to end, and none lower than `floor`.
    pub fn apply(&self, inputs: &[f32], floor: f32) -> Vec<f32> {
        let (bytes, row_units) = as_bytes(inputs, self.weights.nrows());
        let mut sums = self.products(&bytes);
        sums.truncate(row_units.len() * self.units.len());
        for (row, row_unit) in sums.chunks_mut(self.units.len()).zip(row_units) {
            let each = self.units.iter().zip(&self.at_zero).zip(&self.biases);
            for (sum, ((unit, at_zero), bias)) in row.iter_mut().zip(each) {
                *sum = ((*sum - at_zero) * (unit * row_unit) + bias).max(floor);
            }
        }
        sums
    }

    fn products(&self, bytes: &[u8]) -> Vec<f32> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has AVX2.
            return unsafe { self.products_by_avx2(bytes) };
        }
        self.plain_products(bytes)
    }

    fn plain_products(&self, bytes: &[u8]) -> Vec<f32> {
        let inputs = Vec::from_iter(bytes.iter().map(|&byte| f32::from(byte)));
        rows(&inputs, self.weights.nrows()).dot(&self.weights).into_iter().collect()
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn products_by_avx2(&self, bytes: &[u8]) -> Vec<f32> {
        use std::arch::x86_64::*;

        use bytemuck::cast;

        let ((inputs, outputs), ones) = (self.weights.dim(), _mm256_set1_epi16(1));
        let mut sums = vec![0.0; bytes.len() / inputs * outputs];
        for (tile, weights) in self.packed.chunks(inputs * TILE_COLUMNS).enumerate() {
            let weights = weights.as_chunks::<{ 4 * TILE_COLUMNS }>().0;
            let each = bytes.chunks(TILE_ROWS * inputs).zip(sums.chunks_mut(TILE_ROWS * outputs));
            for (bytes, sums) in each {
                let rows: [_; TILE_ROWS] = std::array::from_fn(|row| {
                    &bytes[row * inputs..].as_chunks().0[..weights.len()]
                });
                let mut own = [[_mm256_setzero_si256(); 2]; TILE_ROWS];
                for (at, &weights) in weights.iter().enumerate() {
                    for (row, own) in rows.iter().zip(&mut own) {
                        let four = _mm256_set1_epi32(i32::from_le_bytes(row[at]));
                        for (sum, half) in own.iter_mut().zip(cast::<_, [__m256i; 2]>(weights)) {
                            let pairs = _mm256_maddubs_epi16(four, half);
                            *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(pairs, ones));
                        }
                    }
                }
                for (row, [low, high]) in sums.chunks_mut(outputs).zip(own) {
                    let floats = [_mm256_cvtepi32_ps(low), _mm256_cvtepi32_ps(high)];
                    row.as_chunks_mut::<TILE_COLUMNS>().0[tile] = cast(floats);
                }
            }
        }
        sums
    }
}

/// The rows as bytes, with more to fill the last tile, and what a step of 1 is worth in each.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn as_bytes(inputs: &[f32], width: usize) -> (Vec<u8>, Vec<f32>) {
    // Adding this leaves a small number rounded, in the lowest bits.
    const SHIFT: f32 = (1 << 23) as f32;
    let count = inputs.len() / width;
    let (mut bytes, mut units) = (vec![0; count.next_multiple_of(TILE_ROWS) * width], Vec::new());
    for (row, bytes) in inputs.chunks(width).zip(bytes.chunks_mut(width)) {
        // Positive floats sort as their bits do, and whole numbers are quicker to compare.
        let largest = row.iter().map(|value| value.abs().to_bits()).max().unwrap_or(0);
        let unit = f32::from_bits(largest).max(1e-6) / (ZERO - 1.0);
        for (byte, value) in bytes.iter_mut().zip(row) {
            *byte = (value * unit.recip() + (ZERO + SHIFT)).to_bits() as u8;
        }
        units.push(unit);
    }
    (bytes, units)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random(count: usize) -> Vec<f32> {
        let mut rng = fastrand::Rng::with_seed(count as u64);
        Vec::from_iter((0..count).map(|_| 2.0 * rng.f32() - 1.0))
    }

    #[test]
    fn gives_nearly_what_floats_do() {
        let (layer, inputs) = (rows(&random(65 * 32), 32).to_owned(), random(7 * 64));
        let (weights, biases) = layer.view().split_at(Axis(0), 64);
        let exact = rows(&inputs, 64).dot(&weights) + biases;
        let found = Quantized::new(&layer).apply(&inputs, -1.0);
        assert_eq!(found.len(), exact.len());
        assert!(found.iter().zip(&exact).all(|(own, exact)| (own - exact.max(-1.0)).abs() < 0.1));
    }

    #[test]
    fn every_processor_gets_the_same_sums() {
        for weights in [random(321 * 48), vec![1.0; 321 * 48], vec![-1.0; 321 * 48]] {
            let layer = Quantized::new(&rows(&weights, 48).to_owned());
            let bytes = as_bytes(&[random(4 * 320), vec![1.0; 320]].concat(), 320).0;
            assert_eq!(layer.products(&bytes), layer.plain_products(&bytes));
        }
    }
}
