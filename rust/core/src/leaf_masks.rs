//! Scores a forest without descending its trees (after QuickScorer, Lucchese et al. 2015).
//!
//! Each tree has a bit for each leaf, from left to right. A value above a split's threshold clears
//! the leaves on that split's left, and the leaf that a row reaches is the first that remains. So
//! columns can be applied in any order, and those that several rows share need be applied only once.

use crate::error::{Result, invalid};
use crate::forest::Tree;

const MOST_LEAVES: usize = u32::BITS as usize;
/// Sums are kept in this many parts, whose additions the processor overlaps.
const LANES: usize = 8;

/// For each tree, the leaves that a row may still reach.
pub type Mask = Vec<u32>;

struct Column {
    /// Rising.
    thresholds: Vec<f32>,
    /// For a value above the first `n` thresholds, from 1: a mask. They lie end to end.
    masks: Vec<u32>,
}

/// The same function as a [`crate::forest::Forest`] of these trees.
pub struct LeafMasks {
    columns: Vec<Column>,
    leaves: Vec<[f32; MOST_LEAVES]>,
}

impl LeafMasks {
    /// The trees must have passed [`crate::forest::Forest::new`].
    pub fn new(trees: &[Tree], width: usize) -> Result<Self> {
        let mut leaves = vec![[0.0; MOST_LEAVES]; trees.len().next_multiple_of(LANES).max(LANES)];
        let mut splits = vec![Vec::new(); width];
        for (number, tree) in trees.iter().enumerate() {
            let mut found = Vec::new();
            let root = if tree.splits.is_empty() { !0 } else { 0 };
            let mut note = |column: u32, threshold, left| {
                splits[column as usize].push((threshold, number, left))
            };
            if tree.splits.len() >= MOST_LEAVES
                || order_leaves(tree, root, &mut found, &mut note).is_none()
            {
                return invalid(format!("expected trees of at most {MOST_LEAVES} leaves"));
            }
            leaves[number][..found.len()].copy_from_slice(&found);
        }
        let columns = splits.into_iter().map(|splits| Column::new(splits, leaves.len()));
        Ok(Self { columns: columns.collect::<Result<_>>()?, leaves })
    }

    /// The mask of a row of which nothing is known.
    pub fn whole(&self) -> Mask {
        vec![u32::MAX; self.leaves.len()]
    }

    /// All that the trees can tell about `value` in `column`.
    pub fn bin(&self, column: usize, value: f32) -> u8 {
        self.columns[column].thresholds.partition_point(|&threshold| threshold < value) as u8
    }

    /// Clears the leaves that a value of this bin cannot reach.
    #[inline(always)]
    pub fn apply(&self, mask: &mut [u32], column: usize, bin: u8) {
        if let Some(row) = usize::from(bin).checked_sub(1) {
            let allowed = &self.columns[column].masks[row * mask.len()..][..mask.len()];
            mask.iter_mut().zip(allowed).for_each(|(own, allowed)| *own &= allowed);
        }
    }

    /// The score of a row, each of whose columns has been applied to one of the two masks.
    #[inline(always)]
    pub fn score(&self, one: &[u32], other: &[u32]) -> f32 {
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

/// Adds the leaves under `node` to `found`, and returns their bits. None if there are too many.
fn order_leaves(
    tree: &Tree,
    node: i32,
    found: &mut Vec<f32>,
    note: &mut impl FnMut(u32, f32, u32),
) -> Option<u32> {
    if node < 0 {
        found.push(*tree.leaves.get(!node as usize)?);
        return 1_u32.checked_shl(found.len() as u32 - 1);
    }
    let &(column, threshold, low, high) = tree.splits.get(node as usize)?;
    let left = order_leaves(tree, low, found, note)?;
    note(column, threshold, left);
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
