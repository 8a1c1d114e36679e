//! Sums of regression trees, so that LightGBM is needed to train a pack but not to use one.
//!
//! They are scored without descending them (after QuickScorer, Lucchese et al. 2015).
//!
//! Each tree has a bit for each leaf, from left to right. A value above a split's threshold clears
//! the leaves on that split's left, and the leaf that a row reaches is the first that remains. So
//! columns can be applied in any order, and those that several rows share need be applied only once.

use serde::Deserialize;

use crate::error::{Result, invalid};

const MOST_LEAVES: usize = u32::BITS as usize;
/// Sums are kept in this many parts, whose additions the processor overlaps.
const LANES: usize = 8;

struct Column {
    /// Rising.
    thresholds: Vec<f32>,
    /// For a value above the first `n` thresholds, from 1: a mask, which has for each tree the
    /// leaves that a row may still reach. They lie end to end.
    masks: Vec<u32>,
}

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

/// Trees over rows of a fixed width.
pub struct Forest {
    columns: Vec<Column>,
    leaves: Vec<[f32; MOST_LEAVES]>,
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
        let mut leaves = vec![[0.0; MOST_LEAVES]; trees.len().next_multiple_of(LANES).max(LANES)];
        let mut splits = vec![Vec::new(); width];
        for (number, tree) in trees.iter().enumerate() {
            let (mut found, root) = (Vec::new(), if tree.splits.is_empty() { !0 } else { 0 });
            let mut note = |column: usize, threshold: f32, left| {
                // Packs of format 1 have LightGBM's threshold just below zero rounded to `-0.0`.
                let is_rounded = threshold == 0.0 && threshold.is_sign_negative();
                let threshold = if is_rounded { -f32::MIN_POSITIVE } else { threshold };
                splits[*places.get(column)?].push((threshold, number, left));
                Some(())
            };
            if tree.splits.len() >= MOST_LEAVES
                || order_leaves(tree, root, &mut found, &mut note).is_none()
            {
                return invalid(format!("expected whole trees of at most {MOST_LEAVES} leaves"));
            }
            leaves[number][..found.len()].copy_from_slice(&found);
        }
        let columns = splits.into_iter().map(|splits| Column::new(splits, leaves.len()));
        Ok(Self { columns: columns.collect::<Result<_>>()?, leaves })
    }

    /// The number of columns in a row.
    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// The sum of the leaves that `row` reaches.
    pub fn score_row(&self, row: &[f32]) -> f32 {
        score_row(self, row)
    }

    /// Whether any tree splits on it.
    pub fn reads(&self, column: usize) -> bool {
        !self.columns[column].thresholds.is_empty()
    }

    /// The scores of `count` rows that lie end to end in `bins`, and have `columns`. They have
    /// the same bins in the other columns, which are `shared`.
    pub fn scores(
        &self,
        shared: &[(usize, u8)],
        columns: &[usize],
        bins: &[u8],
        count: usize,
    ) -> Vec<f32> {
        scores(self, shared, columns, bins, count)
    }

    /// The mask of a row of which nothing is known.
    fn whole(&self) -> Vec<u32> {
        vec![u32::MAX; self.leaves.len()]
    }

    /// All that the trees can tell about `value` in `column`.
    pub fn bin(&self, column: usize, value: f32) -> u8 {
        self.columns[column].thresholds.partition_point(|&threshold| threshold < value) as u8
    }

    /// Clears the leaves that a value of this bin cannot reach.
    #[inline(always)]
    fn apply(&self, mask: &mut [u32], column: usize, bin: u8) {
        if let Some(row) = usize::from(bin).checked_sub(1) {
            // Only a damaged record has a bin past the last.
            let allowed = self.columns[column].masks.get(row * mask.len()..).unwrap_or_default();
            mask.iter_mut().zip(allowed).for_each(|(own, allowed)| *own &= allowed);
        }
    }

    /// The score of a row, each of whose columns has been applied to one of the two masks.
    #[inline(always)]
    fn score(&self, one: &[u32], other: &[u32]) -> f32 {
        let mut sums = [0.0; LANES];
        let (one, other) = (one.as_chunks::<LANES>().0, other.as_chunks::<LANES>().0);
        for ((one, other), leaves) in one.iter().zip(other).zip(self.leaves.as_chunks::<LANES>().0)
        {
            for lane in 0..LANES {
                sums[lane] +=
                    leaves[lane][(one[lane] & other[lane]).trailing_zeros() as usize % MOST_LEAVES];
            }
        }
        sums.iter().sum()
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1"))]
fn score_row(trees: &Forest, row: &[f32]) -> f32 {
    let mut mask = trees.whole();
    for (column, &value) in row.iter().enumerate() {
        trees.apply(&mut mask, column, trees.bin(column, value));
    }
    trees.score(&mask, &mask)
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1"))]
fn scores(
    trees: &Forest,
    shared: &[(usize, u8)],
    columns: &[usize],
    bins: &[u8],
    count: usize,
) -> Vec<f32> {
    let rows = || (0..count).map(|number| &bins[number * columns.len()..][..columns.len()]);
    // A higher bin clears all that a lower one does, so the lowest of each column is shared too.
    let mut lowest = vec![u8::MAX; columns.len()];
    for row in rows() {
        lowest.iter_mut().zip(row).for_each(|(least, &bin)| *least = bin.min(*least));
    }
    let (mut common, mut own, mut scores) =
        (trees.whole(), trees.whole(), Vec::with_capacity(count));
    for (column, bin) in shared.iter().copied().chain(columns.iter().copied().zip(lowest.clone())) {
        trees.apply(&mut common, column, bin);
    }
    for row in rows() {
        own.fill(u32::MAX);
        for ((&column, &bin), &least) in columns.iter().zip(row).zip(&lowest) {
            if bin != least {
                trees.apply(&mut own, column, bin);
            }
        }
        scores.push(trees.score(&common, &own));
    }
    scores
}

/// Adds the leaves under `node` to `found`, and returns their bits. None if there are too many,
/// or the tree refers to what it does not have.
fn order_leaves(
    tree: &Tree,
    node: i32,
    found: &mut Vec<f32>,
    note: &mut impl FnMut(usize, f32, u32) -> Option<()>,
) -> Option<u32> {
    if node < 0 {
        found.push(*tree.leaves.get(!node as usize)?);
        return 1_u32.checked_shl(found.len() as u32 - 1);
    }
    let &(column, threshold, low, high) = tree.splits.get(node as usize)?;
    [low, high].iter().all(|&child| child < 0 || child > node).then_some(())?;
    let left = order_leaves(tree, low, found, note)?;
    note(column, threshold, left)?;
    Some(left | order_leaves(tree, high, found, note)?)
}

impl Column {
    /// `splits` has each one's threshold, its tree, and the leaves on its left.
    fn new(mut splits: Vec<(f32, usize, u32)>, tree_count: usize) -> Result<Self> {
        splits.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut thresholds, mut masks, mut mask) =
            (Vec::new(), Vec::new(), vec![u32::MAX; tree_count]);
        for same in splits.chunk_by(|a, b| a.0 == b.0) {
            if thresholds.len() == usize::from(u8::MAX) {
                return invalid("expected at most 255 thresholds for a column");
            }
            same.iter().for_each(|&(_, tree, left)| mask[tree] &= !left);
            thresholds.push(same[0].0);
            masks.extend(&mask);
        }
        Ok(Self { thresholds, masks })
    }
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
        let scores = [[9.0, 0.5], [2.0, 1.0], [3.0, 1.0]].map(|row| forest.score_row(&row));
        assert_eq!(scores, [1.5, 2.5, 4.5]);
    }

    #[test]
    fn zero_is_above_a_threshold_of_minus_zero() {
        let forest = forest("[[0, -0.0, -1, 1], [0, 0.0, -2, -3]]").unwrap();
        assert_eq!([-1.0, 0.0, 1.0].map(|value| forest.score_row(&[0.0, value])), [1.5, 2.5, 4.5]);
    }

    #[test]
    fn refuses_loops_and_what_is_missing() {
        for splits in ["[[0, 0, 0, -1]]", "[[2, 0, -1, -2]]", "[[0, 0, -1, -4]]"] {
            assert!(forest(splits).is_err());
        }
    }
}
