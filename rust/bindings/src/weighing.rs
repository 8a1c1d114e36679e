use fstnorm_core::{features, forest};
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::bad_argument;
use crate::table::Table;

#[pyfunction]
pub fn describe<'py>(
    py: Python<'py>,
    evidence: &Table,
    words: Vec<(PyBackedStr, Vec<PyBackedStr>)>,
) -> PyResult<Bound<'py, PyArray2<f32>>> {
    let mut rows = Vec::new();
    py.detach(|| {
        for (word, candidates) in &words {
            features::describe(&evidence.0, word, candidates, &mut rows);
        }
    });
    let shape = [rows.len() / features::NAMES.len(), features::NAMES.len()];
    PyArray1::from_vec(py, rows).reshape(shape)
}

type Splits = Vec<(u32, f32, i32, i32)>;

#[pyclass(frozen, module = "fstnorm._core")]
pub struct Forest(forest::Forest);

#[pymethods]
impl Forest {
    #[new]
    fn new(trees: Vec<(Splits, Vec<f32>)>, width: usize) -> PyResult<Self> {
        let trees: Vec<_> =
            trees.into_iter().map(|(splits, leaves)| forest::Tree { splits, leaves }).collect();
        forest::Forest::new(&trees, width).map(Self).map_err(bad_argument)
    }

    fn scores<'py>(
        &self,
        py: Python<'py>,
        rows: PyReadonlyArray2<'py, f32>,
    ) -> PyResult<Bound<'py, PyArray1<f32>>> {
        if rows.shape()[1] != self.0.width() || !rows.is_c_contiguous() {
            let expected = format!("expected contiguous rows of {} columns", self.0.width());
            return Err(PyValueError::new_err(expected));
        }
        let rows = rows.as_slice()?;
        Ok(PyArray1::from_vec(py, py.detach(|| self.0.scores(rows))))
    }
}
