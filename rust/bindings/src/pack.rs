use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use fstnorm_core::edit::writer;
use fstnorm_core::lm::ModelWord;
use fstnorm_core::pack::evidence::Evidence;
use fstnorm_core::pack::manifest::{self, Manifest};
use fstnorm_core::pack::{self, language};
use fstnorm_core::segment::Shape;
use fstnorm_core::{edit, hyphens};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::table::Table;
use crate::{bad_file, failure, text_of};

#[pyclass(frozen, module = "fstnorm._core")]
pub struct Pack(pub pack::Pack);

#[pymethods]
impl Pack {
    #[new]
    fn open(folder: PathBuf) -> PyResult<Self> {
        pack::Pack::open(&folder).map(Self).map_err(failure)
    }

    #[staticmethod]
    fn write_manifest(folder: PathBuf, entries: &str) -> PyResult<()> {
        Manifest::write(&folder, entries).map_err(bad_file(&folder))
    }

    #[getter]
    fn manifest_json(&self) -> &str {
        &self.0.manifest_json
    }

    fn read<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyBytes>> {
        self.0.read(name, |bytes| Ok(PyBytes::new(py, &bytes))).map_err(failure)
    }

    fn table(&self, name: &str) -> PyResult<Table> {
        self.0.table(name).map(Table).map_err(failure)
    }
}

#[pyclass(frozen, subclass, module = "fstnorm._core")]
pub struct Language(language::Language);

#[pymethods]
impl Language {
    #[new]
    fn new(toml: &str) -> PyResult<Self> {
        language::Language::from_toml(toml).map(Self).map_err(failure)
    }

    fn settings_json(&self) -> String {
        self.0.to_json()
    }

    fn split<'a>(&self, key: &'a str) -> Vec<&'a str> {
        self.0.split(key).collect()
    }

    fn starts_elided(&self, key: &str) -> bool {
        self.0.split_elision(key).is_some()
    }

    fn shapes_of(&self, text: &str) -> Vec<usize> {
        let fitting =
            edit::case::SHAPES.into_iter().filter(|&s| writer::in_shape(text, s, &self.0) == text);
        fitting.map(|shape| shape as usize).collect()
    }
}

#[pyclass(frozen, module = "fstnorm._core")]
pub struct Vocabulary(pub Arc<pack::Vocabulary>);

#[pymethods]
impl Vocabulary {
    /// Without a lexicon, which only the engine needs, the evidence stands in for it.
    #[new]
    fn new(language: &Language, evidence: &Table) -> Self {
        let (language, evidence) = (language.0.clone(), evidence.0.clone());
        Self(Arc::new(pack::Vocabulary { language, lexicon: evidence.clone(), evidence }))
    }

    fn model_words<'a>(&self, key: &'a str) -> Vec<Cow<'a, str>> {
        self.0.language.split(key).map(|word| ModelWord::of(&self.0, word).text).collect()
    }

    fn joint_features(&self, first: &str, second: &str) -> [String; 2] {
        hyphens::joint_features(&self.0, first, second)
    }

    fn hyphen_features(&self, words: [String; 2 * hyphens::SIDE]) -> Vec<String> {
        hyphens::features(&self.0, words.each_ref().map(String::as_str))
    }

    fn model_class(&self, word: &str) -> String {
        ModelWord::as_it_is(&self.0, word).class()
    }
}

#[pyfunction]
pub fn sha256(bytes: &[u8]) -> PyResult<String> {
    Ok(manifest::checksum(bytes)?)
}

#[pyfunction]
pub fn word_key(text: &Bound<'_, PyString>) -> PyResult<String> {
    Ok(language::word_key(&text_of(text)?))
}

#[pyfunction]
pub fn shape_of(text: &str) -> u8 {
    Shape::of(text) as u8
}

type Fields = (u8, u8, u8, u8, u8, u16, u8);

#[pyfunction]
pub fn unpack_evidence(value: u64) -> Fields {
    let own = Evidence::unpack(value);
    let (typed, standard, foreign) =
        (own.typed_frequency, own.standard_frequency, own.foreign_frequency);
    (own.flags, typed, standard, foreign, own.capitalized, own.word_class, own.compound_uses)
}

#[pyfunction]
pub fn pack_evidence(fields: Fields) -> u64 {
    let (
        flags,
        typed_frequency,
        standard_frequency,
        foreign_frequency,
        capitalized,
        word_class,
        compound_uses,
    ) = fields;
    Evidence {
        flags,
        typed_frequency,
        standard_frequency,
        foreign_frequency,
        capitalized,
        word_class,
        compound_uses,
    }
    .pack()
}
