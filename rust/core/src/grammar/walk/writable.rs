//! What a path can write next, by how much it can spend.

use crate::grammar::byte_set::ByteSet;

const LEVELS: usize = 16;

/// For each whole number of nats, the bytes that cost less than one more. The last has all.
#[derive(Clone, Copy, Default)]
pub(super) struct Writable([ByteSet; LEVELS]);

impl Writable {
    pub const ANYTHING: Self = Self([ByteSet::MAX; LEVELS]);

    pub fn add(&mut self, bytes: ByteSet, cost: f32) {
        self.0[level(cost)..].iter_mut().for_each(|own| *own |= bytes);
    }

    /// At least those that cost no more than this.
    #[inline(always)]
    pub fn within(&self, cost: f32) -> ByteSet {
        self.0[level(cost)]
    }

    /// None of these bytes costs less.
    #[inline(always)]
    pub fn least_cost(&self, bytes: ByteSet) -> f32 {
        let level: u32 = self.0.iter().map(|own| u32::from(own & bytes == 0)).sum();
        if level == LEVELS as u32 { f32::INFINITY } else { level as f32 }
    }
}

#[inline(always)]
fn level(cost: f32) -> usize {
    // Adding this leaves a small number rounded, in the lowest bits. A cast is several times slower.
    const SHIFT: f32 = (3 << 22) as f32;
    let low = if cost < LEVELS as f32 - 0.5 { cost - 0.4999 } else { LEVELS as f32 - 1.0 };
    (low + SHIFT).to_bits() as usize % LEVELS
}
