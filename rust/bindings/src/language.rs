use std::sync::Arc;

use fstnorm_core::language;
use fstnorm_core::segment::Shape;
use pyo3::prelude::*;

use crate::failure;

#[pyclass(frozen, module = "fstnorm._core")]
pub struct Language(pub Arc<language::Language>);

#[pymethods]
impl Language {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        language::Language::from_json(json).map(Arc::new).map(Self).map_err(failure)
    }
}

#[pyfunction]
pub fn shape_of(text: &str) -> u8 {
    Shape::of(text) as u8
}
