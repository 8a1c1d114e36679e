use std::sync::Arc;

use fstnorm_core::segment::{self, Chunks, Cut, Cutter, Sort, Token};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::language::Language;
use crate::pool::Pool;
use crate::table::Table;
use crate::{failure, from_callback, text_of};

#[pyclass(frozen, module = "fstnorm._core")]
pub struct Segmenter {
    pub shared: Arc<segment::Segmenter>,
    chunks: Pool<Chunks>,
}

impl Segmenter {
    pub fn with_tokens<R>(&self, line: &str, work: impl FnOnce(&[Token<'_>]) -> R) -> PyResult<R> {
        self.chunks.with(Chunks::default, |chunks| {
            self.shared.meet(&[line], chunks).map_err(failure)?;
            Ok(work(&self.shared.tokens(line, chunks)))
        })
    }
}

#[pymethods]
impl Segmenter {
    #[new]
    fn new(
        language: &Language,
        evidence: &Table,
        cut: Py<PyAny>,
        cuts_plain_chunks: bool,
    ) -> PyResult<Self> {
        let (language, evidence) = (Arc::clone(&language.0), Arc::clone(&evidence.0));
        let shared = segment::Segmenter::new(language, evidence, cutter(cut), cuts_plain_chunks);
        Ok(Self { shared: Arc::new(shared.map_err(failure)?), chunks: Pool::new() })
    }

    fn segment<'py>(&self, line: &Bound<'py, PyString>) -> PyResult<Bound<'py, PyList>> {
        let text = text_of(line)?;
        self.with_tokens(&text, |tokens| {
            let (mut counted_bytes, mut start) = (0, 0);
            let described = tokens.iter().map(|token| {
                start += text[counted_bytes..token.start].chars().count();
                counted_bytes = token.start;
                let piece = token.piece;
                let flags = [
                    piece.is_word,
                    token.editable,
                    piece.hyphenated,
                    piece.standard,
                    piece.foreign,
                    piece.informal,
                ];
                let bits = flags
                    .into_iter()
                    .rev()
                    .fold(piece.shape as u16, |bits, flag| bits << 1 | u16::from(flag));
                (start, (token.text, &*piece.key, bits))
            });
            PyList::new(line.py(), described)
        })?
    }
}

/// `cut` gives each stretch's sort and its length in characters.
fn cutter(cut: Py<PyAny>) -> Cutter {
    Box::new(move |chunks| {
        let cuts: Vec<Vec<(usize, usize)>> =
            Python::attach(|py| cut.call1(py, (chunks,))?.extract(py)).map_err(from_callback)?;
        let in_bytes = |(chunk, cut): (&&str, Vec<(usize, usize)>)| -> Cut {
            let mut chars = chunk.chars();
            let each = cut.into_iter();
            each.map(|(sort, len)| {
                (Sort::ALL[sort], chars.by_ref().take(len).map(char::len_utf8).sum())
            })
            .collect()
        };
        Ok(chunks.iter().zip(cuts).map(in_bytes).collect())
    })
}
