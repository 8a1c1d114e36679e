//! Trains the scorer on standard text: Adam for the layers, and Adagrad for the rows of the tables.

use fastrand::Rng;
use ndarray::{Array2, Zip};

use super::features::{ROWS, Rows};
use super::gradient::Weights;
use super::lessons::{Batch, Lessons};
use super::network::{self, LAYERS, Layers, Vector};
use crate::error::Result;
use crate::pack::Vocabulary;

const BATCH_WORDS: usize = 700;
const LAYER_RATE: f32 = 2e-3;
const TABLE_RATE: f32 = 0.12;
const MOMENTUM: f32 = 0.9;
const SQUARES_MOMENTUM: f32 = 0.99;
/// Keeps a rare row's first step from being as long as a well-founded one.
const FIRST_SQUARES: f32 = 0.02;
const WARM_UP_STEPS: f32 = 100.0;
const REPORTED_STEPS: usize = 200;

/// Returns the scorer's file. `sentences` and the texts of `groups` are the models' words with
/// spaces between them, and each group is of texts that could be typed for each other. `report` is
/// told the share that is done and the latest loss, and may end the training with an error.
pub fn train<'a>(
    vocabulary: &Vocabulary,
    sentences: impl Iterator<Item = &'a str>,
    groups: impl Iterator<Item = Vec<&'a str>>,
    (passes, seed): (usize, u64),
    report: &dyn Fn(f32, f64) -> Result<()>,
) -> Result<Vec<u8>> {
    let (lessons, mut rng) = (Lessons::new(vocabulary, sentences, groups), Rng::with_seed(seed));
    let mut order = Vec::new();
    for _ in 0..passes {
        let start = order.len();
        order.extend(lessons.sentences.iter().map(|sentence| &**sentence));
        rng.shuffle(&mut order[start..]);
    }
    let (count, mut waiting) = (order.len() as f32, order.into_iter());
    let mut weights = first_weights(&mut rng);
    let zeros = || weights.layers.0.each_ref().map(|layer| Array2::<f32>::zeros(layer.dim()));
    let (mut means, mut squares) = (zeros(), zeros());
    let mut row_squares = [(); 2].map(|()| vec![FIRST_SQUARES; ROWS]);
    let (mut steps, mut loss, mut gaps) = (0, 0.0, 0);
    while waiting.len() > 0 {
        let mut batch = Batch::default();
        while batch.words.len() < BATCH_WORDS
            && lessons.add_message(&mut waiting, &mut batch, &mut rng)
        {}
        let gradient = weights.gradient(&batch);
        (steps, loss, gaps) = (steps + 1, loss + gradient.loss, gaps + batch.gaps.len());
        let left = waiting.len() as f32 / count;
        let pace = (2.0 * left).min(steps as f32 / WARM_UP_STEPS).min(1.0);
        for (n, slopes) in gradient.layers.iter().enumerate() {
            let each = Zip::from(&mut weights.layers.0[n]).and(&mut means[n]).and(&mut squares[n]);
            each.and(slopes).for_each(|weight, mean, square, &slope| {
                // The constants keep a unit that never fires from decaying into slow, denormal floats.
                *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * slope + 1e-20;
                *square =
                    SQUARES_MOMENTUM * *square + (1.0 - SQUARES_MOMENTUM) * slope * slope + 1e-12;
                *weight -= pace * LAYER_RATE * *mean / square.sqrt();
            });
        }
        for (n, slopes) in gradient.tables.iter().enumerate() {
            move_rows(&mut weights.tables[n], &mut row_squares[n], slopes, pace * TABLE_RATE);
        }
        if steps % REPORTED_STEPS == 0 {
            report(1.0 - left, loss / gaps as f64)?;
            (loss, gaps) = (0.0, 0);
        }
    }
    Ok(network::to_bytes(&weights.layers, [&weights.tables[0], &weights.tables[1]]))
}

fn first_weights(rng: &mut Rng) -> Weights {
    let mut uniform = |bound: f32| bound * (2.0 * rng.f32() - 1.0);
    let layers = LAYERS.map(|(inputs, outputs)| {
        Array2::from_shape_simple_fn((inputs + 1, outputs), || {
            uniform((3.0 / inputs as f32).sqrt())
        })
    });
    let tables = [0.1, 0.02]
        .map(|bound| (0..ROWS).map(|_| std::array::from_fn(|_| uniform(bound))).collect());
    Weights { layers: Layers(layers), tables }
}

fn move_rows(table: &mut [Vector], squares: &mut [f32], slopes: &[(Rows, Vector)], rate: f32) {
    for (rows, slopes) in slopes {
        let square = network::fit(slopes, slopes) / slopes.len() as f32;
        for row in rows.map(usize::from) {
            squares[row] += square;
            let step = rate / squares[row].sqrt();
            table[row].iter_mut().zip(slopes).for_each(|(value, slope)| *value -= step * slope);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::lessons::Gap;
    use super::super::network::Network;
    use super::*;

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        let rows = |first: u16| std::array::from_fn(|slot| 8 * first + slot as u16);
        let gap = |words| Gap { words, texts: vec![(rows(0), 0.0), (rows(1), 0.5)] };
        let words = (0..17).map(rows).collect();
        let batch =
            Batch { words, messages: vec![0..10, 10..17], gaps: vec![gap(5..7), gap(13..14)] };
        let mut weights = first_weights(&mut Rng::with_seed(1));
        weights.tables[1].as_flattened_mut().iter_mut().for_each(|value| *value *= 20.0);
        let gradient = weights.gradient(&batch);
        let mut check = |expected: f32, weight: &dyn Fn(&mut Weights) -> &mut f32| {
            let [above, below, _] = [0.01, -0.02, 0.01].map(|step| {
                *weight(&mut weights) += step;
                weights.gradient(&batch).loss as f32
            });
            let found = (above - below) / 0.02;
            assert!((found - expected).abs() < 0.03 * expected.abs() + 5e-5, "{found} {expected}");
        };
        // A gate and an input of each direction, and words that only the automata can have seen.
        for (layer, column) in [(0, 3), (0, 70), (0, 130), (0, 200), (1, 5), (1, 6), (2, 7)] {
            check(gradient.layers[layer][(2, column)], &|each| {
                &mut each.layers.0[layer][(2, column)]
            });
        }
        for word in [1, 3, 9, 16] {
            check(gradient.tables[0][word].1[4], &|each| &mut each.tables[0][8 * word][4]);
        }
    }

    #[test]
    fn the_file_holds_the_network_as_trained() {
        let weights = first_weights(&mut Rng::with_seed(1));
        let bytes = network::to_bytes(&weights.layers, [&weights.tables[0], &weights.tables[1]]);
        let network = Network::new(&bytes).unwrap();
        assert_eq!(network.layers.0, weights.layers.0);
        for table in 0..2 {
            let rows = [0, 1, 2, 3, 500, 501, 32_766, 32_767];
            let pairs = network.vector(table, rows).into_iter().zip(weights.vector(table, rows));
            pairs.for_each(|(read, trained)| assert!((read - trained).abs() < 0.013));
        }
        assert!(Network::new(&bytes[..bytes.len() - 1]).is_err());
    }
}
