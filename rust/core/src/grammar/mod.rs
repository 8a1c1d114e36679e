//! Pynini's compiled grammars, read and walked without OpenFst.

use std::sync::Arc;

pub(crate) mod byte_set;
mod factor;
pub mod far;
mod labels;
pub mod transducer;
pub mod walk;

/// A transducer and its name. [`STACKED_RULE`] and [`OPEN_RULE`] mark their own kinds, and any
/// other rule is named after its one kind.
pub type Rule = (String, Arc<transducer::Transducer>);

/// All rewrites of letters, in any combination.
pub const STACKED_RULE: &str = "stacked";
/// Those that may write words outside the lexicon.
pub const OPEN_RULE: &str = "open";
/// One slip of the fingers.
pub const SLIP_RULE: &str = "typo";
