//! A lexicon's automaton, unpacked as far as it has been walked. Its packed form is slow to step in.

use fst::raw::CompiledAddr;
use rustc_hash::FxHashMap;

use crate::grammar::byte_set::{self, ByteSet, END, UNSHARED};
use crate::pack::table::Table;

/// The place where a word starts.
pub(super) const ROOT: u32 = 0;
/// Past this, it starts afresh.
const MOST_PLACES: usize = 200_000;
const NO_WORD: u16 = u16::MAX;

/// A transition, and the node that it leads to.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub(super) struct Place {
    /// The bytes that can follow. Until the node is unpacked, all.
    pub next: ByteSet,
    /// The node's own transitions: those on [`UNSHARED`] bytes in order, and then the others. Until
    /// it is unpacked, its address.
    first: u32,
    count: u16,
    /// The transition's part of a word's value.
    pub value: u16,
    final_value: u16,
    byte: u8,
    is_unpacked: bool,
}

impl Place {
    fn packed(byte: u8, value: u16, address: CompiledAddr) -> Self {
        let (next, first) = (ByteSet::MAX, address as u32);
        Self { next, first, count: 0, value, final_value: NO_WORD, byte, is_unpacked: false }
    }

    /// The rest of a word's value, if one ends here.
    pub fn final_value(&self) -> Option<u16> {
        Some(self.final_value).filter(|&value| value != NO_WORD)
    }

    /// The number of the place after the one byte of `unshared`, if that can follow.
    #[inline(always)]
    pub fn after(&self, unshared: ByteSet) -> u32 {
        self.first + (self.next & UNSHARED & unshared.wrapping_sub(1)).count_ones()
    }
}

/// It serves one table only.
#[derive(Default)]
pub(super) struct Unpacked {
    places: Vec<Place>,
    by_address: FxHashMap<u32, u32>,
    /// No word has a lower value.
    pub least_value: u16,
}

impl Unpacked {
    pub fn start(&mut self, table: &Table) {
        if self.places.len() > MOST_PLACES {
            self.places.clear();
            self.by_address.clear();
        }
        if self.places.is_empty() {
            self.places.reserve(2 * MOST_PLACES);
            self.places.push(Place::packed(0, 0, table.automaton().root().addr()));
            self.unpack(table, ROOT);
            let firsts = self.places[1..].iter().map(|place| place.value);
            self.least_value = firsts.chain(self.places[0].final_value()).min().unwrap_or(0);
        }
    }

    /// Past the last, the last: [`Place::after`] is also asked about bytes that cannot follow.
    #[inline(always)]
    pub fn place(&self, number: u32) -> &Place {
        &self.places[(number as usize).min(self.places.len() - 1)]
    }

    /// The number of the place after `byte`, of which only the value may be known as yet.
    #[inline(always)]
    pub fn step(&self, from: u32, byte: u8) -> Option<u32> {
        let (from, bit) = (self.place(from), byte_set::of(byte));
        if from.next & bit == 0 {
            None
        } else if bit & UNSHARED != 0 {
            Some(from.after(bit))
        } else {
            (from.after(END)..from.first + u32::from(from.count))
                .find(|&own| self.place(own).byte == byte)
        }
    }

    /// Makes known the whole of a place that a path has reached.
    #[inline(always)]
    pub fn enter(&mut self, table: &Table, number: u32) {
        if !self.place(number).is_unpacked {
            self.unpack(table, number);
        }
    }

    #[cold]
    fn unpack(&mut self, table: &Table, number: u32) {
        let Place { first: address, value, byte, .. } = *self.place(number);
        let same = *self.by_address.entry(address).or_insert(number);
        if same != number {
            self.places[number as usize] = Place { value, byte, ..*self.place(same) };
            return;
        }
        let narrowed = |output: fst::raw::Output| output.value().min(u64::from(NO_WORD - 1)) as u16;
        let (node, first) = (table.automaton().node(address as CompiledAddr), self.places.len());
        self.places.extend(
            node.transitions().map(|each| Place::packed(each.inp, narrowed(each.out), each.addr)),
        );
        let own = &mut self.places[first..];
        own.sort_unstable_by_key(|each| byte_set::of(each.byte));
        let ends = if node.is_final() { END } else { 0 };
        self.places[number as usize] = Place {
            next: ends | byte_set::of_all(own.iter().map(|each| each.byte)),
            final_value: if node.is_final() { narrowed(node.final_output()) } else { NO_WORD },
            first: first as u32,
            count: own.len() as u16,
            value,
            byte,
            is_unpacked: true,
        };
    }
}
