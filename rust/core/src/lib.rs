//! Opens a pack and normalizes messages with it. [`engine`] takes them through the stages, each of
//! which is a module; docs/architecture.md is the map.
#![warn(missing_docs)]

pub mod context;
pub mod edit;
pub mod engine;
mod error;
pub mod forest;
pub mod grammar;
pub mod host;
pub mod hyphens;
pub mod judge;
pub mod kinds;
pub mod lattice;
pub mod lm;
pub mod pack;
pub mod propose;
pub mod rank;
pub mod segment;
pub mod sound;
pub mod texts;
pub mod user;

pub use error::{Error, Result};
