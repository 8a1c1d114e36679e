//! Stage 1: cut a line into tokens with offsets, and decide which of them may be edited.

use std::sync::Arc;

use regex_lite::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};
use crate::evidence::{Evidence, INFORMAL, NAME};
use crate::language::{APOSTROPHES, Language, has, word_key};
use crate::table::Table;

mod chunks;
mod cut;
mod neighbours;
mod piece;
pub mod settings;

pub use cut::{Cut, Sort};
pub use piece::{NUMBER, OTHER, Piece, QUESTION, STOP, Shape, Token};

/// Longer words and chunks are left as they are, which keeps the time linear in the line's length.
const MAX_WORD_CHARS: usize = 60;
const MAX_CHUNK_CHARS: usize = 400;
const CACHED_CHUNKS: usize = 50_000;

/// Cuts each of the chunks that are not plain.
pub type Cutter = Box<dyn Fn(&[&str]) -> Result<Vec<Cut>> + Send + Sync>;

/// What all workers on one language share.
pub struct Segmenter {
    /// The language.
    pub language: Arc<Language>,
    evidence: Arc<Table>,
    laughter: Option<Regex>,
    cutter: Cutter,
    cuts_plain_chunks: bool,
    line_end: Piece,
}

/// The pieces of the chunks that one worker has met.
#[derive(Default)]
pub struct Chunks(FxHashMap<Box<str>, Box<[Piece]>>);

impl Segmenter {
    /// Without `cuts_plain_chunks`, every chunk goes to `cutter`.
    pub fn new(
        language: Arc<Language>,
        evidence: Arc<Table>,
        cutter: Cutter,
        cuts_plain_chunks: bool,
    ) -> Result<Self> {
        let pattern = Some(&language.laughter).filter(|pattern| !pattern.is_empty());
        let laughter = (pattern.map(|pattern| Regex::new(&format!("^(?:{pattern})$"))).transpose())
            .map_err(|error| {
                Error::Invalid(format!("laughter is not a regular expression: {error}"))
            })?;
        let line_end = Piece { key: STOP.into(), ..Piece::default() };
        Ok(Self { language, evidence, laughter, cutter, cuts_plain_chunks, line_end })
    }

    /// Makes `known` ready for [`Self::tokens`] on each of `lines`.
    pub fn meet(&self, lines: &[&str], known: &mut Chunks) -> Result<()> {
        if known.0.len() > CACHED_CHUNKS {
            known.0.clear();
        }
        let mut hard = FxHashSet::default();
        for (_, chunk) in lines.iter().flat_map(|line| chunks::chunks(line)) {
            if known.0.contains_key(chunk) {
                continue;
            }
            if chunk.len() > MAX_CHUNK_CHARS && chunk.chars().count() > MAX_CHUNK_CHARS {
                continue;
            }
            match cut::plain_cut(chunk, &self.language).filter(|_| self.cuts_plain_chunks) {
                Some(cut) => _ = known.0.insert(chunk.into(), self.pieces(chunk, &cut)),
                None => _ = hard.insert(chunk),
            }
        }
        if !hard.is_empty() {
            let hard = Vec::from_iter(hard);
            for (chunk, cut) in hard.iter().zip((self.cutter)(&hard)?) {
                known.0.insert((*chunk).into(), self.pieces(chunk, &cut));
            }
        }
        Ok(())
    }

