use std::path::PathBuf;

use fstnorm_core::pack::table::Table;
use fstnorm_core::sound::{homophones, phones};
use pyo3::prelude::*;

use crate::{bad_argument, bad_file};

#[pyclass(frozen, module = "fstnorm._core")]
pub struct Metric(pub phones::Metric);

#[pymethods]
impl Metric {
    #[new]
    fn new(phones: Vec<(String, Vec<i8>)>, weights: Vec<f32>) -> PyResult<Self> {
        phones::Metric::from_features(&phones, &weights).map(Self).map_err(bad_argument)
    }

    fn relaxed(
        &self,
        scale: f32,
        alike: Vec<String>,
        optional: &str,
        slight: f32,
    ) -> PyResult<Self> {
        self.0.relaxed(scale, &alike, optional, slight).map(Self).map_err(bad_argument)
    }

    #[pyo3(signature = (a, b, bound = f32::INFINITY))]
    fn distance(&self, a: &str, b: &str, bound: f32) -> PyResult<Option<f32>> {
        let [a, b] = [a, b].map(|ipa| self.0.parse(ipa).map_err(bad_argument));
        Ok(self.0.distance_within(&a?, &b?, bound))
    }
}

#[pyclass(frozen, module = "fstnorm._core")]
pub struct HomophoneIndex(pub Table);

#[pymethods]
impl HomophoneIndex {
    #[new]
    fn open(path: PathBuf) -> PyResult<Self> {
        Table::open(&path).map(Self).map_err(bad_file(&path))
    }

    #[staticmethod]
    fn write(path: PathBuf, metric: &Metric, entries: Vec<(String, String)>) -> PyResult<()> {
        let keyed = (entries.iter())
            .map(|(word, ipa)| Ok((homophones::key(&metric.0.parse(ipa)?, word), 0)))
            .collect::<Result<_, _>>();
        keyed.and_then(|entries| Table::write(&path, entries)).map_err(bad_file(&path))
    }

    fn search(
        &self,
        py: Python<'_>,
        metric: &Metric,
        ipa: &str,
        threshold: f32,
    ) -> PyResult<Vec<(String, String, f32)>> {
        let query = metric.0.parse(ipa).map_err(bad_argument)?;
        let found = py.detach(|| homophones::search(&self.0, &metric.0, &query, threshold));
        Ok(found.into_iter().map(|h| (h.word, metric.0.spell(&h.phones), h.distance)).collect())
    }
}
