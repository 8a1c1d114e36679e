use std::path::PathBuf;
use std::sync::Arc;

use fstnorm_core::choose::Chooser;
use fstnorm_core::edit;
use fstnorm_core::engine::{self, Change, Worker};
use fstnorm_core::kinds::Kinds;
use fstnorm_core::shortlists::Shortlists;
use fstnorm_core::weigh::Weigher;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyString;
use rustc_hash::FxHashSet;

use crate::pool::Pool;
use crate::propose::Proposer;
use crate::segment::Segmenter;
use crate::{bad_file, failure, text_of};

const WORDS_AT_ONCE: usize = 2_000;

#[pyclass(frozen, module = "fstnorm._core")]
pub struct Policy(edit::Policy, FxHashSet<String>);

#[pymethods]
impl Policy {
    #[new]
    fn new(
        barred_kinds: Kinds,
        careful: bool,
        min_confidence: f64,
        calibration: Vec<f64>,
        reserved: Vec<String>,
    ) -> Self {
        Self(
            edit::Policy { barred_kinds, careful, min_confidence, calibration },
            reserved.into_iter().collect(),
        )
    }
}

/// Its start and end in characters, its replacement, kinds and confidence.
type Edit = (usize, usize, String, Kinds, f64);

#[pyclass(frozen, module = "fstnorm._core")]
pub struct Engine {
    shared: engine::Engine,
    workers: Pool<Worker>,
}

impl Engine {
    fn run<R: Send>(
        &self,
        py: Python<'_>,
        lines: &[Bound<'_, PyString>],
        work: impl FnOnce(&[&str], &mut Worker) -> fstnorm_core::Result<R> + Send,
    ) -> PyResult<R> {
        let texts = lines.iter().map(text_of).collect::<PyResult<Vec<_>>>()?;
        let lines: Vec<&str> = texts.iter().map(AsRef::as_ref).collect();
        self.workers
            .run(py, || self.shared.worker(), |worker| work(&lines, worker))
            .map_err(failure)
    }
}

#[pymethods]
impl Engine {
    #[new]
    fn new(
        segmenter: &Segmenter,
        proposer: &Proposer,
        ranker: PathBuf,
        shortlists: Option<(PathBuf, PathBuf)>,
    ) -> PyResult<Self> {
        let json = std::fs::read_to_string(&ranker).map_err(Into::into);
        let weigher = json.and_then(|json| Weigher::from_json(&json)).map_err(bad_file(&ranker))?;
        let open = |(offsets, records): (PathBuf, PathBuf)| {
            Shortlists::open(&offsets, &records).map_err(bad_file(&offsets))
        };
        let chooser = Chooser::new(
            Arc::clone(&proposer.shared),
            Arc::clone(&proposer.describer),
            Arc::clone(&proposer.models),
            weigher,
            shortlists.map(open).transpose()?,
        );
        Ok(Self {
            shared: engine::Engine { segmenter: Arc::clone(&segmenter.shared), chooser },
            workers: Pool::new(),
        })
    }

    #[getter]
    fn weights(&self) -> (f64, f64) {
        self.shared.chooser.weigher.weights
    }

    fn edits(
        &self,
        py: Python<'_>,
        lines: Vec<Bound<'_, PyString>>,
        policy: &Policy,
    ) -> PyResult<Vec<Option<Vec<Edit>>>> {
        self.run(py, &lines, |lines, worker| {
            let found =
                self.shared.edits(lines, &policy.0, &policy.1, worker)?.into_iter().zip(lines);
            Ok(found.map(|(edits, line)| Some(in_characters(edits?, line))).collect())
        })
    }

    fn changes(
        &self,
        py: Python<'_>,
        lines: Vec<Bound<'_, PyString>>,
    ) -> PyResult<Vec<Vec<Vec<Change>>>> {
        self.run(py, &lines, |lines, worker| self.shared.changes(lines, worker))
    }

    fn write_shortlists(
        &self,
        keys: Vec<PyBackedStr>,
        offsets: PathBuf,
        records: PathBuf,
    ) -> PyResult<()> {
        let keys: Vec<&str> = keys.iter().map(AsRef::as_ref).collect();
        let (mut memory, mut words) = (self.shared.chooser.memory(), Vec::new());
        for keys in keys.chunks(WORDS_AT_ONCE) {
            let found = self
                .shared
                .chooser
                .shortlists_of(keys, &mut memory.reader, &mut memory.walker)
                .map_err(failure)?;
            words.extend(keys.iter().zip(found).map(|(&key, (shortlist, _))| (key, shortlist)));
        }
        Shortlists::write(&offsets, &records, words).map_err(bad_file(&offsets))
    }
}

fn in_characters(edits: Vec<edit::Edit>, line: &str) -> Vec<Edit> {
    let (mut bytes, mut chars) = (0, 0);
    let mut offset = |at: usize| {
        chars += line[std::mem::replace(&mut bytes, at)..at].chars().count();
        chars
    };
    let each = edits.into_iter();
    each.map(|e| (offset(e.start), offset(e.end), e.replacement, e.kinds, e.confidence)).collect()
}
