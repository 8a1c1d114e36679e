//! Sums of regression trees, so that LightGBM is needed to train a pack but not to use one.

use serde::Deserialize;

use crate::error::{Result, invalid};

/// A tree in LightGBM's layout: a child `c >= 0` is split `c`, and a negative one is leaf `!c`.
#[derive(Deserialize)]
pub struct Tree {
    /// Column, threshold, child for values up to the threshold, child for the rest.
    pub splits: Vec<(u32, f32, i32, i32)>,
    /// The value of each leaf.
    pub leaves: Vec<f32>,
}

/// Trees as a pack stores them. They name their columns, so that the pack still opens after the
/// engine has gained more.
#[derive(Deserialize)]
pub struct StoredForest {
    columns: Vec<String>,
    trees: Vec<Tree>,
}

impl StoredForest {
    /// The trees, over rows that have `columns`.
    pub fn trees_from_json(json: &str, columns: &[String]) -> Result<Vec<Tree>> {
        let Self { columns: names, mut trees } = serde_json::from_str(json)?;
        let mut places = Vec::new();
        for name in &names {
            let Some(place) = columns.iter().position(|each| each == name) else {
                return invalid(format!("the trees need {name}; upgrade fstnorm to use this pack"));
            };
            places.push(place as u32);
        }
        for split in trees.iter_mut().flat_map(|tree| &mut tree.splits) {
            split.0 = places.get(split.0 as usize).copied().unwrap_or(u32::MAX);
        }
        Ok(trees)
    }
}

/// A split or a leaf. A leaf is its own child, so every row can take the same number of steps.
#[derive(Clone, Copy)]
struct Node {
    column: u32,
    threshold_or_value: f32,
    children: [u32; 2],
}

/// Trees over rows of a fixed width.
pub struct Forest {
    /// Each tree's nodes, root first, and its depth.
    trees: Vec<(Vec<Node>, usize)>,
    width: usize,
}

/// Rows that descend a tree together: their steps are independent, so the processor overlaps them.
const LANES: usize = 8;

impl Forest {
    /// Checks that every path ends in a leaf and reads only columns below `width`.
    pub fn new(trees: &[Tree], width: usize) -> Result<Self> {
        match trees.iter().map(|tree| flatten(tree, width)).collect() {
            Some(trees) if width > 0 => Ok(Self { trees, width }),
            _ => invalid("a tree refers to a column, split or leaf that does not exist"),
        }
    }

    /// The number of columns in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// One score for each row of `rows`, which lie end to end.
    pub fn scores(&self, rows: &[f32]) -> Vec<f32> {
        let mut scores = Vec::with_capacity(rows.len() / self.width + LANES);
        for block in rows.chunks(LANES * self.width) {
            let count = block.len() / self.width;
            let starts: [usize; LANES] = std::array::from_fn(|lane| lane % count * self.width);
            let mut sums = [0.0; LANES];
            for (nodes, depth) in &self.trees {
                let mut at = [0; LANES];
                for _ in 0..*depth {
                    for (at, start) in at.iter_mut().zip(starts) {
                        let node = &nodes[*at as usize];
                        let above = block[start + node.column as usize] > node.threshold_or_value;
                        *at = node.children[usize::from(above)];
                    }
                }
                for (sum, at) in sums.iter_mut().zip(at) {
                    *sum += nodes[at as usize].threshold_or_value;
                }
            }
            scores.extend(&sums[..count]);
        }
        scores
    }
}

fn flatten(tree: &Tree, width: usize) -> Option<(Vec<Node>, usize)> {
    let count = tree.splits.len() + tree.leaves.len();
    let mut depths = vec![0; count];
    let mut nodes = Vec::with_capacity(count);
    for (index, &(column, threshold_or_value, left, right)) in tree.splits.iter().enumerate() {
        let children = [left, right].map(|c| {
            if c < 0 { (tree.splits.len() as u32).saturating_add(!c as u32) } else { c as u32 }
        });
        for child in children.map(|child| child as usize) {
            if child <= index || child >= count || column as usize >= width {
                return None;
            }
            depths[child] = depths[child].max(depths[index] + 1);
        }
        nodes.push(Node { column, threshold_or_value, children });
    }
    for &threshold_or_value in &tree.leaves {
        nodes.push(Node { column: 0, threshold_or_value, children: [nodes.len() as u32; 2] });
    }
    Some((nodes, depths.into_iter().max()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_the_leaves_that_each_row_reaches() {
        let deep =
            Tree { splits: vec![(0, 0.5, !0, 1), (1, 2.0, !1, !2)], leaves: vec![1.0, 2.0, 4.0] };
        let stump = Tree { splits: vec![], leaves: vec![0.5] };
        let forest = Forest::new(&[deep, stump], 2).unwrap();
        assert_eq!(forest.scores(&[0.5, 9.0, 1.0, 2.0, 1.0, 3.0]), [1.5, 2.5, 4.5]);
    }

    #[test]
    fn refuses_loops_and_missing_columns() {
        for split in [(0, 0.0, 0, !0), (2, 0.0, !0, !1), (0, 0.0, !0, !2)] {
            assert!(Forest::new(&[Tree { splits: vec![split], leaves: vec![0.0; 2] }], 2).is_err());
        }
    }
}
