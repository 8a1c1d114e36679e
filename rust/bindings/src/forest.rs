use std::path::PathBuf;

use fstnorm_core::forest;
use pyo3::buffer::PyBuffer;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::bad_file;

#[pyclass(frozen, module = "fstnorm._core")]
pub struct Forest(forest::Forest);

#[pymethods]
impl Forest {
    #[new]
    fn open(path: PathBuf, columns: Vec<String>) -> PyResult<Self> {
        let read = || forest::Forest::from_json(&std::fs::read_to_string(&path)?, &columns);
        read().map(Self).map_err(bad_file(&path))
    }

    fn scores(&self, py: Python<'_>, rows: PyBuffer<f32>) -> PyResult<Vec<f32>> {
        if !rows.item_count().is_multiple_of(self.0.width()) {
            return Err(PyValueError::new_err(format!(
                "expected rows of {} columns",
                self.0.width()
            )));
        }
        let rows = rows.to_vec(py)?;
        Ok(py.detach(|| rows.chunks(self.0.width()).map(|row| self.0.score_row(row)).collect()))
    }
}
