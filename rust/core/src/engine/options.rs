//! What an [`super::Engine`] is asked to do.

use crate::grammar::Rule;
use crate::kinds::Kinds;
use crate::lattice::Costs;
use crate::user::lists::Entries;

/// docs/python.md describes those that users set.
#[derive(Default)]
pub struct Options {
    /// Which changes are made.
    pub policy: Policy,
    /// Whether capitals are mended too.
    pub restores_case: bool,
    /// The user's words.
    pub lists: Entries,
    /// The user's rules.
    pub rules: Vec<Rule>,
    /// What the host does with the lattices.
    pub revision: Revision,
    /// Sources' columns and models to do without, for measuring what each is worth.
    pub without: Vec<String>,
}

/// Which changes are made. One that is barred stays in the lattice, and leaves the word as it is:
/// taking it out would hand its place to a worse reading, and mislead the models about its
/// neighbours.
#[derive(Clone, Copy, Default)]
pub struct Policy {
    /// No edit has any of these.
    pub barred_kinds: Kinds,
    /// Only words that are not standard are edited, and never a lone letter or digit.
    pub careful: bool,
    /// No edit is less sure.
    pub min_confidence: f64,
}

/// How another engine takes part, through [`crate::host::Host::revise`].
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Revision {
    /// It does not.
    #[default]
    None,
    /// It changes the choices that the core has weighed.
    Amends,
    /// It makes all the choices, and the models count with these weights. The judge has no say.
    Replaces(Costs),
}
