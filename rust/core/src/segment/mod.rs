//! Stage 1: cut a line into tokens with offsets, and decide which of them may be edited.

use std::sync::Arc;

use pcre2::bytes::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::error::Result;
use crate::pack::Vocabulary;
use crate::pack::evidence::{Evidence, INFORMAL, NAME, OWN};
use crate::pack::language::{INNER_APOSTROPHES, has, word_key};
use crate::texts::{ByText, Texts};

mod boundaries;
mod chunks;
mod cut;
mod neighbours;
pub(crate) mod patterns;
mod piece;
pub mod settings;
mod windows;

use cut::{Cut, Sort};
pub(crate) use neighbours::loose_elisions;
use patterns::Patterns;
pub use piece::{NUMBER, OTHER, Piece, QUESTION, STOP, Shape, Token};
pub use windows::windows;

/// Longer words and chunks are left as they are, which keeps the time linear in the line's length.
const MAX_WORD_CHARS: usize = 60;
const MAX_CHUNK_CHARS: usize = 400;
const SHORTEST_WRAPPED_BYTES: usize = 40;

/// What all workers on one language share.
pub struct Segmenter {
    vocabulary: Arc<Vocabulary>,
    patterns: Patterns,
    laughter: Regex,
}

/// The pieces of the chunks that one worker has met. They go with its [`Texts`].
#[derive(Default)]
pub struct Chunks {
    numbers: Texts,
    /// The number of each one's first piece, and how many it has.
    known: ByText<(u32, u32)>,
    /// The first ends a sentence, and the second stands for a chunk that is not cut.
    pieces: Vec<Piece>,
}

impl Chunks {
    /// How many it holds.
    pub fn count(&self) -> usize {
        self.numbers.count()
    }
}

impl Segmenter {
    /// Compiles the language's patterns.
    pub fn new(vocabulary: Arc<Vocabulary>) -> Result<Self> {
        let laughter = patterns::compiled(&format!("^(?:{})$", vocabulary.language.laughter))?;
        Ok(Self { patterns: Patterns::new(&vocabulary.language)?, laughter, vocabulary })
    }

