use std::path::PathBuf;
use std::sync::Arc;

use fstnorm_core::far;
use fstnorm_core::propose::Rule;
use fstnorm_core::walk::{Limits, Walker};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;

use crate::bad_file;
use crate::table::Table;

#[pyclass(frozen, module = "fstnorm._core")]
pub struct Grammar(pub Vec<Rule>);

#[pymethods]
impl Grammar {
    #[new]
    fn open(path: PathBuf) -> PyResult<Self> {
        let rules = std::fs::read(&path).map_err(Into::into).and_then(|bytes| far::read(&bytes));
        let rules = rules.map_err(bad_file(&path))?.into_iter();
        Ok(Self(rules.map(|(name, rule)| (name, Arc::new(rule))).collect()))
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
        let (rewrites, grammar_cost, beam, steps, lexicon_weight) = limits;
        let (finish_beam, word_starts) = (beam, steps);
        let limits = Limits {
            rewrites,
            grammar_cost,
            beam,
            finish_beam,
            word_starts,
            steps,
            lexicon_weight,
        };
        let found = py
            .detach(|| Walker::default().walk(word, rule, lexicon.map(|table| &*table.0), limits));
        Ok(found.into_iter().map(|r| (r.text, r.grammar_cost, r.marks, r.mark_count)).collect())
    }
}
