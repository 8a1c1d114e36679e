//! Sums of regression trees, so that LightGBM is needed to train a pack but not to use one.

use serde::Deserialize;

use crate::error::{Result, invalid};

mod block;

use block::{Lanes, MOST_LEAVES, ROWS, Split};

/// A tree in LightGBM's layout: a child `c >= 0` is split `c`, and a negative one is leaf `!c`.
#[derive(Deserialize)]
struct Tree {
    /// Column, threshold, child for values up to the threshold, child for the rest.
    splits: Vec<(usize, f32, i32, i32)>,
    leaves: Vec<f32>,
}

/// Trees name their columns, so that a pack still opens after the engine has gained more.
#[derive(Deserialize)]
struct Stored {
    columns: Vec<String>,
    trees: Vec<Tree>,
}

/// Trees over rows of a fixed width. They are many times faster on many rows than on one.
pub struct Forest {
    /// For each column, rising. A value's bin is the number of those below it.
    thresholds: Vec<Vec<f32>>,
    /// The columns that have any.
    read: Vec<usize>,
    trees: Vec<block::Tree>,
}

impl Forest {
    /// Reads a pack's trees, for rows that have `columns`.
    pub fn from_json(json: &str, columns: &[impl AsRef<str>]) -> Result<Self> {
        let [all, _] = Self::parted(json, columns, columns.len())?;
        Ok(all)
    }

    /// The same in two forests: the trees that read only the first `width` columns, and the others.
    pub fn parted(json: &str, columns: &[impl AsRef<str>], width: usize) -> Result<[Self; 2]> {
        let Stored { columns: names, trees } = serde_json::from_str(json)?;
        let places =
            names.iter().map(|name| match columns.iter().position(|c| c.as_ref() == name) {
                Some(place) => Ok(place),
                None => invalid(format!("the trees need {name}; upgrade fstnorm to use this pack")),
            });
        let places = places.collect::<Result<Vec<_>>>()?;
        let (narrow, wide): (Vec<_>, _) = trees.into_iter().partition(|tree| {
            tree.splits.iter().all(|split| places.get(split.0).is_some_and(|&at| at < width))
        });
        Ok([Self::new(&narrow, &places, width)?, Self::new(&wide, &places, columns.len())?])
    }

    fn new(trees: &[Tree], places: &[usize], width: usize) -> Result<Self> {
        if !trees.iter().all(|tree| tree.is_whole(places.len())) {
            return invalid(format!("expected whole trees of at most {MOST_LEAVES} leaves"));
        }
        let mut thresholds = vec![Vec::new(); width];
        for &(column, threshold, ..) in trees.iter().flat_map(|tree| &tree.splits) {
            thresholds[places[column]].push(unrounded(threshold));
        }
        for own in &mut thresholds {
            own.sort_by(f32::total_cmp);
            own.dedup();
            if own.len() > usize::from(u8::MAX) {
                return invalid("expected at most 255 thresholds for a column");
            }
        }
        let trees = trees.iter().map(|tree| tree.arranged(places, &thresholds)).collect();
        let read = (0..width).filter(|&column| !thresholds[column].is_empty()).collect();
        Ok(Self { thresholds, read, trees })
    }

    /// The number of columns in a row.
    pub fn width(&self) -> usize {
        self.thresholds.len()
    }

    /// The columns that some tree splits on, rising.
    pub fn read_columns(&self) -> &[usize] {
        &self.read
    }

    /// The sum of the leaves that each row reaches. The rows lie end to end.
    pub fn scores(&self, rows: &[f32]) -> Vec<f32> {
        let (mut scores, width) =
            (Vec::with_capacity(rows.len() / self.width().max(1)), self.width());
        let mut columns = vec![[0; ROWS]; width];
        for rows in rows.chunks(ROWS * width.max(1)) {
            for &column in &self.read {
                columns[column] = self.block_bins(rows, width, column);
            }
            scores.extend(&block::scores(&self.trees, &columns)[..rows.len() / width]);
        }
        scores
    }

    /// The same for `count` rows that have only a bin for each of [`Self::read_columns`].
    pub fn scores_of_bins(&self, bins: &[u8], count: usize) -> Vec<f32> {
        let (mut scores, mut columns) = (Vec::with_capacity(count), vec![[0; ROWS]; self.width()]);
        while scores.len() < count {
            let rows = ROWS.min(count - scores.len());
            for row in 0..rows {
                let own = &bins[(scores.len() + row) * self.read.len()..];
                self.read.iter().zip(own).for_each(|(&column, &bin)| columns[column][row] = bin);
            }
            scores.extend(&block::scores(&self.trees, &columns)[..rows]);
        }
        scores
    }

