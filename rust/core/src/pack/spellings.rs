//! Words that have two accepted spellings.

use unicode_normalization::char::decompose_canonical;

use super::Vocabulary;
use super::evidence::Evidence;
use super::language::has;

/// Nearer to the end of a word, an accent tells two words apart: `près` and `prés`.
const SHORTEST_STEM_END_BYTES: usize = 6;

impl Vocabulary {
    /// `maitre` and `maître`; `évènement` and `événement`.
    pub fn is_other_accepted_spelling(&self, key: &str, text: &str) -> bool {
        let language = &self.language;
        let bare = |c: char| if language.optional_accents.contains(c) { unaccented(c) } else { c };
        let is_free = |at: usize, c: char| {
            language.alternating_accents.contains(c) && key.len() >= at + SHORTEST_STEM_END_BYTES
        };
        let alike = |((at, a), b)| bare(a) == bare(b) || (is_free(at, a) && is_free(at, b));
        key.char_indices().zip(text.chars()).all(alike)
            && key.chars().count() == text.chars().count()
            && !has(&language.told_by_accent, &String::from_iter(key.chars().map(bare)))
            && Evidence::of_word(&self.evidence, key).is_standard()
    }

    /// `maître` for `maitre`, which standard text has too seldom for the models to know it.
    pub fn with_optional_accent(&self, word: &str, own: Evidence) -> Option<(String, Evidence)> {
        for accented in self.language.optional_accents.chars() {
            let (mut branch, mut passed) = (self.evidence.root(), 0);
            for (at, bare) in word.match_indices(unaccented(accented)) {
                branch = branch.after(&word.as_bytes()[std::mem::replace(&mut passed, at)..at])?;
                let rest = &word[at + bare.len()..];
                let Some(value) = branch.get(&[accented.encode_utf8(&mut [0; 4]), rest]) else {
                    continue;
                };
                let (text, known) =
                    (format!("{}{accented}{rest}", &word[..at]), Evidence::unpack(value));
                if known.is_standard()
                    && known.standard_frequency > own.standard_frequency
                    && self.is_other_accepted_spelling(word, &text)
                {
                    return Some((text, known));
                }
            }
        }
        None
    }
}

/// `e` for `é`.
pub(crate) fn unaccented(c: char) -> char {
    let mut base = None;
    decompose_canonical(c, |part| _ = base.get_or_insert(part));
    base.unwrap_or(c)
}
