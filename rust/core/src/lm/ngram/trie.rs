//! KenLM's binary format, version 5, for a trie with 8-bit weights and plain pointers.
//!
//! After the header come the sorted hashes of the words, the tables that give the quantized weights
//! their values, the unigrams, and a bit-packed array for each longer order.

use std::cmp::Ordering;
use std::ops::Range;

use memmap2::Mmap;

use super::{Entry, MAX_CONTEXT, Storage, UNKNOWN, hash_of};
use crate::error::{Result, invalid};

const MAGIC: &[u8] = b"mmap lm http://kheafield.com/code format version 5\n";
const ORDER_AT: usize = 88;
const TYPE_AT: usize = 96;
const COUNTS_AT: usize = 108;
const QUANTIZED_TRIE: u8 = 3;
const WEIGHT_BITS: u64 = 8;
const TABLE_BYTES: usize = 4 << WEIGHT_BITS;
const UNIGRAM_BYTES: usize = 16;
/// So many of a hash's highest bits are looked up, which leaves a line or two of memory to search.
const BUCKET_BITS: u32 = 14;

/// The n-grams of one order. Each has its first word, its weights, and a pointer to the next order.
struct Level {
    at: usize,
    count: u64,
    entry_bits: u64,
    pointer_bits: u64,
    /// Where its table of probabilities is. That of back-offs follows, except at the last level.
    tables_at: usize,
}

pub(super) struct Trie {
    bytes: Mmap,
    hashes_at: usize,
    word_count: u64,
    /// For each bucket, and then for the end: how many words' hashes come before it.
    buckets: Vec<u32>,
    unigrams_at: usize,
    word_bits: u64,
    levels: Vec<Level>,
}

/// Eight bytes at any position; zero past the end, which only a damaged file can lead to.
fn read(bytes: &[u8], at: usize) -> u64 {
    bytes.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |chunk| u64::from_le_bytes(*chunk))
}

fn bucket(hash: u64) -> usize {
    (hash >> (u64::BITS - BUCKET_BITS)) as usize
}

fn bits_for(largest: u64) -> u64 {
    u64::from(u64::BITS - largest.leading_zeros())
}

impl Trie {
    pub(super) fn new(bytes: Mmap) -> Result<Self> {
        let order = read(&bytes, ORDER_AT) as u8 as usize;
        let counts: Vec<u64> = (0..order).map(|n| read(&bytes, COUNTS_AT + 8 * n)).collect();
        let plausible = (2..=MAX_CONTEXT + 1).contains(&order)
            && counts.iter().all(|&count| count < bytes.len() as u64);
        if !bytes.starts_with(MAGIC) || read(&bytes, TYPE_AT) as u8 != QUANTIZED_TRIE || !plausible
        {
            return invalid("expected a KenLM binary made by `build_binary -q 8 -b 8 trie`");
        }

        let vocabulary_at = (COUNTS_AT + 8 * order).next_multiple_of(8);
        let word_count = read(&bytes, vocabulary_at).min(counts[0]);
        let quantizer_at = vocabulary_at + 8 + 8 * counts[0] as usize;
        let unigrams_at = quantizer_at + 8 + (2 * order - 3) * TABLE_BYTES;
        let word_bits = bits_for(counts[0]);
        let mut at = unigrams_at + (counts[0] as usize + 2) * UNIGRAM_BYTES;
        let mut levels = Vec::new();
        for (n, &count) in counts.iter().enumerate().skip(1) {
            let (weights, pointer_bits) = counts.get(n + 1).map_or((1, 0), |&c| (2, bits_for(c)));
            let entry_bits = word_bits + weights * WEIGHT_BITS + pointer_bits;
            let tables_at = quantizer_at + 8 + 2 * (n - 1) * TABLE_BYTES;
            levels.push(Level { at, count, entry_bits, pointer_bits, tables_at });
            at += ((count + 1) * entry_bits).div_ceil(8) as usize + 8;
        }
        let [_version, probability_bits, backoff_bits, ..] =
            read(&bytes, quantizer_at).to_le_bytes();
        if at > bytes.len() || [probability_bits, backoff_bits] != [WEIGHT_BITS as u8; 2] {
            return invalid("expected a whole KenLM binary with 8-bit weights");
        }
        let (hashes_at, mut buckets) = (vocabulary_at + 8, vec![0; (1 << BUCKET_BITS) + 1]);
        for position in 0..word_count as usize {
            buckets[bucket(read(&bytes, hashes_at + 8 * position)) + 1] += 1;
        }
        (1..buckets.len()).for_each(|at| buckets[at] += buckets[at - 1]);
        Ok(Self { bytes, hashes_at, word_count, buckets, unigrams_at, word_bits, levels })
    }

