//! What may not be written in place of a word, whichever source proposes it.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;

use crate::pack::Vocabulary;
use crate::pack::evidence::Evidence;
use crate::pack::language::{has, is_all};

/// Nearer to the end of a word, an accent tells two words apart: `près` and `prés`.
const SHORTEST_STEM_END_BYTES: usize = 6;

/// The rules, with the words that no edit may write.
#[derive(Clone)]
pub struct Vetter {
    /// The pack's words.
    pub vocabulary: Arc<Vocabulary>,
    /// Slurs.
    pub blocked: FxHashSet<String>,
}

impl Vetter {
    /// Whether `text` may take the place of `key`.
    pub fn may_write(&self, key: &str, text: &str) -> bool {
        if key.ends_with('\'')
            && has(&self.vocabulary.language.elisions, key)
            && !text.ends_with('\'')
        {
            return false;
        }
        if self.is_other_accepted_spelling(key, text) {
            return false;
        }
        if is_all(text, char::is_alphabetic) {
            return !self.blocked.contains(text);
        }
        let is_badly_spaced =
            text.split(' ').any(|word| word.is_empty() || word.contains(char::is_whitespace));
        // Only a merge may do no more than put a hyphen in.
        if is_badly_spaced || (!key.contains(' ') && text.split([' ', '-']).eq(key.split('-'))) {
            return false;
        }
        let words = self.vocabulary.language.split(text);
        // Two rules may each supply the same word: `nonnon` has it twice, `jchais` only once.
        let is_typed_twice = |word: &str| key.matches(|c| word.starts_with(c)).count() > 1;
        words.windows(2).all(|pair| pair[0] != pair[1] || is_typed_twice(pair[0]))
            && words.iter().all(|&word| !self.blocked.contains(word))
    }

    /// `maitre` and `maître`; `évènement` and `événement`.
    fn is_other_accepted_spelling(&self, key: &str, text: &str) -> bool {
        let language = &self.vocabulary.language;
        let bare =
            |c: char| c.nfd().next().filter(|_| language.optional_accents.contains(c)).unwrap_or(c);
        let is_free = |at: usize, c: char| {
            language.alternating_accents.contains(c) && key.len() >= at + SHORTEST_STEM_END_BYTES
        };
        let alike = |((at, a), b)| bare(a) == bare(b) || (is_free(at, a) && is_free(at, b));
        key.chars().count() == text.chars().count()
            && key.char_indices().zip(text.chars()).all(alike)
            && !has(&language.told_by_accent, &String::from_iter(key.chars().map(bare)))
            && Evidence::of_word(&self.vocabulary.evidence, key).is_standard()
    }
}
