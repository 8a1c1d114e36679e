use std::path::PathBuf;
use std::sync::Arc;

use fstnorm_core::describe::Describer;
use fstnorm_core::kinds::Kinds;
use fstnorm_core::propose::{self, Phonetizer, Sounds, source};
use fstnorm_core::reader::{self, Reader};
use fstnorm_core::segment::settings;
use fstnorm_core::walk::Walker;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyBytes, PyString};

use crate::grammar::Grammar;
use crate::language::Language;
use crate::models::{self, Models};
use crate::phonetics::{HomophoneIndex, Metric};
use crate::segment::Segmenter;
use crate::table::Table;
use crate::{failure, from_callback, text_of};

#[pyclass(frozen, module = "fstnorm._core")]
pub struct Vetter(propose::Vetter);

#[pymethods]
impl Vetter {
    #[new]
    fn new(language: &Language, blocked: Vec<String>) -> Self {
        Self(propose::Vetter {
            language: Arc::clone(&language.0),
            blocked: blocked.into_iter().collect(),
        })
    }

    fn may_write(&self, key: &str, text: &str) -> bool {
        self.0.may_write(key, text)
    }
}

/// The fields of a Python `Sources`.
#[derive(FromPyObject)]
struct Sources<'py> {
    lexicon: Bound<'py, Table>,
    rules: Vec<(Bound<'py, Grammar>, String)>,
    replacements: Bound<'py, Table>,
    merges: Bound<'py, Table>,
    sounds: Option<SoundSources<'py>>,
    vetter: Bound<'py, Vetter>,
    spelling_model: PathBuf,
    pairs_replace_dialect: bool,
    open_vocabulary: bool,
    ignored: Vec<String>,
}

#[derive(FromPyObject)]
struct SoundSources<'py>(
    Bound<'py, Table>,
    Bound<'py, HomophoneIndex>,
    Bound<'py, Metric>,
    Py<PyAny>,
);

/// A question's position, key and setting.
type Question = (usize, String, [u8; settings::NAMES.len()]);
/// A word's candidates and their kinds, and a row of little-endian floats for each.
type Described<'py> = (Vec<String>, Vec<Kinds>, Bound<'py, PyBytes>);

#[pyclass(frozen, module = "fstnorm._core")]
pub struct Proposer {
    pub shared: Arc<propose::Proposer>,
    pub describer: Arc<Describer>,
    pub models: Arc<reader::Models>,
}

#[pymethods]
impl Proposer {
    #[new]
    fn new(sources: Sources<'_>, models: &Models) -> PyResult<Self> {
        let table = |table: &Bound<'_, Table>| Arc::clone(&table.get().0);
        let rules = (sources.rules.iter()).filter_map(|(grammar, name)| {
            grammar.get().0.iter().find(|(own, _)| own == name).cloned()
        });
        let sounds =
            sources.sounds.map(|SoundSources(dictionary, index, metric, pronounce)| Sounds {
                dictionary: table(&dictionary),
                index: Arc::clone(&index.get().0),
                metric: metric.get().0.clone(),
                phonetizer: phonetizer(pronounce),
            });
        let ignored = (0..source::COLUMNS.len())
            .filter(|&n| sources.ignored.iter().any(|name| name == source::COLUMNS[n]));
        let shared = propose::Proposer {
            lexicon: table(&sources.lexicon),
            evidence: Arc::clone(&models.0.evidence),
            rules: rules.collect(),
            replacements: table(&sources.replacements),
            merges: table(&sources.merges),
            sounds,
            vetter: sources.vetter.get().0.clone(),
            pairs_replace_dialect: sources.pairs_replace_dialect,
            ignored: ignored.collect(),
        };
        let spelling = models::open(&sources.spelling_model)?;
        let describer = Describer { spelling, open_vocabulary: sources.open_vocabulary };
        Ok(Self {
            shared: Arc::new(shared),
            describer: Arc::new(describer),
            models: Arc::clone(&models.0),
        })
    }

    fn questions(
        &self,
        segmenter: &Segmenter,
        line: &Bound<'_, PyString>,
    ) -> PyResult<Vec<Question>> {
        let line = text_of(line)?;
        segmenter.with_tokens(&line, |tokens| {
            let questions = self.shared.questions(&line, tokens).into_iter();
            questions
                .map(|each| (each.position, each.key.into_owned(), each.setting.columns()))
                .collect()
        })
    }

    fn propose(&self, key: &str) -> PyResult<Vec<(String, Kinds)>> {
        let candidates = self
            .shared
            .propose(&[key], &mut Walker::default())
            .map_err(failure)?
            .into_iter()
            .flatten();
        Ok(candidates.map(|each| (each.text, each.kinds)).collect())
    }

    fn describe<'py>(
        &self,
        py: Python<'py>,
        keys: Vec<PyBackedStr>,
    ) -> PyResult<Vec<Described<'py>>> {
        let keys: Vec<&str> = keys.iter().map(AsRef::as_ref).collect();
        let mut reader = Reader::new(Arc::clone(&self.models));
        let described =
            self.shared.propose(&keys, &mut Walker::default()).map_err(failure)?.into_iter().map(
                |candidates| {
                    let (rows, _) = self.describer.rows(&mut reader, &candidates, None);
                    let bytes: Vec<u8> = rows.into_iter().flat_map(f32::to_le_bytes).collect();
                    let (texts, kinds) =
                        candidates.into_iter().map(|each| (each.text, each.kinds)).unzip();
                    (texts, kinds, PyBytes::new(py, &bytes))
                },
            );
        Ok(described.collect())
    }
}

fn phonetizer(pronounce: Py<PyAny>) -> Phonetizer {
    Box::new(move |words| {
        Python::attach(|py| pronounce.call1(py, (words,))?.extract(py)).map_err(from_callback)
    })
}