    /// An empty token closes the line, so that the language model sees where it ends.
    pub fn tokens<'a>(&'a self, line: &'a str, known: &'a Chunks) -> Vec<Token<'a>> {
        static TOO_LONG: std::sync::LazyLock<Piece> =
            std::sync::LazyLock::new(|| Piece { key: OTHER.into(), ..Piece::default() });
        let mut tokens = Vec::with_capacity(line.len().min(1000) / 3 + 2);
        for (mut start, chunk) in chunks::chunks(line) {
            let Some(pieces) = known.0.get(chunk) else {
                tokens.push(Token { start, text: chunk, piece: &TOO_LONG, editable: false });
                continue;
            };
            for piece in pieces {
                let text = &line[start..start + piece.len_bytes];
                tokens.push(Token { start, text, piece, editable: piece.editable });
                start += piece.len_bytes;
            }
        }
        tokens.push(Token { start: line.len(), text: "", piece: &self.line_end, editable: false });
        neighbours::protect(line, &mut tokens, &self.language, &self.evidence);
        tokens
    }

    fn pieces(&self, mut chunk: &str, cut: &Cut) -> Box<[Piece]> {
        let mut pieces = Vec::with_capacity(cut.len());
        for &(sort, len_bytes) in cut {
            let text;
            (text, chunk) = chunk.split_at(len_bytes);
            let key = match sort {
                Sort::Word => {
                    self.add_words(text, false, &mut pieces);
                    continue;
                }
                Sort::Opaque => OTHER,
                Sort::Number => NUMBER,
                Sort::Stop if text.contains('?') => QUESTION,
                Sort::Stop => STOP,
                _ if matches!(text, "," | ";" | ":") => ",",
                _ => "",
            };
            let binds = neighbours::is_loose_apostrophe(text);
            pieces.push(Piece { len_bytes, key: key.into(), binds, ..Piece::default() });
        }
        pieces.into()
    }

    /// Parts elided words from their hosts, and cuts compounds that no word list has.
    fn add_words(&self, mut text: &str, hyphenated: bool, pieces: &mut Vec<Piece>) {
        while let Some((at, mark)) = text.match_indices(APOSTROPHES).next()
            && self.language.split_elision(&word_key(text)).is_some()
        {
            let elided;
            (elided, text) = text.split_at(at + mark.len());
            pieces.push(self.word(elided, false));
        }
        if !text.contains('-') || Evidence::of_word(&self.evidence, &word_key(text)).flags != 0 {
            pieces.push(self.word(text, hyphenated));
            return;
        }
        for (number, part) in text.split('-').enumerate() {
            if number > 0 {
                pieces.push(Piece { len_bytes: 1, ..Piece::default() });
            }
            self.add_words(part, true, pieces);
        }
    }

    fn word(&self, text: &str, hyphenated: bool) -> Piece {
        let (language, key) = (&self.language, word_key(text));
        let is_own =
            |c: char| c.is_ascii_digit() || c == '\'' || c == '-' || language.letters.contains(c);
        let len_chars = key.chars().count();
        if len_chars > MAX_WORD_CHARS || !(key.chars().all(is_own) || has(&language.signs, &key)) {
            return Piece { len_bytes: text.len(), key: OTHER.into(), ..Piece::default() };
        }
        let shape = self.shape(text, &key);
        let evidence = Evidence::of_word(&self.evidence, &key);
        let laughter = self.laughter.as_ref().is_some_and(|pattern| pattern.is_match(&key));
        let protected = laughter
            || shape == Shape::Mixed
            || key.contains('-')
            || (hyphenated && len_chars == 1)
            || self.is_stressed(&key);
        let named = shape != Shape::Lower && evidence.flags & NAME != 0;
        Piece {
            len_bytes: text.len(),
            is_word: true,
            editable: !protected,
            shape,
            hyphenated,
            standard: evidence.is_standard() || named || protected,
            foreign: evidence.is_foreign(),
            informal: laughter || evidence.flags == INFORMAL,
            binds: neighbours::binds(&key, language),
            key: key.into(),
        }
    }

    /// `IJs` is capitalized, and not in mixed case.
    fn shape(&self, text: &str, key: &str) -> Shape {
        let rest = self.language.digraph_bytes(key).and_then(|bytes| text.get(bytes..));
        match rest
            .filter(|rest| rest.chars().any(char::is_lowercase) && Shape::of(rest) == Shape::Lower)
        {
            Some(_) if text.starts_with(char::is_uppercase) => Shape::Capitalized,
            Some(_) => Shape::Lower,
            None => Shape::of(text),
        }
    }

    /// Whether it is a standard word with accents for emphasis, as in `héél`.
    fn is_stressed(&self, key: &str) -> bool {
        let is_mark = |c| self.language.stress_marks.contains(c);
        let plain = |c| std::iter::once(c).nfd().next().filter(|_| is_mark(c)).unwrap_or(c);
        !key.is_ascii()
            && key.contains(is_mark)
            && Evidence::of_word(&self.evidence, &String::from_iter(key.chars().map(plain)))
                .is_standard()
    }
}
