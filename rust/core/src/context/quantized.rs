//! A layer whose products are of bytes, which AVX2 multiplies several times as fast as floats.
//!
//! Each sum is a whole number below 2²⁴, so every processor gives the same result, in any batch.

use std::array::from_fn;

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};

use super::network::rows;

/// Two products of such a weight and a byte fit in the 16 bits that AVX2 adds them in.
const LARGEST_WEIGHT: f32 = 63.0;
/// So many inputs are summed in 16 bits, half of them in each of two lanes, before that is widened.
const GROUP: usize = 16;
/// The weights of a lane add up to no more than this, signs apart, so it cannot overflow.
const HEAVIEST_LANE: f32 = i16::MAX as f32 / (ZERO - 1.0);
/// The byte that stands for an input of 0.
const ZERO: f32 = 128.0;
/// A tile of the result is worked out in registers, four inputs at a time.
const TILE_ROWS: usize = 4;
const TILE_COLUMNS: usize = 16;

/// A tile's weights for one group of inputs.
#[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
#[repr(align(32))]
struct Group {
    /// By four inputs, and then by output.
    weights: [[[i8; 4]; TILE_COLUMNS]; GROUP / 4],
    /// Each lane starts here, so that inputs of 0 bring it to 0.
    starts: [[i16; 2]; TILE_COLUMNS],
}

impl Group {
    fn new(weights: ArrayView2<'_, f32>) -> Self {
        let weight = |input, output| weights[(input, output)] as i8;
        let start = |output, lane| {
            -ZERO * inputs_of(lane).map(|input| weights[(input, output)]).sum::<f32>()
        };
        Self {
            weights: from_fn(|four| from_fn(|output| from_fn(|n| weight(4 * four + n, output)))),
            starts: from_fn(|output| from_fn(|lane| start(output, lane) as i32 as i16)),
        }
    }
}

fn inputs_of(lane: usize) -> impl Iterator<Item = usize> {
    (0..GROUP).filter(move |input| input / 2 % 2 == lane)
}

/// Its numbers of inputs and outputs must be multiples of 16.
pub struct Quantized {
    /// Whole numbers, with a row for each input.
    weights: Array2<f32>,
    /// The same by tile of outputs, and then by group of inputs.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    packed: Vec<Group>,
    /// For each output: what a weight of 1 is worth, and the bias.
    units: Vec<f32>,
    biases: Vec<f32>,
}

impl Quantized {
    /// `layer` has a row for each input, and a last one for its bias.
    pub fn new(layer: &Array2<f32>) -> Self {
        let (weights, biases) = layer.view().split_at(Axis(0), layer.nrows() - 1);
        let units: Array1<f32> = weights.columns().into_iter().map(unit_of).collect();
        let weights = (&weights / &units).round();
        let mut packed = Vec::new();
        for tile in weights.axis_chunks_iter(Axis(1), TILE_COLUMNS) {
            packed.extend(tile.axis_chunks_iter(Axis(0), GROUP).map(Group::new));
        }
        Self { weights, packed, units: units.to_vec(), biases: biases.row(0).to_vec() }
    }

    /// The outputs for each row of `inputs`, end to end, and none lower than `floor`.
    pub fn apply(&self, inputs: &[f32], floor: f32) -> Vec<f32> {
        let (bytes, row_units) = as_bytes(inputs, self.weights.nrows());
        let mut sums = self.products(&bytes);
        sums.truncate(row_units.len() * self.units.len());
        scale(&mut sums, &row_units, self, floor);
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
        let inputs = Vec::from_iter(bytes.iter().map(|&byte| f32::from(byte) - ZERO));
        rows(&inputs, self.weights.nrows()).dot(&self.weights).into_iter().collect()
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn products_by_avx2(&self, bytes: &[u8]) -> Vec<f32> {
        use std::arch::x86_64::*;

        use bytemuck::cast;

        let ((inputs, outputs), ones) = (self.weights.dim(), _mm256_set1_epi16(1));
        let mut sums = vec![0.0; bytes.len() / inputs * outputs];
        for (tile, groups) in self.packed.chunks(inputs / GROUP).enumerate() {
            let each = bytes.chunks(TILE_ROWS * inputs).zip(sums.chunks_mut(TILE_ROWS * outputs));
            for (bytes, sums) in each {
                let rows: [_; TILE_ROWS] =
                    from_fn(|row| &bytes[row * inputs..].as_chunks::<GROUP>().0[..groups.len()]);
                let mut own = [[_mm256_setzero_si256(); 2]; TILE_ROWS];
                for (at, group) in groups.iter().enumerate() {
                    for (row, own) in rows.iter().zip(&mut own) {
                        let mut lanes: [__m256i; 2] = cast(group.starts);
                        for (four, weights) in
                            cast::<_, [i32; 4]>(row[at]).into_iter().zip(group.weights)
                        {
                            for (lanes, half) in
                                lanes.iter_mut().zip(cast::<_, [__m256i; 2]>(weights))
                            {
                                *lanes = _mm256_add_epi16(
                                    *lanes,
                                    _mm256_maddubs_epi16(_mm256_set1_epi32(four), half),
                                );
                            }
                        }
                        for (sum, lanes) in own.iter_mut().zip(lanes) {
                            *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(lanes, ones));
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

/// What a weight of 1 is to be worth among those of one output.
fn unit_of(weights: ArrayView1<'_, f32>) -> f32 {
    let groups = weights.exact_chunks(GROUP).into_iter();
    let lanes = groups.flat_map(|own| {
        [0, 1].map(|lane| inputs_of(lane).map(|input| own[input].abs()).sum::<f32>())
    });
    // Rounding may add a half to each of a lane's weights.
    let for_lanes = lanes.map(|sum| sum / (HEAVIEST_LANE - (GROUP / 4) as f32));
    for_lanes
        .chain(weights.iter().map(|own| own.abs() / LARGEST_WEIGHT))
        .fold(f32::MIN_POSITIVE, f32::max)
}

/// Turns whole sums into outputs.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn scale(sums: &mut [f32], row_units: &[f32], layer: &Quantized, floor: f32) {
    for (row, row_unit) in sums.chunks_mut(layer.units.len()).zip(row_units) {
        for (sum, (unit, bias)) in row.iter_mut().zip(layer.units.iter().zip(&layer.biases)) {
            let output = *sum * (unit * row_unit) + bias;
            *sum = if output > floor { output } else { floor };
        }
    }
}

/// The rows as bytes, with more to fill the last tile, and what a step of 1 is worth in each.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn as_bytes(inputs: &[f32], width: usize) -> (Vec<u8>, Vec<f32>) {
    // Adding this leaves a small number rounded, in the lowest bits.
    const SHIFT: f32 = (1 << 23) as f32;
    let count = inputs.len() / width;
    let (mut bytes, mut units) =
        (vec![ZERO as u8; count.next_multiple_of(TILE_ROWS) * width], Vec::new());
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
