use std::collections::HashMap;
use std::sync::Arc;

use fstnorm_core::edit::case::occurrences;
use fstnorm_core::pack;
use fstnorm_core::segment::{self, Chunks, Token};
use fstnorm_core::texts::Texts;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::pack::Vocabulary;
use crate::pool::Pool;
use crate::table::Table;
use crate::{CharOffsets, failure, text_of};

const CACHED_CHUNKS: usize = 200_000;

/// Its start in characters; and its text, its key, and its shape above a bit for each flag.
pub type PlainToken = (usize, (String, String, u16));
/// A word's position, whether it is in mid-sentence, and the rows of its shapes.
type CaseRows = (usize, bool, [Vec<f32>; 3]);

pub fn plain_token(token: &Token<'_>, start: usize) -> PlainToken {
    let piece = token.piece;
    let flags = [
        piece.is_word,
        token.editable,
        piece.hyphenated,
        piece.standard,
        piece.foreign,
        piece.informal,
    ];
    let bits =
        flags.into_iter().rev().fold(piece.shape as u16, |bits, flag| bits << 1 | u16::from(flag));
    (start, (token.text.to_owned(), token.key().to_owned(), bits))
}

#[pyclass(frozen, module = "fstnorm._core")]
pub struct Segmenter {
    shared: segment::Segmenter,
    vocabulary: Arc<pack::Vocabulary>,
    caches: Pool<(Chunks, Texts)>,
}

impl Segmenter {
    fn with_tokens<R>(&self, text: &str, work: impl FnOnce(&[Token<'_>], &mut Texts) -> R) -> R {
        self.caches.with(Default::default, |caches| {
            if caches.0.count() > CACHED_CHUNKS {
                *caches = Default::default();
            }
            let (chunks, texts) = caches;
            work(&self.shared.tokens(&[text], chunks, texts)[0], texts)
        })
    }
}

#[pymethods]
impl Segmenter {
    #[new]
    fn new(vocabulary: &Vocabulary) -> PyResult<Self> {
        let shared = segment::Segmenter::new(Arc::clone(&vocabulary.0)).map_err(failure)?;
        Ok(Self { shared, vocabulary: Arc::clone(&vocabulary.0), caches: Pool::new() })
    }

    fn segment(&self, message: &Bound<'_, PyString>) -> PyResult<Vec<PlainToken>> {
        let text = text_of(message)?;
        let mut offsets = CharOffsets::new(&text);
        Ok(self.with_tokens(&text, |tokens, _| {
            tokens.iter().map(|t| plain_token(t, offsets.of(t.start))).collect()
        }))
    }

    fn case_rows(
        &self,
        message: &str,
        changes: HashMap<usize, String>,
        capitals: Option<&Table>,
    ) -> Vec<CaseRows> {
        self.with_tokens(message, |tokens, texts| {
            let changes: HashMap<_, _> =
                changes.iter().map(|(&at, key)| (at, texts.number(key))).collect();
            let found = occurrences(tokens, |at| changes.get(&at).copied(), texts).into_iter();
            let described = found.map(|(position, own)| {
                let rows =
                    capitals.map(|table| own.rows(texts, &self.vocabulary.evidence, &table.0));
                (position, own.is_in_mid_sentence(), rows.unwrap_or_default())
            });
            described.collect()
        })
    }
}
