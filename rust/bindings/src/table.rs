use std::collections::HashMap;
use std::path::PathBuf;

use fstnorm_core::pack::table;
use pyo3::prelude::*;

use crate::bad_file;

#[pyclass(frozen, module = "fstnorm._core")]
pub struct Table(pub table::Table);

#[pymethods]
impl Table {
    #[new]
    fn open(path: PathBuf) -> PyResult<Self> {
        table::Table::open(&path).map(Self).map_err(bad_file(&path))
    }

    #[staticmethod]
    fn write(path: PathBuf, entries: HashMap<String, u64>) -> PyResult<()> {
        let entries = entries.into_iter().map(|(key, value)| (key.into_bytes(), value));
        table::Table::write(&path, entries.collect()).map_err(bad_file(&path))
    }

    fn get(&self, key: &str) -> Option<u64> {
        self.0.get(key.as_bytes())
    }

    fn __contains__(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    fn completions(&self, prefix: &str) -> Vec<(String, u64)> {
        let found = self.0.completions(prefix.as_bytes()).into_iter();
        found.map(|(rest, value)| (String::from_utf8_lossy(&rest).into_owned(), value)).collect()
    }
}
