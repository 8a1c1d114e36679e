use fstnorm_core::forest;
use pyo3::buffer::PyBuffer;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::failure;

#[pyclass(frozen, module = "fstnorm._core")]
pub struct Forest(forest::Forest);

#[pymethods]
impl Forest {
    #[new]
    fn new(json: &str, columns: Vec<String>) -> PyResult<Self> {
        forest::Forest::from_json(json, &columns).map(Self).map_err(failure)
    }

    fn scores(&self, py: Python<'_>, rows: PyBuffer<f32>) -> PyResult<Vec<f32>> {
        if !rows.item_count().is_multiple_of(self.0.width()) {
            return Err(PyValueError::new_err(format!(
                "expected rows of {} columns",
                self.0.width()
            )));
        }
        let rows = rows.to_vec(py)?;
        Ok(py.detach(|| self.0.scores(&rows)))
    }
}
