//! Numbers for the texts that one worker has met, so that its caches are arrays and not maps.

use std::hash::BuildHasher;
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// One or more keys. The default is the empty text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Text(u32);

/// Gives each text its number.
pub struct Texts {
    /// With its hash, so that the table grows without reading any text.
    numbers: HashTable<(u32, Text)>,
    /// All of them end to end, and where each starts and ends.
    letters: String,
    ends: Vec<usize>,
}

impl Default for Texts {
    fn default() -> Self {
        let mut texts = Self { numbers: HashTable::new(), letters: String::new(), ends: vec![0] };
        texts.number("");
        texts
    }
}

impl Texts {
    /// The same for equal texts.
    pub fn number(&mut self, text: &str) -> Text {
        let hash = FxBuildHasher.hash_one(text) as u32;
        self.find(text, hash).unwrap_or_else(|| {
            let number = Text(self.count() as u32);
            self.letters.push_str(text);
            self.ends.push(self.letters.len());
            self.numbers.insert_unique(widened(hash), (hash, number), |own| widened(own.0));
            number
        })
    }

    /// Its number, if it has one.
    pub fn known(&self, text: &str) -> Option<Text> {
        self.find(text, FxBuildHasher.hash_one(text) as u32)
    }

    #[inline]
    fn find(&self, text: &str, hash: u32) -> Option<Text> {
        Some(self.numbers.find(widened(hash), |own| own.0 == hash && self[own.1] == *text)?.1)
    }

    /// The text to which a hyphen was added to make this one; else this one.
    pub fn without_hyphen(&self, text: Text) -> Text {
        self[text].strip_suffix('-').and_then(|words| self.known(words)).unwrap_or(text)
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.ends.len() - 1
    }
}

/// The table reads both ends of a hash.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Index<Text> for Texts {
    type Output = str;

    fn index(&self, text: Text) -> &str {
        &self.letters[self.ends[text.0 as usize]..self.ends[text.0 as usize + 1]]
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

    pub fn slot(&mut self, text: Text) -> &mut Option<T> {
        let at = text.0 as usize;
        if at >= self.0.len() {
            self.0.resize_with(at + 1, || None);
        }
        &mut self.0[at]
    }
}