    fn float(&self, at: usize) -> f32 {
        f32::from_bits(read(&self.bytes, at) as u32)
    }

    fn field(&self, level: &Level, index: u64, offset_bits: u64, width_bits: u64) -> u64 {
        let bit = index * level.entry_bits + offset_bits;
        read(&self.bytes, level.at + (bit / 8) as usize) >> (bit % 8) & ((1 << width_bits) - 1)
    }
}

/// The position in `range` at which the rising `values`, all below `bound`, have `wanted`.
///
/// Word numbers follow the words' hashes, and so are spread evenly. Guessing by proportion
/// therefore takes three or four reads, where halving would miss the cache a dozen times.
fn find(range: Range<u64>, bound: u64, wanted: u64, values: impl Fn(u64) -> u64) -> Option<u64> {
    let (mut low, mut high, mut least, mut bound) = (range.start, range.end, 0, bound);
    while low < high {
        let share = (wanted - least) as f32 / bound.saturating_sub(least) as f32;
        let guess = low + ((share * (high - low) as f32) as u64).min(high - low - 1);
        let found = values(guess);
        match found.cmp(&wanted) {
            Ordering::Less => (low, least) = (guess + 1, found + 1),
            Ordering::Greater => (high, bound) = (guess, found),
            Ordering::Equal => return Some(guess),
        }
    }
    None
}

impl Storage for Trie {
    fn order(&self) -> usize {
        self.levels.len() + 1
    }

    fn word(&self, text: &str) -> u32 {
        let hash = hash_of(text);
        let mut positions = self.buckets[bucket(hash)]..self.buckets[bucket(hash) + 1];
        let found =
            positions.find(|&at| read(&self.bytes, self.hashes_at + 8 * at as usize) == hash);
        found.map_or(UNKNOWN, |position| position + 1)
    }

    fn unigram(&self, word: u32) -> Entry {
        let at = self.unigrams_at + word as usize * UNIGRAM_BYTES;
        let longer = (read(&self.bytes, at + 8), read(&self.bytes, at + UNIGRAM_BYTES + 8));
        Entry { probability: self.float(at), backoff: self.float(at + 4), longer }
    }

    fn extend(&self, shorter: &Entry, word: u32, length: usize) -> Option<Entry> {
        let level = self.levels.get(length - 2)?;
        let range = shorter.longer.0..shorter.longer.1.min(level.count);
        let word_at = |index| self.field(level, index, 0, self.word_bits);
        let index = find(range, self.word_count + 1, u64::from(word), word_at)?;
        let weight = |position: u64, table: usize| {
            let bin =
                self.field(level, index, self.word_bits + position * WEIGHT_BITS, WEIGHT_BITS);
            self.float(level.tables_at + table * TABLE_BYTES + 4 * bin as usize)
        };
        if length == self.order() {
            return Some(Entry { probability: weight(0, 0), backoff: -0.0, longer: (0, 0) });
        }
        let pointer =
            |index| self.field(level, index, self.word_bits + 2 * WEIGHT_BITS, level.pointer_bits);
        let longer = (pointer(index), pointer(index + 1));
        Some(Entry { probability: weight(1, 0), backoff: weight(0, 1), longer })
    }
}
