//! Numbers for the texts that one worker has met, so that its caches are arrays and not maps.

use std::ops::Index;
use std::sync::Arc;

use rustc_hash::FxHashMap;

/// One or more keys. The default is the empty text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Text(u32);

/// Gives each text its number.
pub struct Texts {
    numbers: FxHashMap<Arc<str>, Text>,
    texts: Vec<Arc<str>>,
}

impl Default for Texts {
    fn default() -> Self {
        let mut texts = Self { numbers: FxHashMap::default(), texts: Vec::new() };
        texts.number("");
        texts
    }
}

impl Texts {
    /// The same for equal texts.
    pub fn number(&mut self, text: &str) -> Text {
        if let Some(&number) = self.numbers.get(text) {
            return number;
        }
        let (number, text) = (Text(self.texts.len() as u32), Arc::from(text));
        self.numbers.insert(Arc::clone(&text), number);
        self.texts.push(text);
        number
    }

    /// The text to which a hyphen was added to make this one; else this one.
    pub fn without_hyphen(&self, text: Text) -> Text {
        self[text]
            .strip_suffix('-')
            .and_then(|words| self.numbers.get(words).copied())
            .unwrap_or(text)
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.texts.len()
    }
}

impl Index<Text> for Texts {
    type Output = str;

    fn index(&self, text: Text) -> &str {
        &self.texts[text.0 as usize]
    }
}

/// What has been worked out for some of the texts.
pub(crate) struct ByText<T>(Vec<Option<T>>);

impl<T> Default for ByText<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> ByText<T> {
    pub fn get(&self, text: Text) -> Option<&T> {
        self.0.get(text.0 as usize)?.as_ref()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn slot(&mut self, text: Text) -> &mut Option<T> {
        let at = text.0 as usize;
        if at >= self.0.len() {
            self.0.resize_with(at + 1, || None);
        }
        &mut self.0[at]
    }
}
