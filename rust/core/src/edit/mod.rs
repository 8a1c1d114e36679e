//! Stage 6: turns changes into edits, from which alone the output is made.

use crate::kinds::Kinds;

pub mod case;
pub mod writer;

/// A change to a message. Offsets are in bytes.
#[derive(Debug, PartialEq)]
pub struct Edit {
    /// Where the source starts.
    pub start: usize,
    /// Where it ends.
    pub end: usize,
    /// What takes its place.
    pub replacement: String,
    /// What was wrong.
    pub kinds: Kinds,
    /// The probability that it is right.
    pub confidence: f64,
}

/// One edit that does to `text` what all of `edits` do.
pub(crate) fn joined(text: &str, edits: Vec<Edit>) -> Option<Edit> {
    edits.into_iter().reduce(|mut whole, next| {
        whole.replacement.extend([&text[whole.end..next.start], &next.replacement]);
        let (kinds, confidence) = (whole.kinds | next.kinds, whole.confidence * next.confidence);
        Edit { end: next.end, kinds, confidence, ..whole }
    })
}
