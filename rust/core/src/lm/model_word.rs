//! A word as the models know it. Names and unknown words share one entry, which so has contexts
//! worth learning.

use std::borrow::Cow;

use super::UNKNOWN;
use crate::pack::Vocabulary;
use crate::pack::evidence::{Evidence, OWN};
use crate::pack::language::has;
use crate::segment::{NUMBER, OTHER, STOP};

const SYMBOLS: [&str; 5] = [NUMBER, OTHER, STOP, ",", "?"];
const SHORTEST_COMPOUND_BYTES: usize = 7;

/// A word of the language, or a symbol.
#[derive(Default)]
pub struct ModelWord<'a> {
    /// Its entry in the models.
    pub text: Cow<'a, str>,
    /// Of that text.
    pub evidence: Evidence,
}

impl<'a> ModelWord<'a> {
    /// What stands for `word`.
    pub fn of(vocabulary: &Vocabulary, word: &'a str) -> Self {
        Self::given(vocabulary, word, Evidence::of_word(&vocabulary.evidence, word))
    }

    /// The same where the word's evidence is at hand.
    pub(super) fn given(vocabulary: &Vocabulary, word: &'a str, evidence: Evidence) -> Self {
        let text = if evidence.flags & OWN != 0 {
            OTHER
        } else if evidence.is_standard() {
            return match vocabulary.with_optional_accent(word, evidence) {
                Some((text, evidence)) => Self { text: text.into(), evidence },
                None => Self { text: word.into(), evidence },
            };
        } else if SYMBOLS.contains(&word) || word == UNKNOWN {
            word
        } else if word.bytes().all(|byte| byte.is_ascii_digit()) {
            if has(&vocabulary.language.singular_numbers, word) { OTHER } else { NUMBER }
        } else {
            // A compound fits where its last part would. A short word may look like one by chance.
            let may_be_one = evidence.flags == 0 && word.len() >= SHORTEST_COMPOUND_BYTES;
            may_be_one.then(|| vocabulary.head_of_compound(word)).flatten().unwrap_or(OTHER)
        };
        Self::as_it_is(vocabulary, text)
    }

    /// One whose text is already as the models know it.
    pub fn as_it_is(vocabulary: &Vocabulary, text: &'a str) -> Self {
        Self { text: text.into(), evidence: Evidence::of_word(&vocabulary.evidence, text) }
    }

    /// Its entry in the model of classes.
    pub fn class(&self) -> String {
        match &*self.text {
            UNKNOWN => OTHER.to_owned(),
            text if SYMBOLS.contains(&text) => text.to_owned(),
            _ => self.evidence.word_class.to_string(),
        }
    }
}
