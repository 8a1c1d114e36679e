//! The loss of a batch, and its gradient by backpropagation.

use ndarray::{Array2, ArrayView2, Axis, concatenate};

use super::features::Rows;
use super::lessons::Batch;
use super::network::{self, GATES, INPUTS, Layers, STATES, Vector, WIDTH, rows};

/// A network in training.
pub struct Weights {
    pub layers: Layers,
    pub tables: [Vec<Vector>; 2],
}

pub struct Gradient {
    /// Summed over the gaps, in nats.
    pub loss: f64,
    pub layers: [Array2<f32>; 3],
    /// For each table, some rows and the gradient that they share.
    pub tables: [Vec<(Rows, Vector)>; 2],
}

fn add(sum: &mut [f32], scale: f32, values: &[f32]) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
}

impl Weights {
    pub fn vector(&self, table: usize, rows: Rows) -> Vector {
        let mut sum = [0.0; WIDTH];
        rows.iter().for_each(|&row| add(&mut sum, 1.0, &self.tables[table][usize::from(row)]));
        sum
    }

    pub fn gradient(&self, batch: &Batch) -> Gradient {
        let vectors = Vec::from_iter(batch.words.iter().map(|&rows| self.vector(0, rows)));
        let gates =
            self.layers.gates(rows(vectors.as_flattened(), WIDTH)).into_raw_vec_and_offset().0;
        let gates = Vec::from_iter(gates.chunks(GATES));
        let (mut states, mut own, mut inputs) = (Vec::new(), Vec::new(), Vec::new());
        for message in &batch.messages {
            network::scan(&gates[message.clone()], 1.0, &mut own);
            states.extend_from_slice(&own);
        }
        for gap in &batch.gaps {
            network::gather(&gap.words, &states, |at| &vectors[at], &mut inputs);
        }
        let (hidden, queries) = self.layers.queries(&inputs);

        let (loss, of_queries, of_texts) =
            self.softmax(batch, &queries.into_raw_vec_and_offset().0);
        let (last, mut of_hidden) = self.back(2, hidden.view(), rows(&of_queries, WIDTH));
        of_hidden.zip_mut_with(&hidden, |slope, &value| *slope *= f32::from(value > 0.0));
        let (middle, of_inputs) = self.back(1, rows(&inputs, INPUTS), of_hidden.view());
        let mut of_states = vec![[[0.0; STATES]; 2]; vectors.len()];
        let mut of_words = Vec::from_iter(batch.words.iter().map(|&rows| (rows, [0.0; WIDTH])));
        for (gap, slopes) in batch.gaps.iter().zip(flat(&of_inputs).chunks(INPUTS)) {
            add(&mut of_states[gap.words.start - 1][0], 1.0, slopes);
            add(&mut of_states[gap.words.end][1], 1.0, &slopes[STATES..]);
            for (at, slopes) in
                network::neighbours(&gap.words).zip(slopes[2 * STATES..].chunks(WIDTH))
            {
                add(&mut of_words[at].1, 1.0, slopes);
            }
        }
        let of_gates = scan_back(batch, &gates, &states, &of_states);
        let (first, of_vectors) =
            self.back(0, rows(vectors.as_flattened(), WIDTH), rows(&of_gates, GATES));
        for (word, slopes) in of_words.iter_mut().zip(flat(&of_vectors).chunks(WIDTH)) {
            add(&mut word.1, 1.0, slopes);
        }
        Gradient { loss, layers: [first, middle, last], tables: [of_words, of_texts] }
    }

    /// The loss, and its gradient by the queries and by the texts.
    fn softmax(&self, batch: &Batch, queries: &[f32]) -> (f64, Vec<f32>, Vec<(Rows, Vector)>) {
        let (mut loss, mut of_queries, mut of_texts) = (0.0, vec![0.0; queries.len()], Vec::new());
        let each =
            batch.gaps.iter().zip(queries.as_chunks::<WIDTH>().0).zip(of_queries.chunks_mut(WIDTH));
        for ((gap, query), of_query) in each {
            let scored = Vec::from_iter(gap.texts.iter().map(|&(rows, prior)| {
                let vector = self.vector(1, rows);
                (prior + network::fit(query, &vector), vector)
            }));
            let best = scored.iter().fold(f32::MIN, |best, each| best.max(each.0));
            let whole = best + scored.iter().map(|each| (each.0 - best).exp()).sum::<f32>().ln();
            loss += f64::from(whole - scored[0].0);
            for (number, (score, vector)) in scored.iter().enumerate() {
                let slope = (score - whole).exp() - f32::from(number == 0);
                // Most rivals are already hopeless, and moving their rows is most of the work.
                if slope.abs() > 1e-4 {
                    add(of_query, slope, vector);
                    of_texts.push((gap.texts[number].0, query.map(|value| slope * value)));
                }
            }
        }
        (loss, of_queries, of_texts)
    }

    /// The gradient by a layer's weights, and by its inputs.
    fn back(
        &self,
        layer: usize,
        inputs: ArrayView2<'_, f32>,
        of_outputs: ArrayView2<'_, f32>,
    ) -> (Array2<f32>, Array2<f32>) {
        let weights = self.layers.0[layer].view().split_at(Axis(0), inputs.ncols()).0;
        let of_bias = of_outputs.sum_axis(Axis(0)).insert_axis(Axis(0));
        (concatenate![Axis(0), inputs.t().dot(&of_outputs), of_bias], of_outputs.dot(&weights.t()))
    }
}

fn flat(values: &Array2<f32>) -> Vec<f32> {
    values.as_slice().map_or_else(|| values.iter().copied().collect(), Vec::from)
}

/// The gradient by the gates, before they are squashed.
fn scan_back(
    batch: &Batch,
    gates: &[&[f32]],
    states: &[[[f32; STATES]; 2]],
    of_states: &[[[f32; STATES]; 2]],
) -> Vec<f32> {
    let mut of_gates = vec![0.0; gates.len() * GATES];
    for (message, direction) in batch.messages.iter().flat_map(|each| [(each, 0), (each, 1)]) {
        let mut slopes = [0.0; STATES];
        for step in 0..message.len() {
            let at = if direction == 0 { message.end - 1 - step } else { message.start + step };
            let before = match step + 1 < message.len() {
                true => states[at + 2 * direction - 1][direction],
                false => [0.0; STATES],
            };
            let own = 2 * STATES * direction..2 * STATES * (direction + 1);
            let (kept, new) = gates[at][own.clone()].split_at(STATES);
            let (of_kept, of_new) = of_gates[at * GATES..][own].split_at_mut(STATES);
            for n in 0..STATES {
                let slope = slopes[n] + of_states[at][direction][n];
                let squashing = 0.5 * (1.0 - (2.0 * kept[n] - 1.0).abs()).powi(2);
                of_kept[n] = slope * (before[n] - new[n]) * squashing;
                of_new[n] = slope * (1.0 - kept[n]);
                slopes[n] = slope * kept[n];
            }
        }
    }
    of_gates
}
