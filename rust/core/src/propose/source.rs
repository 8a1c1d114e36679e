//! What all sources of candidates have in common.

use crate::grammar::byte_set::ByteSet;
use crate::grammar::walk::Walker;
use crate::kinds::Kinds;
use crate::pack::Vocabulary;

/// The names of a candidate's costs. Its kinds are those of the first of these that proposes it.
pub const COLUMNS: [&str; 6] =
    ["table_cost", "stacked_cost", "sound_cost", "memory_cost", "open_cost", "merge_cost"];
pub(crate) const TABLE: usize = 0;
pub(crate) const STACKED: usize = 1;
pub(crate) const SOUND: usize = 2;
pub(crate) const MEMORY: usize = 3;
pub(crate) const OPEN: usize = 4;
pub(crate) const MERGE: usize = 5;

/// The cost in the column of a source that did not propose the candidate.
pub(crate) const NOT_PROPOSED: f32 = 30.0;
/// Costs are rounded to this, so that two bytes hold one exactly.
pub(crate) const UNITS_PER_NAT: f32 = 256.0;

/// What the sources are asked about.
pub(super) struct Asked<'a> {
    /// A word's key, or two with a space between them.
    pub key: &'a str,
    pub is_standard: bool,
    pub vocabulary: &'a Vocabulary,
}

pub(super) trait Source: Send + Sync {
    fn propose(&self, asked: &Asked<'_>, walker: &mut Walker, found: &mut Vec<Proposal>);

    /// Whether it might propose one text for these two words. Only then is it asked about them.
    fn might_merge(&self, _first: &str, _second: &str, _: &Vocabulary) -> bool {
        false
    }

    /// It has every byte with which the second of such words may start.
    fn may_follow(&self, _first: &str, _: &Vocabulary) -> ByteSet {
        0
    }
}

/// What one source says of one text.
pub(super) struct Proposal {
    pub text: String,
    pub kinds: Kinds,
    pub column: usize,
    pub cost: f32,
}

/// What all sources say of one text.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// One or more keys.
    pub text: String,
    /// Empty if it keeps the word.
    pub kinds: Kinds,
    /// In nats, for each of [`COLUMNS`].
    pub costs: [f32; COLUMNS.len()],
}