    /// Each message's tokens. An empty one closes it, so that the models see where it ends.
    pub fn tokens<'a>(
        &self,
        messages: &[&'a str],
        known: &'a mut Chunks,
        texts: &mut Texts,
    ) -> Vec<Vec<Token<'a>>> {
        if known.pieces.is_empty() {
            let piece =
                |key: &str| Piece { key: key.into(), text: texts.number(key), ..Piece::default() };
            known.pieces.extend([STOP, OTHER].map(piece));
        }
        // First as numbers, since `known` grows meanwhile.
        let (mut placed, mut ends) = (Vec::new(), Vec::with_capacity(messages.len()));
        for message in messages {
            let mut end = 0;
            for chunks::Chunk { start, text, is_verbatim } in chunks::chunks(message) {
                if end > 0
                    && start > end
                    && breaks_sentence(&message[..end], &message[end..start], text)
                {
                    placed.push((end, "", (0, 1)));
                }
                placed.push((
                    start,
                    text,
                    if is_verbatim { (1, 1) } else { self.pieces_of(text, known, texts) },
                ));
                end = start + text.len();
            }
            ends.push(placed.len());
        }
        let (pieces, mut first) = (&known.pieces, 0);
        let tokenized = messages.iter().zip(ends).map(|(message, end)| {
            let mut tokens = Vec::with_capacity(3 * (end - first) / 2 + 2);
            for &(mut start, mut rest, (first, count)) in
                &placed[std::mem::replace(&mut first, end)..end]
            {
                for piece in &pieces[first as usize..][..count as usize] {
                    let text;
                    (text, rest) =
                        rest.split_at(if count == 1 { rest.len() } else { piece.len_bytes });
                    tokens.push(Token { start, text, piece, editable: piece.editable });
                    start += text.len();
                }
            }
            tokens.push(Token {
                start: message.len(),
                text: "",
                piece: &pieces[0],
                editable: false,
            });
            neighbours::protect(
                message,
                &mut tokens,
                &self.vocabulary.language,
                &self.vocabulary.evidence,
            );
            tokens
        });
        tokenized.collect()
    }

    /// The same for one message, without caches.
    pub fn with_tokens<R>(&self, message: &str, work: impl FnOnce(&[Token<'_>]) -> R) -> R {
        work(&self.tokens(&[message], &mut Chunks::default(), &mut Texts::default())[0])
    }

    /// The number of the first of a chunk's pieces, and how many it has.
    fn pieces_of(&self, chunk: &str, known: &mut Chunks, texts: &mut Texts) -> (u32, u32) {
        if chunk.len() > MAX_CHUNK_CHARS && chunk.chars().nth(MAX_CHUNK_CHARS).is_some() {
            return (1, 1);
        }
        let Chunks { numbers, known, pieces } = known;
        *known.slot(numbers.number(chunk)).get_or_insert_with(|| {
            let cut = cut::plain_cut(chunk, &self.vocabulary.language);
            let first = pieces.len();
            self.add_pieces(chunk, &cut.unwrap_or_else(|| self.patterns.cut(chunk)), pieces);
            let own = &mut pieces[first..];
            if own.iter().any(|piece| piece.is_word) && !boundaries::are_plain(chunk, own) {
                pieces.truncate(first);
                return (1, 1);
            }
            own.iter_mut().for_each(|piece| piece.text = texts.number(&piece.key));
            (first as u32, own.len() as u32)
        })
    }

    fn add_pieces(&self, mut chunk: &str, cut: &Cut, pieces: &mut Vec<Piece>) {
        for &(sort, len_bytes) in cut {
            let text;
            (text, chunk) = chunk.split_at(len_bytes);
            let key = match sort {
                Sort::Word => {
                    self.add_words(text, false, pieces);
                    continue;
                }
                Sort::Number
                    if text.starts_with(char::is_lowercase)
                        && self.vocabulary.number_parted(text).is_some() =>
                {
                    self.add_words(text, false, pieces);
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
    }

    /// Parts elided words from their hosts, and cuts compounds that no word list has.
    fn add_words(&self, mut text: &str, hyphenated: bool, pieces: &mut Vec<Piece>) {
        while let Some((at, mark)) = text.match_indices(INNER_APOSTROPHES).next()
            && self.vocabulary.language.split_elision(&word_key(text)).is_some()
        {
            let elided;
            (elided, text) = text.split_at(at + mark.len());
            pieces.push(self.word(elided, false));
        }
        if !text.contains('-')
            || Evidence::of_word(&self.vocabulary.evidence, &word_key(text)).flags != 0
        {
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
        let (language, key) = (&self.vocabulary.language, word_key(text));
        let is_own =
            |c: char| c.is_ascii_digit() || c == '\'' || c == '-' || language.letters.contains(c);
        let len_chars = key.chars().count();
        if len_chars > MAX_WORD_CHARS || !(key.chars().all(is_own) || has(&language.signs, &key)) {
            return Piece { len_bytes: text.len(), key: OTHER.into(), ..Piece::default() };
        }
        let shape = self.shape(text, &key);
        let evidence = Evidence::of_word(&self.vocabulary.evidence, &key);
        let laughter = !key.is_empty() && self.laughter.is_match(key.as_bytes()).unwrap_or(false);
        let protected = laughter
            || evidence.flags & OWN != 0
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
            may_elide: language.elided(&key).is_some(),
            elided_before: language
                .elided_only_before
                .get(&key)
                .filter(|own| !own.is_empty())
                .map(|own| own[..].into()),
            allows_elision: language.allows_elision(&key),
            binds: neighbours::binds(&key, language),
            key: key.into(),
            text: Default::default(),
        }
    }

    /// `IJs` is capitalized, and not in mixed case.
    fn shape(&self, text: &str, key: &str) -> Shape {
        let rest = self.vocabulary.language.digraph_bytes(key).and_then(|bytes| text.get(bytes..));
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
        let is_mark = |c| self.vocabulary.language.stress_marks.contains(c);
        let plain = |c| std::iter::once(c).nfd().next().filter(|_| is_mark(c)).unwrap_or(c);
        !key.is_ascii()
            && key.contains(is_mark)
            && Evidence::of_word(
                &self.vocabulary.evidence,
                &String::from_iter(key.chars().map(plain)),
            )
            .is_standard()
    }
}

/// A line may also be wrapped in mid-sentence, but only if it is long.
fn breaks_sentence(before: &str, space: &str, next: &str) -> bool {
    let is_wrapped = || {
        let line = before.bytes().rev().take_while(|&byte| byte != b'\n');
        next.starts_with(char::is_lowercase)
            && line.take(SHORTEST_WRAPPED_BYTES).count() == SHORTEST_WRAPPED_BYTES
    };
    space != " " && space.matches('\n').count() > usize::from(is_wrapped())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pack::Pack;

    #[test]
    fn a_plain_chunk_is_cut_as_the_patterns_would() {
        let parts =
            Vec::from_iter("a x o O RT D é etc l qu j ' ’ - . , ! … @ # 3 _ fr e s".split(' '));
        let mut rng = fastrand::Rng::with_seed(0);
        for code in ["fr", "nl", "en"] {
            let folder =
                format!("{}/../../python/fstnorm/packs/{code}", env!("CARGO_MANIFEST_DIR"));
            let vocabulary = Pack::open(folder.as_ref()).unwrap().vocabulary().unwrap();
            let (patterns, mut plain) = (Patterns::new(&vocabulary.language).unwrap(), 0);
            for _ in 0..20_000 {
                let chunk = String::from_iter(
                    (0..rng.usize(1..6)).map(|_| parts[rng.usize(..parts.len())]),
                );
                if let Some(cut) = cut::plain_cut(&chunk, &vocabulary.language) {
                    assert_eq!(cut, patterns.cut(&chunk), "{chunk}");
                    plain += 1;
                }
            }
            assert!(plain > 2_000);
        }
    }
}
