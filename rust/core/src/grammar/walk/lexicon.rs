//! A lexicon's automaton, unpacked as far as it has been walked. Its packed form is slow to step in.

use fst::raw::CompiledAddr;
use rustc_hash::FxHashMap;

use crate::grammar::byte_set::{self, ByteSet, END, LETTERS};
use crate::pack::table::Table;

/// The place where a word starts.
pub(super) const ROOT: u32 = 0;

/// A transition, and the node that it leads to.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    /// The bytes that can follow. Empty until the node is unpacked.
    pub next: ByteSet,
    /// The transition's part of a word's value.
    pub value: u16,
    /// The rest of it, if a word ends here.
    pub final_value: Option<u16>,
    byte: u8,
    /// The node's own transitions: those on ASCII letters in order, and then the others.
    first: u32,
    count: u16,
    address: u32,
}

/// It serves one table only.
#[derive(Default)]
pub(super) struct Unpacked {
    places: Vec<Place>,
    by_address: FxHashMap<u32, u32>,
}

impl Unpacked {
    pub(super) fn start(&mut self, table: &Table) {
        if self.places.is_empty() {
            let address = table.automaton().root().addr() as u32;
            self.places.push(Place { address, ..Place::default() });
            self.unpack(table, ROOT);
        }
    }

    pub(super) fn place(&self, number: u32) -> &Place {
        &self.places[number as usize]
    }

    /// The number of the place after `byte`, of which only the value is known as yet.
    #[inline(always)]
    pub(super) fn step(&self, from: &Place, byte: u8) -> Option<u32> {
        let (bit, letters) = (byte_set::of(byte), from.next & LETTERS);
        if bit & LETTERS != 0 {
            (letters & bit != 0).then(|| from.first + (letters & (bit - 1)).count_ones())
        } else {
            let mut others = from.first + letters.count_ones()..from.first + u32::from(from.count);
            others.find(|&number| self.place(number).byte == byte)
        }
    }

    /// The whole of a place that a path has reached.
    #[inline(always)]
    pub(super) fn enter(&mut self, table: &Table, number: u32) -> Place {
        if self.place(number).next == 0 {
            self.unpack(table, number);
        }
        *self.place(number)
    }

    #[cold]
    fn unpack(&mut self, table: &Table, number: u32) {
        let Place { address, value, byte, .. } = *self.place(number);
        if let Some(&same) = self.by_address.get(&address) {
            self.places[number as usize] = Place { value, byte, ..*self.place(same) };
            return;
        }
        self.by_address.insert(address, number);
        let narrowed = |output: fst::raw::Output| output.value().try_into().unwrap_or(u16::MAX);
        let (node, first) = (table.automaton().node(address as CompiledAddr), self.places.len());
        self.places.extend(node.transitions().map(|each| Place {
            value: narrowed(each.out),
            byte: each.inp,
            address: each.addr as u32,
            ..Place::default()
        }));
        let own = &mut self.places[first..];
        own.sort_by_key(|each| (!each.byte.is_ascii_lowercase(), each.byte));
        let ends = if node.is_final() { END } else { 0 };
        self.places[number as usize] = Place {
            next: own.iter().fold(ends, |set, each| set | byte_set::of(each.byte)),
            final_value: node.is_final().then(|| narrowed(node.final_output())),
            first: first as u32,
            count: own.len() as u16,
            value,
            byte,
            address,
        };
    }
}
