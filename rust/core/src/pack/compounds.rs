//! Compounds that no word list has, in the languages that write them as one word.

use super::Vocabulary;
use super::evidence::{COMMON, Evidence};

const SHORTEST_PART_BYTES: usize = 3;
/// A part must be such in about this power of two of the listed compounds.
const LEAST_USES: u8 = 2;

impl Vocabulary {
    /// Whether listed compounds start with `first` and end with `last` often enough to expect more.
    pub fn may_compound(&self, first: &str, last: &str) -> bool {
        self.may_end_compound(last) && self.may_start_compound(first)
    }

    /// The one half of that.
    pub fn may_start_compound(&self, first: &str) -> bool {
        self.may_be_part(first)
            && self.uses_as_first(first, |word| Evidence::of_word(&self.evidence, word))
                >= LEAST_USES
    }

    /// The other.
    pub fn may_end_compound(&self, last: &str) -> bool {
        self.may_be_part(last)
            && Evidence::of_word(&self.evidence, last).uses_as_last() >= LEAST_USES
    }

    /// See [`Evidence::compound_uses`]. `first` may end in linking letters.
    pub fn uses_as_first(&self, first: &str, evidence: impl FnMut(&str) -> Evidence) -> u8 {
        self.unlinked(first).map(evidence).map(Evidence::uses_as_first).max().unwrap_or(0)
    }

    /// The last part of `word`, as long as it can be, if it could be a compound.
    pub fn head_of_compound<'a>(&self, word: &'a str) -> Option<&'a str> {
        self.language.compounds.then_some(())?;
        let cuts = self.cuts_after(word, |first| first.uses_as_first() >= LEAST_USES);
        cuts.map(|(_, last)| last).find(|last| self.may_end_compound(last))
    }

    /// The shorter half, in bytes, of the most even cut of `word` into two common words; else 0.
    pub fn shorter_part(&self, word: &str) -> usize {
        let is_common = |known: Evidence| known.flags & COMMON != 0;
        let whole = self
            .cuts_after(word, is_common)
            .filter(|(_, last)| is_common(Evidence::of_word(&self.evidence, last)));
        whole.map(|(first, last)| first.len().min(last.len())).max().unwrap_or(0)
    }

    /// The cuts of `word` whose first part passes `test`, with or without its linking letters.
    pub fn cuts_after<'a>(
        &self,
        word: &'a str,
        test: impl Fn(Evidence) -> bool,
    ) -> impl DoubleEndedIterator<Item = (&'a str, &'a str)> {
        // One way down the table finds every prefix.
        let first_bytes = &word.as_bytes()[..word.len().saturating_sub(SHORTEST_PART_BYTES)];
        let branches = first_bytes.iter().scan(self.evidence.root(), |branch, &byte| {
            *branch = branch.after(&[byte])?;
            Some(branch.value().is_some_and(|value| test(Evidence::unpack(value))))
        });
        let passing = Vec::from_iter((1..).zip(branches).filter(|own| own.1).map(|own| own.0));
        cuts(word).filter(move |(first, _)| {
            self.unlinked(first).any(|bare| passing.contains(&bare.len()))
        })
    }

    fn may_be_part(&self, text: &str) -> bool {
        self.language.compounds && text.len() >= SHORTEST_PART_BYTES
    }

    /// A first part as it stands, and without each linking sound that it ends in.
    fn unlinked<'a>(&self, first: &'a str) -> impl Iterator<Item = &'a str> {
        let links = self.language.linking_letters.iter();
        [first].into_iter().chain(links.filter_map(move |link| first.strip_suffix(link)))
    }
}

/// Each way to cut `word` into two parts that are long enough.
pub(crate) fn cuts(word: &str) -> impl DoubleEndedIterator<Item = (&str, &str)> {
    let cuts = word.char_indices().map(|(at, _)| word.split_at(at));
    cuts.filter(|(first, last)| first.len().min(last.len()) >= SHORTEST_PART_BYTES)
}
