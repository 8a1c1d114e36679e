//! A language's letters and habits, from its `language.toml`. docs/grammars.md describes each.

use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use crate::error::Result;

/// All that people type for an apostrophe.
pub const APOSTROPHES: [char; 4] = ['\'', '’', 'ʼ', '´'];

/// The settings that the core needs.
#[derive(Deserialize)]
#[allow(missing_docs)]
pub struct Language {
    pub letters: String,
    pub elisions: Vec<String>,
    pub elide_before: String,
    pub clipped: Vec<String>,
    pub detached_endings: Vec<String>,
    pub signs: Vec<String>,
    pub stress_marks: String,
    pub laughter: String,
    pub units: Vec<String>,
    pub dotted: Vec<String>,
    pub capital_digraphs: Vec<String>,
}

/// The form in which words are looked up: composed, in lower case, with plain apostrophes.
pub fn word_key(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let lower = text.to_lowercase();
    // Lower-casing İ leaves a combining dot that no one types.
    let letters = lower.nfc().filter(|&c| c != '\u{307}');
    letters.map(|c| if APOSTROPHES.contains(&c) { '\'' } else { c }).collect()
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
    /// Reads the settings, every one of which must be there.
    pub fn from_json(json: &str) -> Result<Self> {
        Ok(serde_json::from_str(json)?)
    }

    /// Whether an elided word may stand before `key`.
    pub fn allows_elision(&self, key: &str) -> bool {
        key.starts_with(|first| self.elide_before.contains(first))
    }

    /// The elided word that `key` starts with, and the rest, if the rest allows the elision.
    pub fn split_elision<'a>(&self, key: &'a str) -> Option<(&'a str, &'a str)> {
        let (head, rest) = key.split_at(key.find('\'')? + 1);
        (has(&self.elisions, head) && self.allows_elision(rest)).then_some((head, rest))
    }

    /// The words of a key: `qu'est-ce que` has `qu'`, `est`, `ce` and `que`.
    pub fn split<'a>(&self, key: &'a str) -> Vec<&'a str> {
        let mut words = Vec::new();
        for mut part in key.split([' ', '-']).filter(|part| !part.is_empty()) {
            while let Some((elided, rest)) = self.split_elision(part) {
                words.push(elided);
                part = rest;
            }
            words.push(part);
        }
        words
    }

    /// The length in bytes of the two letters that take a capital together, if `key` starts so.
    pub fn digraph_bytes(&self, key: &str) -> Option<usize> {
        self.capital_digraphs.iter().find(|each| key.starts_with(*each)).map(String::len)
    }
}
