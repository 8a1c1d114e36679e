//! Scores a block of rows at once, each in one byte of the processor's vectors.
//!
//! No tree is descended, since no branch in it can be predicted. Every split is worked out for every
//! row, from the leaves up: it passes on the number of a leaf from one child or from the other.

use std::hint::select_unpredictable;

/// How many rows a block has.
pub(super) const ROWS: usize = 64;
pub(super) const MOST_LEAVES: usize = 32;
/// A tree's leaves are its first nodes, and its splits the others.
const NODES: usize = 2 * MOST_LEAVES;

/// One value for each row.
pub(super) type Lanes<T> = [T; ROWS];

#[derive(Clone, Copy)]
pub(super) struct Split {
    pub column: u32,
    /// The node for bins up to `bin`, and that for the rest.
    pub low: u8,
    pub high: u8,
    pub bin: u8,
}

pub(super) struct Tree {
    /// Children come before their parents.
    pub splits: Vec<Split>,
    pub leaves: [f32; MOST_LEAVES],
}

/// For each value, how many of the thresholds are below it.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub(super) fn bins(thresholds: &[f32], values: &Lanes<f32>) -> Lanes<u8> {
    let mut counts = [0_u32; ROWS];
    for &threshold in thresholds {
        for (count, &value) in counts.iter_mut().zip(values) {
            *count += u32::from(threshold < value);
        }
    }
    counts.map(|count| count as u8)
}

/// For each row, the sum of the leaves that it reaches.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub(super) fn scores(trees: &[Tree], columns: &[Lanes<u8>]) -> Lanes<f32> {
    let mut nodes: [Aligned; NODES] = std::array::from_fn(|leaf| Aligned([leaf as u8; ROWS]));
    let mut sums = [0.0; ROWS];
    for tree in trees {
        let mut root = 0;
        for (split, node) in tree.splits.iter().zip(MOST_LEAVES..NODES) {
            let [low, high] = [split.low, split.high].map(|own| &nodes[usize::from(own) % NODES].0);
            nodes[node].0 = chosen(&columns[split.column as usize], split.bin, low, high);
            root = node;
        }
        for (sum, &leaf) in sums.iter_mut().zip(&nodes[root].0) {
            *sum += tree.leaves[usize::from(leaf) % MOST_LEAVES];
        }
    }
    sums
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Aligned(Lanes<u8>);

#[inline(always)]
fn chosen(bins: &Lanes<u8>, last_low_bin: u8, low: &Lanes<u8>, high: &Lanes<u8>) -> Lanes<u8> {
    let mut leaves = [0; ROWS];
    for row in 0..ROWS {
        // With an `if`, the compiler may take the rows one by one.
        leaves[row] = select_unpredictable(bins[row] <= last_low_bin, low[row], high[row]);
    }
    leaves
}
