//! `fstnorm._core`: converts arguments and errors, and releases the GIL around the core's work.

use std::borrow::Cow;
use std::path::Path;

use fstnorm_core::{Error, describe, kinds, search, transducer};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

mod engine;
mod forest;
mod grammar;
mod language;
mod models;
mod phonetics;
mod pool;
mod propose;
mod segment;
mod table;

/// Gathering candidates makes many small allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pyo3::import_exception!(fstnorm._errors, FstnormError);

fn bad_argument(error: Error) -> PyErr {
    PyValueError::new_err(error.to_string())
}

fn bad_file(path: &Path) -> impl Fn(Error) -> PyErr {
    move |error| FstnormError::new_err(format!("{}: {error}", path.display()))
}

/// Carries an exception from a Python callback through the core, for [`failure`] to raise again.
fn from_callback(error: PyErr) -> Error {
    Error::Caller(Box::new(error))
}

fn failure(error: Error) -> PyErr {
    match error {
        Error::Caller(inner) => inner
            .downcast()
            .map_or_else(|other| FstnormError::new_err(other.to_string()), |raised| *raised),
        other => FstnormError::new_err(other.to_string()),
    }
}

/// A lone surrogate, which UTF-8 cannot hold, becomes one replacement character.
fn text_of<'a>(text: &'a Bound<'_, PyString>) -> PyResult<Cow<'a, str>> {
    if let Ok(valid) = text.to_str() {
        return Ok(valid.into());
    }
    let wide: Vec<u8> = text.call_method1("encode", ("utf-32-le", "surrogatepass"))?.extract()?;
    let codes = wide.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes));
    Ok(codes.map(|code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)).collect())
}

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    // A cache that starts afresh gives its memory back at once, which lowers the peak by a tenth.
    // SAFETY: this sets one number, before any thread can have entered the module.
    unsafe { libmimalloc_sys::mi_option_set_default(libmimalloc_sys::mi_option_purge_delay, 0) };
    module.add_class::<table::Table>()?;
    module.add_class::<grammar::Grammar>()?;
    module.add_class::<language::Language>()?;
    module.add_class::<phonetics::Metric>()?;
    module.add_class::<phonetics::HomophoneIndex>()?;
    module.add_class::<models::Models>()?;
    module.add_class::<models::SpellingModel>()?;
    module.add_class::<forest::Forest>()?;
    module.add_class::<segment::Segmenter>()?;
    module.add_class::<propose::Vetter>()?;
    module.add_class::<propose::Proposer>()?;
    module.add_class::<engine::Policy>()?;
    module.add_class::<engine::Engine>()?;
    module.add_function(wrap_pyfunction!(language::shape_of, module)?)?;
    module.add("KINDS", PyTuple::new(module.py(), kinds::NAMES)?)?;
    module.add("KINDS_BY_RULE", kinds::BY_RULE)?;
    module.add("COLUMNS", describe::columns())?;
    module.add("SEARCH_BEAMS", (search::BEAM, search::OUTLOOK_BEAM))?;
    module.add("FIRST_MARK", transducer::MARKS.start)
}
