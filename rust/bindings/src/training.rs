//! What training needs of an engine. Rows go to NumPy as little-endian floats.

use fstnorm_core::context::train::train;
use fstnorm_core::kinds::Kinds;
use fstnorm_core::lattice::Costs;
use fstnorm_core::rank::stored::Shortlists;
use fstnorm_core::segment::settings;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::engine::Engine;
use crate::host::{Host, in_python};
use crate::pack::{Pack, Vocabulary};
use crate::{bad_file, failure};

/// Bounds the memory that their candidates take.
const WORDS_AT_ONCE: usize = 2_000;

/// A question's position, key and setting.
type Question = (usize, String, [u8; settings::NAMES.len()]);
/// A word's candidates and their kinds, and a row for each.
type Described = (Vec<String>, Vec<Kinds>, Vec<u8>);
/// A change's position, span, text and kinds, and its row.
type Judged = (usize, usize, String, Kinds, Vec<u8>);

fn as_bytes(row: Vec<f32>) -> Vec<u8> {
    row.into_iter().flat_map(f32::to_le_bytes).collect()
}

fn borrowed(texts: &[PyBackedStr]) -> Vec<&str> {
    texts.iter().map(AsRef::as_ref).collect()
}

#[pyclass(frozen, module = "fstnorm._core")]
pub struct Examiner(Py<Engine>, Host);

#[pymethods]
impl Examiner {
    #[new]
    fn new(engine: Py<Engine>, host: Py<PyAny>) -> Self {
        Self(engine, Host(host))
    }

    fn questions(&self, py: Python<'_>, message: &str) -> PyResult<Vec<Question>> {
        let engine = self.0.get();
        let asked =
            engine.run(py, |worker| Ok(engine.shared.questions(message, worker)))?.into_iter();
        Ok(asked.map(|(position, key, setting)| (position, key, setting.columns())).collect())
    }

    fn describe(&self, py: Python<'_>, keys: Vec<PyBackedStr>) -> PyResult<Vec<Described>> {
        let engine = self.0.get();
        engine.run(py, |worker| {
            let found = engine.shared.candidates(&borrowed(&keys), worker, &self.1)?.into_iter();
            let described = found.map(|candidates| {
                let rows = as_bytes(engine.shared.described(&candidates, worker));
                let (texts, kinds) =
                    candidates.into_iter().map(|each| (each.text, each.kinds)).unzip();
                (texts, kinds, rows)
            });
            Ok(described.collect())
        })
    }

    fn costs_in(
        &self,
        py: Python<'_>,
        right: Vec<PyBackedStr>,
        guessed: Vec<PyBackedStr>,
        gaps: Vec<(usize, usize, Vec<PyBackedStr>)>,
    ) -> PyResult<Vec<Costs>> {
        let gaps =
            Vec::from_iter(gaps.iter().map(|(at, span, texts)| (*at..at + span, borrowed(texts))));
        let engine = self.0.get();
        engine.run(py, |worker| {
            Ok(engine.shared.costs_in(&borrowed(&right), &borrowed(&guessed), &gaps, worker))
        })
    }

    fn judged(&self, py: Python<'_>, messages: Vec<PyBackedStr>) -> PyResult<Vec<Vec<Judged>>> {
        let engine = self.0.get();
        let found =
            engine.run(py, |worker| engine.shared.judged(&borrowed(&messages), worker, &self.1))?;
        let plain = |(at, span, text, kinds, row)| (at, span, text, kinds, as_bytes(row));
        Ok(found.into_iter().map(|own| own.into_iter().map(plain).collect()).collect())
    }

    /// Returns their fingerprint.
    fn write_shortlists(
        &self,
        py: Python<'_>,
        pack: &Pack,
        keys: Vec<PyBackedStr>,
    ) -> PyResult<String> {
        let (engine, keys, mut words) = (self.0.get(), borrowed(&keys), Vec::new());
        for keys in keys.chunks(WORDS_AT_ONCE) {
            engine.run(py, |worker| {
                let found = engine.shared.candidates(keys, worker, &self.1)?;
                words.extend(keys.iter().copied().zip(engine.shared.shortlists(&found, worker)));
                Ok(())
            })?;
        }
        Shortlists::write(&pack.0.folder, words).map_err(bad_file(&pack.0.folder))?;
        Shortlists::fingerprint(&pack.0).map_err(failure)
    }
}

#[pyfunction]
pub fn train_context_scorer(
    py: Python<'_>,
    vocabulary: &Vocabulary,
    sentences: Vec<PyBackedStr>,
    groups: Vec<Vec<PyBackedStr>>,
    passes_and_seed: (usize, u64),
    report: Py<PyAny>,
) -> PyResult<Vec<u8>> {
    let report = |done, loss| in_python(|py| report.call1(py, (done, loss)).map(drop));
    let (sentences, groups) =
        (sentences.iter().map(AsRef::as_ref), groups.iter().map(|own| borrowed(own)));
    py.detach(|| train(&vocabulary.0, sentences, groups, passes_and_seed, &report)).map_err(failure)
}
