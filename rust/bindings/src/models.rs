use std::path::PathBuf;
use std::sync::Arc;

use fstnorm_core::ngram::{Model, UNKNOWN};
use fstnorm_core::reader::{self, Reader};
use fstnorm_core::search::{self, Lattice, Search};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::bad_file;
use crate::language::Language;
use crate::table::Table;

pub fn open(path: &std::path::Path) -> PyResult<Model> {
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
        texts.iter().map(|text| self.0.oddness(text)).collect()
    }
}

/// A Python `Choice`: text, kinds, cost and span.
type Column = Vec<(PyBackedStr, u32, f64, usize)>;

#[pyclass(frozen, module = "fstnorm._core")]
pub struct Models(pub Arc<reader::Models>);

#[pymethods]
impl Models {
    #[new]
    fn new(
        words: Vec<(PathBuf, f64)>,
        classes: Option<PathBuf>,
        evidence: &Table,
        language: &Language,
    ) -> PyResult<Self> {
        let words = words.iter().map(|(path, share)| Ok((open(path)?, *share)));
        let classes = classes.iter().map(|path| Ok((open(path)?, 1.0)));
        Ok(Self(Arc::new(reader::Models {
            words: words.collect::<PyResult<_>>()?,
            classes: classes.collect::<PyResult<_>>()?,
            evidence: Arc::clone(&evidence.0),
            language: Arc::clone(&language.0),
        })))
    }

    fn knows(&self, word: &str) -> bool {
        self.0.words.iter().any(|(model, _)| model.word(word) != UNKNOWN)
    }

    fn costs_alone(&self, texts: Vec<PyBackedStr>) -> Vec<f64> {
        let mut reader = Reader::new(Arc::clone(&self.0));
        texts.iter().map(|text| reader.cost_alone(text)).collect()
    }

    fn costs_between(
        &self,
        gaps: Vec<(PyBackedStr, Vec<PyBackedStr>, PyBackedStr)>,
    ) -> Vec<[f64; 2]> {
        let mut reader = Reader::new(Arc::clone(&self.0));
        let costs = gaps.iter().flat_map(|(before, options, after)| {
            let options: Vec<&str> = options.iter().map(AsRef::as_ref).collect();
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
        py.detach(|| {
            let mut reader = Reader::new(Arc::clone(&self.0));
            let (mut lattice, mut search) = (Lattice::default(), Search::default());
            let found = lattices.iter().map(|columns| {
                lattice.clear();
                for (number, (text, _, cost, span)) in
                    columns.iter().flat_map(|each| each.iter().enumerate())
                {
                    let arc = search::Arc {
                        units: reader.units(text),
                        cost: *cost,
                        span: *span,
                        label: (),
                    };
                    if number == 0 { lattice.start_column(arc) } else { lattice.add(arc) }
                }
                let taken = search.changes(&mut reader, &lattice, weights).into_iter();
                taken.map(|each| (each.position, each.choice, each.posterior)).collect()
            });
            found.collect()
        })
    }
}
