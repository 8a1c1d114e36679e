//! `fstnorm._core`: converts arguments and errors, and releases the GIL around the core's work.

use std::borrow::Cow;
use std::path::Path;

use fstnorm_core::edit::case;
use fstnorm_core::lattice::search;
use fstnorm_core::pack::{files, language};
use fstnorm_core::rank::describe;
use fstnorm_core::{Error, hyphens, judge, kinds, lm};
use libmimalloc_sys::{mi_option_allow_thp, mi_option_purge_delay, mi_option_set_default};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

mod engine;
mod forest;
mod grammar;
mod host;
mod pack;
mod phonetics;
mod pool;
mod segment;
mod table;
mod training;

/// Gathering candidates makes many small allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Freed memory is given back soon, which lowers the peak; but not before the next batch wants it.
const PURGE_MS: std::ffi::c_long = 40;

pyo3::import_exception!(fstnorm._errors, FstnormError);

fn bad_argument(error: Error) -> PyErr {
    PyValueError::new_err(error.to_string())
}

fn bad_file(path: &Path) -> impl Fn(Error) -> PyErr {
    move |error| FstnormError::new_err(format!("{}: {error}", path.display()))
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

/// Turns rising offsets in bytes into offsets in characters, as Python counts them.
struct CharOffsets<'a> {
    text: &'a str,
    bytes: usize,
    chars: usize,
}

impl<'a> CharOffsets<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, bytes: 0, chars: 0 }
    }

    fn of(&mut self, bytes: usize) -> usize {
        self.chars += self.text[std::mem::replace(&mut self.bytes, bytes)..bytes].chars().count();
        self.chars
    }
}

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    // SAFETY: this sets numbers, before any thread can have entered the module.
    unsafe {
        mi_option_set_default(mi_option_purge_delay, PURGE_MS);
        // Huge pages raise the peak by a tenth, and gain no speed.
        mi_option_set_default(mi_option_allow_thp, 0);
    }
    module.add_class::<table::Table>()?;
    module.add_class::<grammar::Grammar>()?;
    module.add_class::<pack::Pack>()?;
    module.add_class::<pack::Language>()?;
    module.add_class::<pack::Vocabulary>()?;
    module.add_class::<phonetics::Metric>()?;
    module.add_class::<phonetics::HomophoneIndex>()?;
    module.add_class::<forest::Forest>()?;
    module.add_class::<segment::Segmenter>()?;
    module.add_class::<engine::Engine>()?;
    module.add_class::<training::Examiner>()?;
    module.add_function(wrap_pyfunction!(pack::sha256, module)?)?;
    module.add_function(wrap_pyfunction!(pack::word_key, module)?)?;
    module.add_function(wrap_pyfunction!(pack::shape_of, module)?)?;
    module.add_function(wrap_pyfunction!(pack::pack_evidence, module)?)?;
    module.add_function(wrap_pyfunction!(pack::unpack_evidence, module)?)?;
    module.add_function(wrap_pyfunction!(training::train_context_scorer, module)?)?;
    module.add("STACKED_RULE", fstnorm_core::grammar::STACKED_RULE)?;
    module.add("OPEN_RULE", fstnorm_core::grammar::OPEN_RULE)?;
    module.add("SLIP_RULE", fstnorm_core::grammar::SLIP_RULE)?;
    module.add("FILES", files::ALL)?;
    module.add("APOSTROPHES", String::from_iter(language::APOSTROPHES))?;
    module.add("KINDS", PyTuple::new(module.py(), kinds::NAMES)?)?;
    module.add("RANKER_COLUMNS", describe::columns())?;
    module.add("SETTING_COLUMNS", fstnorm_core::segment::settings::NAMES)?;
    module.add("JUDGE_COLUMNS", judge::columns())?;
    module.add("CURVE_COLUMNS", judge::CURVE)?;
    module.add("CASE_COLUMNS", case::COLUMNS)?;
    module.add("CASE_COUNT_BITS", case::COUNT_BITS)?;
    module.add("HYPHEN_SIDE", hyphens::SIDE)?;
    module.add("HYPHEN_WEIGHT_SCALE", (hyphens::UNITS_PER_NAT, hyphens::ZERO_WEIGHT))?;
    module.add("BAD_ELISION_NATS", lm::BAD_ELISION_NATS)?;
    module.add("SEARCH_BEAMS", (search::BEAM, search::OUTLOOK_BEAM))?;
    module.add("FIRST_MARK", fstnorm_core::grammar::transducer::MARKS.start)
}
