//! Takes the paths of each beam in turn along their leaps, and through the lexicon.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::leaps::{Fan, Leaps};
use super::lexicon::{ROOT, Unpacked};
use super::trail::{NONE, Path, Stop, Trail};
use super::writable::Writable;
use super::{Limits, Rewrite};
use crate::grammar::byte_set::{ByteSet, END, UNSHARED};
use crate::pack::table::Table;

/// A beam's ceiling falls as leaps are taken, and so rules out more of the next few.
const LEAPS_AT_ONCE: u32 = 16;

pub(super) struct Walk<'a> {
    pub word: &'a [u8],
    pub leaps: &'a mut Leaps,
    pub lexicon: Option<&'a Table>,
    pub unpacked: &'a mut Unpacked,
    pub limits: Limits,
    pub trail: &'a mut Trail,
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn extend_all(walk: &mut Walk<'_>) {
    for read in 0..=walk.word.len() {
        while let Some(number) = walk.trail.beams[read].take() {
            walk.extend(number);
        }
    }
}

impl Walk<'_> {
    pub fn rewrites(&mut self, start: u32, start_cost: f32) -> Vec<Rewrite> {
        let stop = self.stop(0, start);
        self.trail.offer(0, Path { stop, place: ROOT, ..Path::default() }, 0.0);
        extend_all(self);
        let mut rewrites = Vec::new();
        while let Some(number) = self.trail.beams[self.word.len() + 1].take() {
            rewrites.extend(self.rewrite(self.trail.paths[number as usize], start_cost));
        }
        rewrites
    }

    #[inline(always)]
    fn stop(&mut self, read: u32, hub: u32) -> u32 {
        self.trail.stop(read, hub).unwrap_or_else(|| self.new_stop(read, hub))
    }

    #[inline(never)]
    fn new_stop(&mut self, read: u32, hub: u32) -> u32 {
        let rest = &self.word[read as usize..];
        let final_cost =
            if rest.is_empty() { self.leaps.rule.final_cost(hub) } else { f32::INFINITY };
        let fan = self.leaps.fan(hub, rest);
        let mut writable = self.leaps.fans[fan as usize].writable;
        if final_cost.is_finite() {
            writable.add(END, final_cost);
        }
        self.trail.add_stop(Stop { read, hub, fan, final_cost, writable, word_starts: 0 })
    }

    fn finish(&mut self, path: Path) {
        let cost = self.trail.stops[path.stop as usize].final_cost;
        let grammar_cost = path.grammar_cost + cost;
        if grammar_cost <= self.limits.grammar_cost.min(f32::MAX)
            && let Some(value) =
                self.lexicon.map_or(Some(0), |_| self.unpacked.place(path.place).final_value())
        {
            let total = path.total + cost + self.weigh(value);
            let finished = Path { stop: NONE, place: ROOT, total, grammar_cost, ..path };
            self.trail.offer(self.word.len() + 1, finished, total);
        }
    }

    #[inline(always)]
    fn extend(&mut self, number: u32) {
        let path = Path { parent: number, ..self.trail.paths[number as usize] };
        let stop = &mut self.trail.stops[path.stop as usize];
        if path.place == ROOT && self.lexicon.is_some() {
            stop.word_starts += 1;
            if stop.word_starts > self.limits.word_starts {
                return;
            }
        }
        let (read, mut next_fan) = (stop.read, Some(stop.fan));
        if read as usize == self.word.len() {
            self.finish(path);
        }
        while let Some(fan) = next_fan {
            let Fan { read_bytes, shorter, ref leaps, .. } = self.leaps.fans[fan as usize];
            let (read, mut leaps) = (read + read_bytes, leaps.clone());
            next_fan = shorter;
            while !leaps.is_empty() && self.can_afford(&path, leaps.start, read) {
                let some = leaps.start..leaps.end.min(leaps.start + LEAPS_AT_ONCE);
                let mut hopeful = self.hopeful(&path, fan, some.clone(), read);
                while hopeful != 0 {
                    let leap = some.start + hopeful.trailing_zeros();
                    let cost = self.leaps.glimpses[leap as usize].cost;
                    let (total, grammar_cost) = (path.total + cost, path.grammar_cost + cost);
                    self.spell(Path { total, grammar_cost, leap, ..path }, read, 0);
                    hopeful &= hopeful - 1;
                }
                leaps.start = some.end;
            }
        }
    }

    #[inline(always)]
    fn can_afford(&self, path: &Path, leap: u32, read: u32) -> bool {
        path.total + self.leaps.glimpses[leap as usize].bound
            <= self.trail.beams[read as usize].ceiling
    }

    /// A bit for each of some leaps of a fan, set if `path` can afford it and the lexicon may follow
    /// its first two bytes. No branch could be predicted here, so there is none.
    #[inline(always)]
    fn hopeful(&mut self, path: &Path, fan: u32, leaps: Range<u32>, read: u32) -> u32 {
        let allowance = self.trail.beams[read as usize].ceiling - path.total;
        let (spare, writable) =
            (self.limits.grammar_cost - path.grammar_cost, self.writable(path.place));
        let glimpses = &self.leaps.glimpses[leaps.start as usize..leaps.end as usize];
        let mut waiting = glimpses.iter().enumerate().fold(0, |bits, (at, own)| {
            bits | u32::from(
                (own.first & writable != 0) & (own.bound <= allowance) & (own.cost <= spare),
            ) << at
        });
        if self.lexicon.is_none() || waiting == 0 {
            return waiting;
        }
        let usual = self.leaps.fans[fan as usize].usual_hub.map(|hub| self.stop(read, hub));
        let then =
            usual.map_or(&Writable::ANYTHING, |stop| &self.trail.stops[stop as usize].writable);
        let (here, mut hopeful) = (*self.unpacked.place(path.place), 0);
        while waiting != 0 {
            let at = waiting.trailing_zeros();
            waiting &= waiting - 1;
            let glimpse = &self.leaps.glimpses[(leaps.start + at) as usize];
            let after = self.unpacked.place(here.after(glimpse.first));
            let left = allowance - self.weigh(after.value);
            let second = select_unpredictable(
                glimpse.second == 0,
                then.within(left - glimpse.cost),
                glimpse.second,
            );
            let goes_on = (glimpse.bound <= left) & (after.next & second != 0);
            hopeful |= u32::from(goes_on | (glimpse.first & !UNSHARED != 0)) << at;
        }
        hopeful
    }

    fn writable(&self, place: u32) -> ByteSet {
        self.lexicon.map_or(ByteSet::MAX, |_| self.unpacked.place(place).next)
    }

    /// Moves `path` through the lexicon by what its leap writes, from the byte at `from` on.
    #[inline(always)]
    fn spell(&mut self, mut path: Path, read: u32, from: usize) {
        let ceiling = self.trail.beams[read as usize].ceiling;
        let leap = self.leaps.leaps[path.leap as usize];
        for (at, &byte) in leap.written().iter().enumerate().skip(from) {
            path.text_hash = (path.text_hash.rotate_left(23) ^ u64::from(byte))
                .wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let Some(table) = self.lexicon else { continue };
            if matches!(byte, b' ' | b'-') {
                let total = path.total + f32::from(byte == b'-') * self.limits.hyphen_cost;
                self.start_next_word(Path { total, ..path }, read, at + 1);
            }
            let Some(place) = self.unpacked.step(path.place, byte) else { return };
            path.place = place;
            path.total += self.weigh(self.unpacked.place(place).value);
            if path.total > ceiling {
                return;
            }
            self.unpacked.enter(table, place);
            if byte == b'\'' {
                self.start_next_word(path, read, at + 1);
            }
        }
        path.stop = self.stop(read, leap.next);
        let least =
            self.trail.stops[path.stop as usize].writable.least_cost(self.writable(path.place));
        self.trail.offer(read as usize, path, path.total + least);
    }

    #[inline(never)]
    fn start_next_word(&mut self, path: Path, read: u32, from: usize) {
        if let Some(value) = self.unpacked.place(path.place).final_value() {
            let total = path.total + self.weigh(value);
            self.spell(Path { place: ROOT, total, ..path }, read, from);
        }
    }

    fn weigh(&self, value: u16) -> f32 {
        f32::from(value) * self.limits.lexicon_weight
    }

    /// None if the rule wrote what is not UTF-8.
    fn rewrite(&self, finished: Path, start_cost: f32) -> Option<Rewrite> {
        let (grammar_cost, mut number) = (finished.grammar_cost + start_cost, finished.parent);
        let (mut bytes, mut marks, mut mark_count) =
            (Vec::with_capacity(self.word.len() + 8), 0, 0_u8);
        while number != 0 {
            let path = &self.trail.paths[number as usize];
            let leap = &self.leaps.leaps[path.leap as usize];
            bytes.extend(leap.written().iter().rev());
            (marks, mark_count) = (marks | leap.marks, mark_count.saturating_add(leap.mark_count));
            number = path.parent;
        }
        bytes.reverse();
        Some(Rewrite { text: String::from_utf8(bytes).ok()?, grammar_cost, marks, mark_count })
    }
}
