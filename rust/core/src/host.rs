//! What the program that runs the core may do for it.

use crate::error::Result;
use crate::kinds::Kinds;
use crate::segment::Token;

/// A [`crate::lattice::Choice`] outside the core: its text, kinds, cost, span and context cost.
pub type PlainChoice = (String, Kinds, f64, usize, f64);

/// A stretch of a message, as another engine sees it.
pub struct Draft<'a> {
    /// As it was typed.
    pub text: &'a str,
    /// Their offsets are in `text`.
    pub tokens: &'a [Token<'a>],
    /// For each token, the choices that start there. The first keeps it.
    pub columns: Vec<Vec<PlainChoice>>,
    /// The tokens about which the core is unsure. An engine that only amends the core's choices is
    /// shown no draft without any.
    pub doubted: Vec<usize>,
}

/// By itself, `()` is a host that has no G2P model, revises nothing and never interrupts.
pub trait Host {
    /// The IPA of each word that the dictionary lacks, or an empty string.
    fn pronounce(&self, words: &[&str]) -> Result<Vec<String>> {
        Ok(vec![String::new(); words.len()])
    }

    /// New columns for each draft. Asked only under [`crate::engine::Options::revision`].
    fn revise(&self, drafts: Vec<Draft<'_>>) -> Result<Vec<Vec<Vec<PlainChoice>>>> {
        Ok(drafts.into_iter().map(|draft| draft.columns).collect())
    }

    /// Called when a worker has emptied its caches, before it fills new ones.
    fn release_memory(&self) {}

    /// Called many times a second. An error ends the work.
    fn check_interrupt(&self) -> Result<()> {
        Ok(())
    }
}

impl Host for () {}
