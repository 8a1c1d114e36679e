//! Words that have two accepted spellings.

use unicode_normalization::UnicodeNormalization;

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
        key.chars().count() == text.chars().count()
            && key.char_indices().zip(text.chars()).all(alike)
            && !has(&language.told_by_accent, &String::from_iter(key.chars().map(bare)))
            && Evidence::of_word(&self.evidence, key).is_standard()
    }

    /// `maître` for `maitre`, which standard text has too seldom for the models to know it.
    pub fn with_optional_accent(&self, word: &str, own: Evidence) -> Option<String> {
        let mut spellings = self.language.optional_accents.chars().flat_map(|accented| {
            let places = word.match_indices(unaccented(accented));
            places.map(move |(at, bare)| {
                format!("{}{accented}{}", &word[..at], &word[at + bare.len()..])
            })
        });
        spellings.find(|text| {
            let known = Evidence::of_word(&self.evidence, text);
            known.is_standard()
                && known.standard_frequency > own.standard_frequency
                && self.is_other_accepted_spelling(word, text)
        })
    }
}

fn unaccented(c: char) -> char {
    c.nfd().next().unwrap_or(c)
}
