//! The parts of fstnorm that run once for each word or candidate, and so have to be fast.
#![warn(missing_docs)]

mod byte_set;
pub mod choose;
pub mod describe;
pub mod edit;
pub mod engine;
mod error;
pub mod evidence;
pub mod far;
pub mod features;
pub mod forest;
pub mod homophones;
pub mod kinds;
mod labels;
pub mod language;
pub mod leaf_masks;
pub mod mixture;
pub mod ngram;
pub mod phones;
pub mod propose;
pub mod reader;
pub mod search;
pub mod segment;
pub mod shortlists;
pub mod table;
pub mod transducer;
pub mod walk;
pub mod weigh;

pub use error::{Error, Result};
