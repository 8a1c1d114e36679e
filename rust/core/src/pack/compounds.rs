//! Compounds that no word list has, in the languages that write them as one word.

use super::Vocabulary;
use super::evidence::{COMMON, Evidence};

const SHORTEST_PART_BYTES: usize = 3;
/// A part must be such in about this power of two of the listed compounds.
const LEAST_USES: u8 = 2;

impl Vocabulary {
    /// Whether listed compounds start with `first` and end with `last` often enough to expect more.
    pub fn may_compound(&self, first: &str, last: &str) -> bool {
        self.language.compounds
            && first.len().min(last.len()) >= SHORTEST_PART_BYTES
            && Evidence::of_word(&self.evidence, last).uses_as_last() >= LEAST_USES
            && self.uses_as_first(first) >= LEAST_USES
    }

    /// See [`Evidence::compound_uses`]. `first` may end in linking letters.
    pub fn uses_as_first(&self, first: &str) -> u8 {
        let each = self
            .unlinked(first)
            .map(|bare| Evidence::of_word(&self.evidence, bare).uses_as_first());
        each.max().unwrap_or(0)
    }

    /// The last part of `word`, as long as it can be, if it could be a compound.
    pub fn head_of_compound<'a>(&self, word: &'a str) -> Option<&'a str> {
        let mut cuts = cuts(word).take_while(|_| self.language.compounds);
        cuts.find(|&(first, last)| self.may_compound(first, last)).map(|(_, last)| last)
    }

    /// The shorter half, in bytes, of the most even cut of `word` into two common words; else 0.
    pub fn shorter_part(&self, word: &str) -> usize {
        let is_common = |part| Evidence::of_word(&self.evidence, part).flags & COMMON != 0;
        let whole = cuts(word)
            .filter(|&(first, last)| is_common(last) && self.unlinked(first).any(is_common));
        whole.map(|(first, last)| first.len().min(last.len())).max().unwrap_or(0)
    }

    /// A first part as it stands, and without each linking sound that it ends in.
    fn unlinked<'a>(&self, first: &'a str) -> impl Iterator<Item = &'a str> {
        let links = self.language.linking_letters.iter();
        [first].into_iter().chain(links.filter_map(move |link| first.strip_suffix(link)))
    }
}

fn cuts(word: &str) -> impl Iterator<Item = (&str, &str)> {
    let cuts = word.char_indices().map(|(at, _)| word.split_at(at));
    cuts.filter(|(first, last)| first.len().min(last.len()) >= SHORTEST_PART_BYTES)
}
