//! The parts of fstnorm that run once for each word or candidate, and so have to be fast.
#![warn(missing_docs)]

mod error;
pub mod evidence;
pub mod far;
pub mod features;
pub mod forest;
pub mod homophones;
pub mod mixture;
pub mod ngram;
pub mod phones;
pub mod reader;
pub mod search;
mod symbols;
pub mod table;
pub mod transducer;
pub mod walk;

pub use error::{Error, Result};
