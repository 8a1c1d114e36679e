//! Stage 5: turns the best path's changes into edits, in the writer's own capitals and apostrophes.
//!
//! `python/fstnorm/_engines/engine.py` and `_writing.py` do the same for every engine and option, and this
//! is tested against them.

use std::cell::OnceCell;

use unicode_normalization::{UnicodeNormalization, is_nfc, is_nfd};

use crate::kinds::Kinds;
use crate::language::{APOSTROPHES, Language, is_one_char};
use crate::segment::settings::is_shouting;
use crate::segment::{Shape, Token};

const LEAST_PROBABILITY: f64 = 1e-5;

/// Which changes the options let through.
pub struct Policy {
    /// No edit has any of these.
    pub barred_kinds: Kinds,
    /// Only words that are not standard are edited, and never a lone letter or digit.
    pub careful: bool,
    /// No edit is less sure.
    pub min_confidence: f64,
    /// The logistic curve from posterior to confidence. Without one, they are equal.
    pub calibration: Vec<f64>,
}

/// A change to a line. Offsets are in bytes.
#[derive(Debug)]
pub struct Edit {
    /// Where the source starts.
    pub start: usize,
    /// Where it ends.
    pub end: usize,
    /// What takes its place.
    pub replacement: String,
    /// What was wrong.
    pub kinds: Kinds,
    /// The probability that it is right.
    pub confidence: f64,
}

impl Policy {
    pub(crate) fn permits(&self, tokens: &[Token<'_>], kinds: Kinds) -> bool {
        let is_safe = || {
            !tokens.iter().any(|token| is_one_char(token.key()))
                && !tokens.iter().all(|token| token.piece.standard)
        };
        kinds & self.barred_kinds == 0 && (!self.careful || is_safe())
    }

    pub(crate) fn confidence(&self, posterior: f64, word_is_standard: bool, cost: f64) -> f64 {
        if self.calibration.is_empty() {
            return posterior.min(1.0);
        }
        let posterior = posterior.clamp(LEAST_PROBABILITY, 1.0 - LEAST_PROBABILITY);
        let (log_odds, standard) =
            ((posterior / (1.0 - posterior)).ln(), f64::from(word_is_standard));
        let predictors = [1.0, log_odds, standard, standard * log_odds, cost];
        let sum: f64 =
            self.calibration.iter().zip(predictors).map(|(weight, value)| weight * value).sum();
        0.5 + 0.5 * (sum / 2.0).tanh()
    }
}

/// The habits of one line's writer, each found when it is first needed.
pub(crate) struct Writer<'a> {
    line: &'a str,
    tokens: &'a [Token<'a>],
    language: &'a Language,
    apostrophe: OnceCell<char>,
    shouting: OnceCell<bool>,
    decomposed: OnceCell<bool>,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(line: &'a str, tokens: &'a [Token<'a>], language: &'a Language) -> Self {
        let (apostrophe, shouting, decomposed) = Default::default();
        Self { line, tokens, language, apostrophe, shouting, decomposed }
    }

    /// The start, end and replacement that put `key` in place of `span` tokens.
    pub(crate) fn write(&self, position: usize, span: usize, key: &str) -> (usize, usize, String) {
        let (first, after) = (&self.tokens[position], &self.tokens[position + span]);
        let mut end = self.tokens[position + span - 1].end();
        let mut text = match first.piece.shape {
            Shape::Lower => key.to_owned(),
            shape if shape == Shape::Upper || self.is_shouting() => key.to_uppercase(),
            _ => self.capitalized(key),
        };
        // An elided word takes the space after it along: `j ai` becomes `j'ai`.
        if key.ends_with('\'') && after.piece.is_word {
            end = after.start - self.line[end..after.start].trim_start_matches(' ').len();
        }
        if key.contains('\'') {
            let own = first.text.chars().find(|c| APOSTROPHES.contains(c));
            text = text
                .replace('\'', own.unwrap_or_else(|| self.apostrophe()).encode_utf8(&mut [0; 4]));
        }
        if !text.is_ascii()
            && *self.decomposed.get_or_init(|| is_nfd(self.line) && !is_nfc(self.line))
        {
            text = text.nfd().collect();
        }
        (first.start, end, text)
    }

    fn capitalized(&self, key: &str) -> String {
        let (before, rest) = key.split_at(key.find(char::is_alphanumeric).unwrap_or(0));
        let first_bytes = || rest.chars().next().map_or(0, char::len_utf8);
        let (capital, rest) =
            rest.split_at(self.language.digraph_bytes(rest).unwrap_or_else(first_bytes));
        [before, &capital.to_uppercase(), rest].concat()
    }

    /// Unlike a longer word, `C` may be in capitals or only capitalized: `C BON`, `C bon`.
    fn is_shouting(&self) -> bool {
        *self.shouting.get_or_init(|| {
            let words =
                self.tokens.iter().filter(|token| token.piece.is_word && !is_one_char(token.key()));
            let mut shapes = words.map(|token| token.piece.shape).peekable();
            (shapes.peek().is_some() && shapes.all(|shape| shape == Shape::Upper))
                || is_shouting(self.tokens)
        })
    }

    fn apostrophe(&self) -> char {
        *self.apostrophe.get_or_init(|| {
            let is_word_char = |c: char| c.is_alphanumeric() || c == '_';
            let mut marks = self.line.char_indices().filter(|(_, c)| APOSTROPHES.contains(c));
            let inside_a_word = marks.find(|&(at, mark)| {
                self.line[..at].ends_with(is_word_char)
                    && self.line[at + mark.len_utf8()..].starts_with(is_word_char)
            });
            inside_a_word.map_or('\'', |(_, mark)| mark)
        })
    }
}
