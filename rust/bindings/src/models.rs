use std::path::PathBuf;
use std::sync::Arc;

use fstnorm_core::ngram::{Model, UNKNOWN};
use fstnorm_core::reader::{self, Reader, State};
use fstnorm_core::search::{Choice, changes};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::bad_file;
use crate::table::Table;

fn open(path: &std::path::Path) -> PyResult<Model> {
    Model::open(path).map_err(bad_file(path))
}

#[pyclass(frozen, module = "fstnorm._core")]
pub struct SpellingModel(Model);

#[pymethods]
impl SpellingModel {
    #[new]
    fn new(path: PathBuf) -> PyResult<Self> {
        open(&path).map(Self)
    }

    fn oddness(&self, texts: Vec<PyBackedStr>) -> Vec<f32> {
        let oddness = |text: &PyBackedStr| {
            let letters = text.split_inclusive(|_| true).map(|c| if c == " " { "_" } else { c });
            -self.0.score_sentence(letters) / (text.chars().count() + 1) as f32
        };
        texts.iter().map(oddness).collect()
    }
}

/// A Python `Choice`: text, kinds, cost and span.
type Column = Vec<(PyBackedStr, u32, f64, usize)>;

#[pyclass(frozen, module = "fstnorm._core")]
pub struct Models(reader::Models);

#[pymethods]
impl Models {
    #[new]
    fn new(
        words: Vec<(PathBuf, f64)>,
        classes: Option<PathBuf>,
        evidence: &Table,
        elisions: Vec<String>,
        elide_before: String,
    ) -> PyResult<Self> {
        let words = words.iter().map(|(path, share)| Ok((open(path)?, *share)));
        let classes = classes.iter().map(|path| Ok((open(path)?, 1.0)));
        Ok(Self(reader::Models {
            words: words.collect::<PyResult<_>>()?,
            classes: classes.collect::<PyResult<_>>()?,
            evidence: Arc::clone(&evidence.0),
            elisions,
            elide_before,
        }))
    }

    fn knows(&self, word: &str) -> bool {
        self.0.words.iter().any(|(model, _)| model.word(word) != UNKNOWN)
    }

    fn costs_alone(&self, py: Python<'_>, texts: Vec<PyBackedStr>) -> Vec<f64> {
        py.detach(|| {
            let mut reader = Reader::new(&self.0);
            let costs = texts.iter().map(|text| {
                let units = reader.units(text);
                reader.advance(State::NO_CONTEXT, units).0
            });
            costs.collect()
        })
    }

    fn costs_between(
        &self,
        gaps: Vec<(PyBackedStr, Vec<PyBackedStr>, PyBackedStr)>,
    ) -> Vec<[f64; 2]> {
        let mut reader = Reader::new(&self.0);
        let costs = gaps.iter().flat_map(|(before, options, after)| {
            let options: Vec<&str> = options.iter().map(AsRef::as_ref).collect();
            reader.forget_contexts();
            reader.costs_between(before, &options, after)
        });
        costs.collect()
    }

    fn changes(
        &self,
        py: Python<'_>,
        lattices: Vec<Vec<Column>>,
        weights: (f64, f64),
    ) -> Vec<Vec<(usize, usize, f64)>> {
        let choices = |column: Column| {
            column.into_iter().map(|(text, _, cost, span)| Choice { text, cost, span }).collect()
        };
        let lattices: Vec<Vec<Vec<_>>> = lattices
            .into_iter()
            .map(|columns| columns.into_iter().map(choices).collect())
            .collect();
        py.detach(|| {
            let mut reader = Reader::new(&self.0);
            let found = lattices.iter().map(|columns| {
                let taken = changes(&mut reader, columns, weights).into_iter();
                taken.map(|each| (each.position, each.choice, each.posterior)).collect()
            });
            found.collect()
        })
    }
}
