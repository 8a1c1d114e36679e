//! The paths of one walk, and the places that they have reached.

use super::Limits;
use super::beam::{Beam, Entry};
use super::writable::Writable;

/// The number of no stop.
pub(super) const NONE: u32 = u32::MAX;
const BUCKETS: usize = 16;

/// It is kept from walk to walk for its memory.
#[derive(Default)]
pub(super) struct Trail {
    pub paths: Vec<Path>,
    pub stops: Vec<Stop>,
    /// For each stop, another in the same bucket.
    earlier_stops: Vec<u32>,
    /// For each number of bytes read, and each bucket of hubs, the latest stop.
    latest_stops: Vec<[u32; BUCKETS]>,
    /// For each number of bytes read, and then one for the finished paths.
    pub beams: Vec<Beam>,
}

/// A hub of the transducer at a byte of the word.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    pub read: u32,
    pub hub: u32,
    pub fan: u32,
    /// Infinite but at the end of the word.
    pub final_cost: f32,
    pub writable: Writable,
    pub word_starts: usize,
}

/// A partial path: a position in each of the three machines, and how it got there.
#[derive(Clone, Copy, Default)]
pub(super) struct Path {
    pub stop: u32,
    pub place: u32,
    pub total: f32,
    pub grammar_cost: f32,
    pub parent: u32,
    pub leap: u32,
    pub text_hash: u64,
}

impl Trail {
    pub fn reset(&mut self, word_bytes: usize, limits: Limits) {
        self.paths.clear();
        self.stops.clear();
        self.earlier_stops.clear();
        self.latest_stops.clear();
        self.latest_stops.resize(word_bytes + 1, [NONE; BUCKETS]);
        self.beams.resize_with(self.beams.len().max(word_bytes + 2), Beam::default);
        self.beams[..=word_bytes].iter_mut().for_each(|own| own.reset(limits.paths, limits.beam));
        self.beams[word_bytes + 1].reset(limits.rewrites, limits.finish_beam);
    }

    /// The number of a stop that has been added.
    #[inline(always)]
    pub fn stop(&self, read: u32, hub: u32) -> Option<u32> {
        let mut number = self.latest_stops[read as usize][hub as usize % BUCKETS];
        while self.stops.get(number as usize)?.hub != hub {
            number = self.earlier_stops[number as usize];
        }
        Some(number)
    }

    pub fn add_stop(&mut self, stop: Stop) -> u32 {
        let latest = &mut self.latest_stops[stop.read as usize][stop.hub as usize % BUCKETS];
        self.earlier_stops.push(std::mem::replace(latest, self.stops.len() as u32));
        self.stops.push(stop);
        *latest
    }

    #[inline(always)]
    pub fn offer(&mut self, beam: usize, path: Path, outlook: f32) {
        let fingerprint = path.text_hash ^ (u64::from(path.stop) << 32 | u64::from(path.place));
        if self.beams[beam].offer(Entry { fingerprint, outlook, path: self.paths.len() as u32 }) {
            self.paths.push(path);
        }
    }
}
