//! The distance between pronunciations, and the index of words by sound.

pub mod homophones;
pub mod phones;
mod symbols;
