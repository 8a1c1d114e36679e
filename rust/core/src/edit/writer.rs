//! Writes a key the way its writer would have: same capitals, apostrophes and spacing.

use std::cell::OnceCell;

use unicode_normalization::{UnicodeNormalization, is_nfc, is_nfd};

use crate::pack::language::{APOSTROPHES, INNER_APOSTROPHES, Language, is_one_char};
use crate::segment::settings::is_shouting;
use crate::segment::{Shape, Token};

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
        let mut text = self.shaped_as(first, key);
        // An elided word takes the space after it along: `j ai` becomes `j'ai`. So does a hyphen.
        if key.ends_with(['\'', '-']) && after.piece.is_word {
            end = after.start - self.line[end..after.start].trim_start_matches(' ').len();
        }
        if key.contains('\'') {
            let own = first.text.chars().find(|c| INNER_APOSTROPHES.contains(c));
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

    /// A user's replacement is written as given. Only one in lower case, for a source listed in
    /// lower case, follows the writer's capitals.
    pub(crate) fn write_listed(
        &self,
        position: usize,
        span: usize,
        (source, new): &(String, String),
    ) -> (usize, usize, String) {
        let first = &self.tokens[position];
        let follows = ![source, new].iter().any(|text| text.contains(char::is_uppercase));
        let text = if follows { self.shaped_as(first, new) } else { new.clone() };
        (first.start, self.tokens[position + span - 1].end(), text)
    }

    fn shaped_as(&self, token: &Token<'_>, key: &str) -> String {
        match token.piece.shape {
            Shape::Lower => key.to_owned(),
            shape if shape == Shape::Upper || self.is_shouting() => key.to_uppercase(),
            _ => capitalized(key, self.language),
        }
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

/// `text` with other capitals.
pub fn in_shape(text: &str, shape: Shape, language: &Language) -> String {
    match shape {
        Shape::Upper => text.to_uppercase(),
        Shape::Capitalized => capitalized(&text.to_lowercase(), language),
        _ => text.to_lowercase(),
    }
}

fn capitalized(key: &str, language: &Language) -> String {
    let (before, rest) = key.split_at(key.find(char::is_alphanumeric).unwrap_or(0));
    let first_bytes = || rest.chars().next().map_or(0, char::len_utf8);
    let (capital, rest) = rest.split_at(language.digraph_bytes(rest).unwrap_or_else(first_bytes));
    [before, &capital.to_uppercase(), rest].concat()
}
