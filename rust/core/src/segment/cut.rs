//! Cuts a chunk into stretches of different sorts.
//!
//! The patterns that do so are in `patterns.rs`. Most chunks are a word or a
//! mention and some punctuation, and [`plain_cut`] does those without them. It is tested against them.

use crate::pack::language::{Language, has, is_one_char};

/// What a stretch of a chunk is. The order is that of the patterns' groups.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    /// Never edited, and not seen by the language model.
    Silent,
    /// Never edited, and stands in the sentence as a name would.
    Opaque,
    /// An amount, a time or a code.
    Number,
    /// Letters and digits, perhaps with apostrophes and hyphens between them.
    Word,
    /// The marks that end a sentence.
    Stop,
    /// Any other grapheme.
    Other,
}

impl Sort {
    /// By their numbers.
    pub const ALL: [Self; 6] =
        [Self::Silent, Self::Opaque, Self::Number, Self::Word, Self::Stop, Self::Other];
}

/// Each stretch's sort, and its length in bytes.
pub type Cut = Vec<(Sort, usize)>;

const STOPS: [char; 4] = ['.', '!', '?', '…'];

/// None if one of the patterns might claim a part of `chunk`.
pub(super) fn plain_cut(chunk: &str, language: &Language) -> Option<Cut> {
    let body = chunk.trim_end_matches(|c| c == ',' || STOPS.contains(&c));
    let mut tail = &chunk[body.len()..];
    let mut cut = Vec::with_capacity(2);
    if let Some(name) = body.strip_prefix(['@', '#']) {
        let is_plain =
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        cut.push(is_plain.then_some((Sort::Opaque, body.len()))?);
    } else if !body.is_empty() {
        let shortened = tail.starts_with('.')
            && (is_one_char(body) || has(&language.dotted, &body.to_lowercase()));
        cut.push((is_plain_word(body) && !shortened).then_some((Sort::Word, body.len()))?);
    }
    while !tail.is_empty() {
        let stops = tail.len() - tail.trim_start_matches(STOPS).len();
        cut.push(if stops > 0 { (Sort::Stop, stops) } else { (Sort::Other, 1) });
        tail = &tail[stops.max(1)..];
    }
    Some(cut)
}

fn is_plain_word(body: &str) -> bool {
    let is_letter =
        |c: char| c.is_ascii_alphabetic() || (('À'..='ÿ').contains(&c) && c.is_alphabetic());
    // `xD` and `oO` are faces.
    let may_be_face = matches!(body.as_bytes(), [b'x' | b'X', ..] | [b'o' | b'O', b'o' | b'O', ..]);
    let mut parts = body.split(['\'', '’', '-']);
    !may_be_face
        && !body.starts_with("RT")
        && parts.all(|part| !part.is_empty() && part.chars().all(is_letter))
}
