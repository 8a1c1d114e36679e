use fstnorm_core::host::{self, Draft, PlainChoice};
use fstnorm_core::{Error, Result};
use pyo3::prelude::*;

use crate::CharOffsets;
use crate::segment::plain_token;

/// A Python object with the methods `pronounce` and `revise`.
pub struct Host(pub Py<PyAny>);

/// Carries an exception through the core, for [`crate::failure`] to raise again.
pub fn in_python<T>(call: impl FnOnce(Python<'_>) -> PyResult<T>) -> Result<T> {
    Python::attach(call).map_err(|error| Error::Caller(Box::new(error)))
}

impl host::Host for Host {
    fn pronounce(&self, words: &[&str]) -> Result<Vec<String>> {
        in_python(|py| self.0.call_method1(py, "pronounce", (words,))?.extract(py))
    }

    fn revise(&self, drafts: Vec<Draft<'_>>) -> Result<Vec<Vec<Vec<PlainChoice>>>> {
        let drafts =
            Vec::from_iter(drafts.into_iter().map(|Draft { text, tokens, columns, doubted }| {
                let mut offsets = CharOffsets::new(text);
                let tokens =
                    Vec::from_iter(tokens.iter().map(|t| plain_token(t, offsets.of(t.start))));
                (text, tokens, columns, doubted)
            }));
        in_python(|py| self.0.call_method1(py, "revise", (drafts,))?.extract(py))
    }

    fn release_memory(&self) {
        // SAFETY: it takes no pointer, and any thread may call it.
        unsafe { libmimalloc_sys::mi_collect(true) }
    }

    fn check_interrupt(&self) -> Result<()> {
        in_python(|py| py.check_signals())
    }
}
