//! The best few paths that have read the same bytes of a word.

/// A path's place in a beam.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// The same for paths that would go on alike, and write the same.
    pub fingerprint: u64,
    pub outlook: f32,
    pub path: u32,
}

#[derive(Default)]
pub(super) struct Beam {
    /// Those that have been taken out, and then the others by rising outlook.
    entries: Vec<Entry>,
    taken: usize,
    most_paths: usize,
    width_nats: f32,
    /// No path with a higher outlook has a place.
    pub ceiling: f32,
}

impl Beam {
    pub fn reset(&mut self, most_paths: usize, width_nats: f32) {
        self.entries.clear();
        (self.taken, self.most_paths, self.width_nats, self.ceiling) =
            (0, most_paths, width_nats, f32::MAX);
    }

    /// Whether it has a place, for now. The older path wins a tie.
    #[inline(always)]
    pub fn offer(&mut self, new: Entry) -> bool {
        if new.outlook > self.ceiling {
            return false;
        }
        if let Some(at) = self.entries.iter().position(|own| own.fingerprint == new.fingerprint) {
            if self.entries[at].outlook <= new.outlook {
                return false;
            }
            if at < self.taken {
                self.entries[at].outlook = new.outlook;
            } else {
                self.entries.remove(at);
            }
        }
        let mut at = self.entries.len();
        self.entries.push(new);
        while at > self.taken && self.entries[at - 1].outlook > new.outlook {
            self.entries[at] = self.entries[at - 1];
            at -= 1;
        }
        self.entries[at] = new;
        self.entries.truncate(self.most_paths);
        self.ceiling = self.ceiling.min(new.outlook + self.width_nats);
        if let Some(last) = self.entries.get(self.most_paths.wrapping_sub(1)) {
            self.ceiling = self.ceiling.min(last.outlook);
        }
        at < self.most_paths
    }

    /// The best path that has not been taken out yet.
    pub fn take(&mut self) -> Option<u32> {
        let next = self.entries.get(self.taken).filter(|own| own.outlook <= self.ceiling)?;
        self.taken += 1;
        Some(next.path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each path is a fingerprint and an outlook.
    fn taken(most_paths: usize, width_nats: f32, paths: &[(u64, f32)]) -> Vec<u32> {
        let mut beam = Beam::default();
        beam.reset(most_paths, width_nats);
        for (path, &(fingerprint, outlook)) in (0..).zip(paths) {
            beam.offer(Entry { fingerprint, outlook, path });
        }
        std::iter::from_fn(|| beam.take()).collect()
    }

    #[test]
    fn keeps_the_best_few_that_are_near_the_best() {
        let paths = [(1, 5.0), (2, 3.0), (3, 4.0), (4, 3.0), (5, 1.0)];
        assert_eq!(taken(3, 9.0, &paths), [4, 1, 3]);
        assert_eq!(taken(9, 3.5, &paths), [4, 1, 3, 2]);
    }

    #[test]
    fn keeps_the_cheaper_of_two_that_would_go_on_alike() {
        assert_eq!(taken(2, 9.0, &[(1, 5.0), (2, 4.0), (1, 2.0), (2, 4.5)]), [2, 1]);
    }
}
