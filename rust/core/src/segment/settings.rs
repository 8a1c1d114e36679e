//! The little that the weighing stage is told about a word's surroundings.
//!
//! It is coarse, so that the same few settings recur and a word's costs can be cached under them.

use super::piece::{STOP, Shape, Token};
use crate::pack::language::{has, is_all, is_one_char};

const NOISE_STEPS: [f64; 3] = [0.0, 0.12, 0.3];
const CLOSING_MARKS: [&str; 9] = [".", "!", "?", "»", "\"", "”", "’", "'", ")"];

/// The names of [`Setting::columns`]. Trained trees refer to them.
pub const NAMES: [&str; 9] = [
    "shape",
    "opens_sentence",
    "hyphenated",
    "beside_foreign_word",
    "line_noise",
    "line_is_tidy",
    "line_has_accents",
    "elision_is_due",
    "follows_elision",
];

/// One word's surroundings.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Setting {
    /// Its capitals.
    pub shape: Shape,
    /// No word of its sentence comes before it.
    pub opens_sentence: bool,
    /// It is part of a compound.
    pub hyphenated: bool,
    /// The token on either side is a foreign word.
    pub beside_foreign_word: bool,
    /// From 0, if the other words of the line are all standard, to 3 if a third of them are not.
    pub line_noise: u8,
    /// The line starts with a capital, ends with a stop, and has no slang, laughter or mention.
    pub line_is_tidy: bool,
    /// This word has no accent but another has, so its writer does not simply leave them out.
    pub line_has_accents: bool,
    /// It has an elided form, which the next word allows.
    pub elision_is_due: bool,
    /// An elided word stands before it, which shows that its start is right.
    pub follows_elision: bool,
}

impl Setting {
    /// No other setting has it.
    pub fn number(self) -> u16 {
        let [shape, a, b, c, noise, d, e, f, g] = self.columns().map(u16::from);
        [a, b, c, d, e, f, g].iter().fold(shape << 2 | noise, |number, bit| number << 1 | bit)
    }

    /// As the trees see it.
    pub fn columns(self) -> [u8; NAMES.len()] {
        [
            self.shape as u8,
            self.opens_sentence.into(),
            self.hyphenated.into(),
            self.beside_foreign_word.into(),
            self.line_noise,
            self.line_is_tidy.into(),
            self.line_has_accents.into(),
            self.elision_is_due.into(),
            self.follows_elision.into(),
        ]
    }
}

/// Whether most of the line's words are in capitals.
pub fn is_shouting(tokens: &[Token<'_>]) -> bool {
    let words = tokens.iter().filter(|token| token.piece.is_word && !is_one_char(token.key()));
    let (all, upper) = words.fold((0, 0), |(all, upper), token| {
        (all + 1, upper + u32::from(token.piece.shape == Shape::Upper))
    });
    f64::from(upper) >= f64::max(2.0, 0.6 * f64::from(all))
}

/// See [`Setting::line_is_tidy`].
pub fn is_tidy(tokens: &[Token<'_>]) -> bool {
    let first_word = tokens.iter().find(|token| token.piece.is_word);
    first_word.is_some_and(|word| word.piece.shape != Shape::Lower)
        && CLOSING_MARKS.contains(&tokens[tokens.len() - 2].text)
        && !tokens.iter().any(|token| token.piece.informal || token.text.starts_with(['@', '#']))
}

/// A setting for each token that may be edited, and None for the others.
pub fn settings_of(tokens: &[Token<'_>]) -> Vec<Option<Setting>> {
    let Some(first_word) = tokens.iter().position(|token| token.piece.is_word) else {
        return vec![None; tokens.len()];
    };
    let shouting = is_shouting(tokens);
    let plain = if shouting { Shape::Upper } else { Shape::Lower };
    let is_suspect = |at: usize| {
        let Token { piece, editable, .. } = tokens[at];
        editable
            && !(piece.standard || piece.foreign || is_all(&piece.key, char::is_numeric))
            && (piece.shape == plain || at == first_word)
    };
    let suspects = (0..tokens.len()).filter(|&at| is_suspect(at)).count();
    let words = || tokens.iter().filter(|token| token.piece.is_word);
    let word_count = words().count();
    let noise = [0.0, 1.0].map(|own| {
        let share = (suspects as f64 - own) / (word_count + 1) as f64;
        NOISE_STEPS.iter().filter(|&&step| step < share).count() as u8
    });
    let line_is_tidy = is_tidy(tokens);
    let accented = !words().all(|token| token.key().is_ascii());

    let mut opens = true;
    let settings = tokens.iter().enumerate().map(|(at, token)| {
        let piece = token.piece;
        if !token.editable {
            if !matches!(token.key(), "" | ",") && !token.text.starts_with('@') {
                opens = piece.key.ends_with(STOP);
            }
            return None;
        }
        Some(Setting {
            shape: if shouting && piece.shape != Shape::Lower {
                Shape::Shouted
            } else {
                piece.shape
            },
            opens_sentence: std::mem::take(&mut opens),
            hyphenated: piece.hyphenated,
            beside_foreign_word: (at > 0 && tokens[at - 1].piece.foreign)
                || tokens[at + 1].piece.foreign,
            line_noise: noise[usize::from(is_suspect(at))],
            line_is_tidy,
            line_has_accents: accented && piece.key.is_ascii(),
            elision_is_due: piece.may_elide
                && tokens[at + 1].piece.allows_elision
                && piece.elided_before.as_ref().is_none_or(|own| has(own, tokens[at + 1].key())),
            follows_elision: at > 0 && tokens[at - 1].key().ends_with('\''),
        })
    });
    settings.collect()
}
