use std::borrow::Cow;

use fstnorm_core::engine::{self, Options, Policy, Revision, Shown, Worker};
use fstnorm_core::kinds::Kinds;
use fstnorm_core::lattice::Costs;
use fstnorm_core::user::lists::Entries;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::grammar::Grammar;
use crate::host::Host;
use crate::pack::Pack;
use crate::pool::Pool;
use crate::segment::{PlainToken, plain_token};
use crate::{CharOffsets, failure, text_of};

/// Its start and end in characters, its replacement, kinds and confidence.
type Edit = (usize, usize, String, Kinds, f64);

/// The attributes of a Python `Options` that the core reads.
#[derive(FromPyObject)]
struct Asked {
    barred_kinds: Kinds,
    level: String,
    min_confidence: f64,
    restores_case: bool,
    keep: Vec<String>,
    keep_exact: Vec<String>,
    replace: Vec<(String, String)>,
    reject: Vec<(String, String)>,
    without: Vec<String>,
}

#[pyclass(frozen, module = "fstnorm._core")]
pub struct Engine {
    pub shared: engine::Engine,
    workers: Pool<Worker>,
}

impl Engine {
    /// Without the GIL.
    pub fn run<R: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Worker) -> fstnorm_core::Result<R> + Send,
    ) -> PyResult<R> {
        self.workers.run(py, || self.shared.worker(), work).map_err(failure)
    }
}

#[pymethods]
impl Engine {
    /// With `revises`, the host amends the lattices; with `weights` too, it makes them.
    #[new]
    fn new(
        pack: &Pack,
        asked: Asked,
        grammars: Vec<Bound<'_, Grammar>>,
        revises: bool,
        weights: Option<Costs>,
    ) -> PyResult<Self> {
        let Asked { barred_kinds, min_confidence, keep, keep_exact, replace, reject, .. } = asked;
        let options = Options {
            policy: Policy { barred_kinds, careful: asked.level == "careful", min_confidence },
            restores_case: asked.restores_case,
            lists: Entries { keep, keep_exact, replace, reject },
            rules: grammars.iter().flat_map(|grammar| grammar.get().0.clone()).collect(),
            revision: if revises {
                weights.map_or(Revision::Amends, Revision::Replaces)
            } else {
                Revision::None
            },
            without: asked.without,
        };
        Ok(Self {
            shared: engine::Engine::open(&pack.0, options).map_err(failure)?,
            workers: Pool::new(),
        })
    }

    #[getter]
    fn weights(&self) -> Costs {
        self.shared.weights
    }

    fn edits(
        &self,
        py: Python<'_>,
        messages: Vec<Bound<'_, PyString>>,
        host: Py<PyAny>,
        joined: bool,
    ) -> PyResult<Vec<Vec<Edit>>> {
        let (texts, host) =
            (messages.iter().map(text_of).collect::<PyResult<Vec<_>>>()?, Host(host));
        // A copy has lost its lone surrogates, so what lies between its edits may not be written.
        let joined = joined && texts.iter().all(|text| matches!(text, Cow::Borrowed(_)));
        let edits = if joined { engine::Engine::joined_edits } else { engine::Engine::edits };
        let messages = Vec::from_iter(texts.iter().map(AsRef::as_ref));
        self.run(py, |worker| {
            let found = edits(&self.shared, &messages, worker, &host)?.into_iter().zip(&messages);
            let in_characters = found.map(|(edits, message)| {
                let mut offsets = CharOffsets::new(message);
                let each = edits.into_iter();
                each.map(|e| {
                    (offsets.of(e.start), offsets.of(e.end), e.replacement, e.kinds, e.confidence)
                })
                .collect()
            });
            Ok(in_characters.collect())
        })
    }

    /// Each token and its column. The end of an edit is given in characters after its start.
    fn lattice(
        &self,
        py: Python<'_>,
        message: &Bound<'_, PyString>,
        host: Py<PyAny>,
    ) -> PyResult<Vec<(PlainToken, Vec<Shown>)>> {
        let (text, host, mut found) = (text_of(message)?, Host(host), Vec::new());
        let mut offsets = CharOffsets::new(&text);
        self.run(py, |worker| {
            self.shared.show(&text, worker, &host, |offset, tokens, columns| {
                for (token, mut column) in tokens.iter().zip(columns) {
                    for (end, _) in column.iter_mut().filter_map(|shown| shown.1.as_mut()) {
                        *end = text[offset + token.start..offset + *end].chars().count();
                    }
                    found.push((plain_token(token, offsets.of(offset + token.start)), column));
                }
            })
        })?;
        Ok(found)
    }

    fn candidates(
        &self,
        py: Python<'_>,
        key: &str,
        host: Py<PyAny>,
    ) -> PyResult<Vec<(String, Kinds)>> {
        let host = Host(host);
        let found = self.run(py, |worker| self.shared.candidates(&[key], worker, &host))?;
        Ok(found.into_iter().flatten().map(|each| (each.text, each.kinds)).collect())
    }

    fn knows(&self, word: &str) -> bool {
        self.shared.models.knows(word)
    }

    fn may_write(&self, key: &str, text: &str) -> bool {
        self.shared.may_write(key, text)
    }
}
