//! `fstnorm._core`: converts arguments and errors, and releases the GIL around the core's work.

use std::path::Path;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

mod grammar;
mod models;
mod phonetics;
mod table;
mod weighing;

pyo3::import_exception!(fstnorm._errors, FstnormError);

fn bad_argument(error: fstnorm_core::Error) -> PyErr {
    PyValueError::new_err(error.to_string())
}

fn bad_file(path: &Path) -> impl Fn(fstnorm_core::Error) -> PyErr {
    move |error| FstnormError::new_err(format!("{}: {error}", path.display()))
}

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<table::Table>()?;
    module.add_class::<grammar::Grammar>()?;
    module.add_class::<phonetics::Metric>()?;
    module.add_class::<phonetics::HomophoneIndex>()?;
    module.add_class::<models::Models>()?;
    module.add_class::<models::SpellingModel>()?;
    module.add_class::<weighing::Forest>()?;
    module.add_function(wrap_pyfunction!(weighing::describe, module)?)?;
    module.add("FEATURE_NAMES", fstnorm_core::features::NAMES)?;
    module.add("FIRST_MARK", fstnorm_core::transducer::MARKS.start)
}