    /// For each row of this `width`, its bins in these `columns`.
    pub fn bins(&self, rows: &[f32], width: usize, columns: &[usize]) -> Vec<u8> {
        let mut bins = vec![0; rows.len() / width * columns.len()];
        for (rows, bins) in
            rows.chunks(ROWS * width).zip(bins.chunks_mut(ROWS * columns.len().max(1)))
        {
            for (at, &column) in columns.iter().enumerate() {
                let own = self.block_bins(rows, width, column);
                bins.chunks_mut(columns.len()).zip(own).for_each(|(row, bin)| row[at] = bin);
            }
        }
        bins
    }

    /// All that the trees can tell about `value` in `column`.
    pub fn bin(&self, column: usize, value: f32) -> u8 {
        bin(&self.thresholds[column], value)
    }

    fn block_bins(&self, rows: &[f32], width: usize, column: usize) -> Lanes<u8> {
        let mut values = [0.0; ROWS];
        values
            .iter_mut()
            .zip(rows.chunks_exact(width))
            .for_each(|(value, row)| *value = row[column]);
        block::bins(&self.thresholds[column], &values)
    }
}

impl Tree {
    /// Whether it refers only to what there is, and has no loop.
    fn is_whole(&self, column_count: usize) -> bool {
        let has = |parent: usize, child: i32| match usize::try_from(child) {
            Ok(split) => (parent + 1..self.splits.len()).contains(&split),
            Err(_) => (!child as usize) < self.leaves.len(),
        };
        let mut splits = self.splits.iter().enumerate();
        (1..=MOST_LEAVES).contains(&self.leaves.len())
            && self.splits.len() < MOST_LEAVES
            && splits.all(|(at, own)| own.0 < column_count && has(at, own.2) && has(at, own.3))
    }

    fn arranged(&self, places: &[usize], thresholds: &[Vec<f32>]) -> block::Tree {
        let first_split = (MOST_LEAVES + self.splits.len()) as i32 - 1;
        let node = |child: i32| if child < 0 { !child } else { first_split - child } as u8;
        let splits = self.splits.iter().rev().map(|&(column, threshold, low, high)| Split {
            column: places[column] as u32,
            low: node(low),
            high: node(high),
            bin: bin(&thresholds[places[column]], unrounded(threshold)),
        });
        let leaves = std::array::from_fn(|leaf| self.leaves.get(leaf).copied().unwrap_or(0.0));
        block::Tree { splits: splits.collect(), leaves }
    }
}

fn bin(thresholds: &[f32], value: f32) -> u8 {
    thresholds.partition_point(|&threshold| threshold < value) as u8
}

/// Packs of format 1 have LightGBM's threshold just below zero rounded to `-0.0`.
fn unrounded(threshold: f32) -> f32 {
    if threshold == 0.0 && threshold.is_sign_negative() { -f32::MIN_POSITIVE } else { threshold }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn forest(splits: &str) -> Result<Forest> {
        let trees = format!("[[{splits}, [1, 2, 4]], [[], [0.5]]]");
        Forest::from_json(&format!(r#"{{"columns": ["a", "b"], "trees": {trees}}}"#), &["b", "a"])
    }

    #[test]
    fn sums_the_leaves_that_each_row_reaches() {
        let forest = forest("[[0, 0.5, -1, 1], [1, 2.0, -2, -3]]").unwrap();
        let (rows, expected) =
            ([9.0, 0.5, 2.0, 1.0, 3.0, 1.0].repeat(25), [1.5, 2.5, 4.5].repeat(25));
        assert_eq!(forest.scores(&rows), expected);
        assert_eq!(forest.scores_of_bins(&forest.bins(&rows, 2, &[0, 1]), 75), expected);
    }

    #[test]
    fn zero_is_above_a_threshold_of_minus_zero() {
        let forest = forest("[[0, -0.0, -1, 1], [0, 0.0, -2, -3]]").unwrap();
        assert_eq!(forest.scores(&[0.0, -1.0, 0.0, 0.0, 0.0, 1.0]), [1.5, 2.5, 4.5]);
    }

    #[test]
    fn refuses_loops_and_what_is_missing() {
        for splits in ["[[0, 0, 0, -1]]", "[[2, 0, -1, -2]]", "[[0, 0, -1, -4]]"] {
            assert!(forest(splits).is_err());
        }
    }
}
