//! A language's letters and habits, from its `language.toml`. docs/grammars.md describes each.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result, invalid};
use crate::segment::patterns::compiled;

/// All that people type for an apostrophe.
pub const APOSTROPHES: [char; 4] = ['\'', '’', 'ʼ', '´'];
/// The same between two letters, where no quotation or code can start.
pub const INNER_APOSTROPHES: [char; 6] = ['\'', '’', 'ʼ', '´', '`', '‘'];

/// Every setting but `letters` may be left out.
#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields, default)]
#[allow(missing_docs)]
pub struct Language {
    pub letters: String,
    pub vowels: String,
    pub one_letter_words: String,
    pub elisions: Vec<String>,
    pub elide_before: String,
    pub elided_vowels: String,
    pub elided_only_before: BTreeMap<String, Vec<String>>,
    pub clipped: Vec<String>,
    pub detached_endings: Vec<String>,
    pub inclusive_endings: Vec<String>,
    pub signs: Vec<String>,
    pub stress_marks: String,
    pub optional_accents: String,
    pub alternating_accents: String,
    pub told_by_accent: Vec<String>,
    pub laughter: String,
    pub units: Vec<String>,
    pub singular_numbers: Vec<String>,
    pub dotted: Vec<String>,
    pub capital_digraphs: Vec<String>,
    pub compounds: bool,
    pub linking_letters: Vec<String>,
    pub keyboards: Vec<String>,
    pub alike_phones: Vec<String>,
    pub optional_phones: String,
    pub confusable_letters: String,
}

/// The settings that are not empty by default are those with which packs of format 1 were trained.
impl Default for Language {
    fn default() -> Self {
        let list = |items: &[&str]| items.iter().map(|&item| item.to_owned()).collect();
        Self {
            letters: String::new(),
            vowels: "aeiouy".into(),
            one_letter_words: String::new(),
            elisions: Vec::new(),
            elide_before: String::new(),
            elided_vowels: String::new(),
            elided_only_before: BTreeMap::new(),
            clipped: Vec::new(),
            detached_endings: Vec::new(),
            inclusive_endings: list(&[".e", ".e.s"]),
            signs: Vec::new(),
            stress_marks: String::new(),
            optional_accents: String::new(),
            alternating_accents: String::new(),
            told_by_accent: Vec::new(),
            laughter: String::new(),
            units: Vec::new(),
            singular_numbers: list(&["1"]),
            dotted: Vec::new(),
            capital_digraphs: Vec::new(),
            compounds: false,
            linking_letters: list(&["s"]),
            keyboards: Vec::new(),
            alike_phones: Vec::new(),
            optional_phones: String::new(),
            confusable_letters: String::new(),
        }
    }
}

/// The form in which words are looked up: composed, in lower case, with plain apostrophes.
pub fn word_key(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    // Lower-casing İ leaves a combining dot that no one types.
    exact_key(&text.to_lowercase()).replace('\u{307}', "")
}

/// The same, with its capitals.
pub fn exact_key(text: &str) -> String {
    text.nfc().map(|c| if INNER_APOSTROPHES.contains(&c) { '\'' } else { c }).collect()
}

pub(crate) fn has(list: &[String], word: &str) -> bool {
    list.iter().any(|each| each == word)
}

pub(crate) fn is_all(text: &str, test: impl Fn(char) -> bool) -> bool {
    !text.is_empty() && text.chars().all(test)
}

pub(crate) fn is_one_char(text: &str) -> bool {
    text.chars().next().is_some_and(|c| c.len_utf8() == text.len())
}

impl Language {
    /// Reads and checks the settings.
    pub fn from_toml(text: &str) -> Result<Self> {
        let text = String::from_iter(text.nfc());
        let language: Self = toml::from_str(&text).map_err(|error: toml::de::Error| {
            let before = &text[..error.span().map_or(0, |span| span.start)];
            let line = before.matches('\n').count();
            let setting =
                text.lines().nth(line).and_then(|own| own.split('=').next()).unwrap_or("").trim();
            Error::Invalid(format!("line {}, {setting}: {}", line + 1, error.message()))
        })?;
        if language.letters.is_empty() {
            return invalid("the setting letters is missing or empty");
        }
        compiled(&language.laughter)
            .map_err(|error| Error::Invalid(format!("laughter is {error}")))?;
        Ok(language)
    }

    /// Every setting, with the defaults.
    pub fn to_json(&self) -> String {
        serde_json::json!(self).to_string()
    }

    /// Whether an elided word may stand before `key`.
    pub fn allows_elision(&self, key: &str) -> bool {
        key.starts_with(|first| self.elide_before.contains(first))
    }

    /// `qu'` for `que`.
    pub fn elided(&self, key: &str) -> Option<&str> {
        let stem = key.strip_suffix(|last| self.elided_vowels.contains(last))?;
        self.elisions.iter().map(String::as_str).find(|each| each.strip_suffix('\'') == Some(stem))
    }

    /// The elided word that `key` starts with, and the rest, if the rest allows the elision.
    pub fn split_elision<'a>(&self, key: &'a str) -> Option<(&'a str, &'a str)> {
        let (head, rest) = key.split_at(key.bytes().position(|byte| byte == b'\'')? + 1);
        (has(&self.elisions, head) && self.allows_elision(rest)).then_some((head, rest))
    }

    /// The words of a key: `qu'est-ce que` has `qu'`, `est`, `ce` and `que`.
    pub fn split<'a>(&self, mut key: &'a str) -> impl Iterator<Item = &'a str> {
        let is_joint = |byte: u8| matches!(byte, b' ' | b'-');
        std::iter::from_fn(move || {
            key = &key[key.bytes().position(|byte| !is_joint(byte))?..];
            let part = &key[..key.bytes().position(is_joint).unwrap_or(key.len())];
            let word = self.split_elision(part).map_or(part, |(elided, _)| elided);
            key = &key[word.len()..];
            Some(word)
        })
    }

    /// The length in bytes of the two letters that take a capital together, if `key` starts so.
    pub fn digraph_bytes(&self, key: &str) -> Option<usize> {
        self.capital_digraphs.iter().find(|each| key.starts_with(*each)).map(String::len)
    }
}
