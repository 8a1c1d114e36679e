//! A user's words and rules, laid over a pack's lattices. They take choices away or add them.

pub mod lists;
pub mod rules;
