use std::path::PathBuf;

use fstnorm_core::grammar::walk::{Limits, Walker};
use fstnorm_core::grammar::{Rule, far};
use fstnorm_core::user::rules::check_names;
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;

use crate::bad_file;
use crate::table::Table;

#[pyclass(frozen, module = "fstnorm._core")]
pub struct Grammar(pub Vec<Rule>);

#[pymethods]
impl Grammar {
    #[new]
    #[pyo3(signature = (path, is_users = false))]
    fn open(path: PathBuf, is_users: bool) -> PyResult<Self> {
        let read = || {
            let rules = far::read(&std::fs::read(&path)?)?;
            is_users.then(|| check_names(&rules)).transpose()?;
            Ok(Self(rules))
        };
        read().map_err(bad_file(&path))
    }

    #[getter]
    fn rule_names(&self) -> Vec<&str> {
        self.0.iter().map(|(name, _)| name.as_str()).collect()
    }

    fn walk(
        &self,
        py: Python<'_>,
        rule_name: &str,
        word: &str,
        lexicon: Option<&Table>,
        limits: (usize, f32, f32, usize, f32),
    ) -> PyResult<Vec<(String, f32, u32, u8)>> {
        let Some((_, rule)) = self.0.iter().find(|(name, _)| name == rule_name) else {
            return Err(PyKeyError::new_err(rule_name.to_owned()));
        };
        let (rewrites, grammar_cost, beam, paths, lexicon_weight) = limits;
        let limits = Limits {
            rewrites,
            grammar_cost,
            beam,
            finish_beam: beam,
            paths,
            lexicon_weight,
            ..Limits::NONE
        };
        let found =
            py.detach(|| Walker::default().walk(word, rule, lexicon.map(|table| &table.0), limits));
        Ok(found.into_iter().map(|r| (r.text, r.grammar_cost, r.marks, r.mark_count)).collect())
    }
}
