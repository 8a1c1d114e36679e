//! What the segmenter finds in a line.

use crate::texts::Text;

/// What the language model sees in place of something that is not a word of the language.
pub const OTHER: &str = "<other>";
/// The same for a number.
pub const NUMBER: &str = "<number>";
/// The end of a sentence.
pub const STOP: &str = "</s>";
/// The end of a question.
pub const QUESTION: &str = "? </s>";

/// A word's capitals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Shape {
    /// `demain`.
    #[default]
    Lower,
    /// `Demain`.
    Capitalized,
    /// `DEMAIN`.
    Upper,
    /// In capitals like the rest of its line, so that its capitals say nothing about it.
    Shouted,
    /// `iPhone`.
    Mixed,
}

impl Shape {
    /// Never [`Shape::Shouted`], which depends on the line.
    pub fn of(text: &str) -> Self {
        if !text.chars().any(char::is_uppercase) {
            return Self::Lower;
        }
        let letters = || text.chars().filter(|c| c.is_alphabetic());
        if letters().nth(1).is_some() && !letters().any(char::is_lowercase) {
            Self::Upper
        } else if letters().skip(1).any(char::is_uppercase) || text.starts_with(char::is_numeric) {
            Self::Mixed
        } else {
            Self::Capitalized
        }
    }
}

/// A stretch of a chunk, described without regard to the rest of the line.
#[derive(Debug, Default, PartialEq)]
pub struct Piece {
    /// The length of its text.
    pub len_bytes: usize,
    /// The key of a word; else what the language model sees, which may be nothing.
    pub key: Box<str>,
    /// The number of that key.
    pub text: Text,
    /// It is made of the language's letters.
    pub is_word: bool,
    /// Nothing in the word itself protects it.
    pub editable: bool,
    /// Its capitals.
    pub shape: Shape,
    /// It is part of a compound that no word list has.
    pub hyphenated: bool,
    /// It is right as it stands, in some context.
    pub standard: bool,
    /// It is far more common in the language that this one borrows from.
    pub foreign: bool,
    /// Slang or laughter that is left as it is.
    pub informal: bool,
    /// It has an elided form.
    pub may_elide: bool,
    /// The only words before which it does, if they are few.
    pub elided_before: Option<Box<[String]>>,
    /// An elided word may stand before it.
    pub allows_elision: bool,
    /// A unit, an ending, a sign or an apostrophe, which may protect itself or a neighbour.
    pub(super) binds: bool,
}

/// A piece in its line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token<'a> {
    /// Where it starts, in bytes.
    pub start: usize,
    /// As it was typed.
    pub text: &'a str,
    /// What is known of it by itself.
    pub piece: &'a Piece,
    /// Neither the piece itself nor its neighbours protect it.
    pub editable: bool,
}

impl Token<'_> {
    /// Where it ends, in bytes.
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// What sort of thing stands before some tokens, and after them. Trained trees know the numbers.
    pub fn sorts_around(tokens: &[Self], position: usize, span: usize) -> [u8; 2] {
        let around = [position.checked_sub(1).unwrap_or(tokens.len() - 1), position + span];
        around.map(|at| match tokens[at].key() {
            _ if at == tokens.len() - 1 => 0,
            _ if tokens[at].piece.is_word => 8,
            _ if tokens[at].text.contains("..") => 3,
            STOP => 1,
            QUESTION => 2,
            "," => 4,
            "" => 5,
            OTHER => 6,
            _ => 7,
        })
    }

    /// The piece's key.
    pub fn key(&self) -> &str {
        &self.piece.key
    }
}
