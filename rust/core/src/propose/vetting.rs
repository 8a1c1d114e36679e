//! What may not be written in place of a word, whichever source proposes it.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::pack::Vocabulary;
use crate::pack::language::{has, is_all};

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
        if self.vocabulary.is_other_accepted_spelling(key, text) {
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
        let words = Vec::from_iter(self.vocabulary.language.split(text));
        // Two rules may each supply the same word: `nonnon` has it twice, `jchais` only once.
        let is_typed_twice = |word: &str| key.matches(|c| word.starts_with(c)).count() > 1;
        words.windows(2).all(|pair| pair[0] != pair[1] || is_typed_twice(pair[0]))
            && words.iter().all(|&word| !self.blocked.contains(word))
    }
}
