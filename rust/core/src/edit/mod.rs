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
