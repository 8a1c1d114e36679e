//! The kinds of edit. A set of kinds is an integer, with one bit for each.

/// A set of kinds. The empty set keeps the word.
pub type Kinds = u32;

/// A kind's position is its mark in compiled grammars, so new kinds go at the end.
pub const NAMES: [&str; 16] = [
    "abbreviation",
    "clitic",
    "diacritic",
    "flooding",
    "rebus",
    "phonetic",
    "dropped",
    "ending",
    "typo",
    "split",
    "merge",
    "homophone",
    "dialect",
    "learned",
    "case",
    "user",
];

pub(crate) const ABBREVIATION: Kinds = 1 << 0;
pub(crate) const CLITIC: Kinds = 1 << 1;
pub(crate) const DIACRITIC: Kinds = 1 << 2;
pub(crate) const FLOODING: Kinds = 1 << 3;
pub(crate) const REBUS: Kinds = 1 << 4;
pub(crate) const PHONETIC: Kinds = 1 << 5;
pub(crate) const DROPPED: Kinds = 1 << 6;
pub(crate) const TYPO: Kinds = 1 << 8;
pub(crate) const SPLIT: Kinds = 1 << 9;
pub(crate) const MERGE: Kinds = 1 << 10;
pub(crate) const HOMOPHONE: Kinds = 1 << 11;
pub(crate) const DIALECT: Kinds = 1 << 12;
pub(crate) const LEARNED: Kinds = 1 << 13;
pub(crate) const CASE: Kinds = 1 << 14;
pub(crate) const USER: Kinds = 1 << 15;
/// The trees never see a user's replacement.
pub(crate) const COLUMN_COUNT: usize = NAMES.len() - 1;
/// Those with which a grammar may mark a path.
pub const BY_RULE: Kinds = (LEARNED << 1) - 1;

/// Empty for a name that is no kind's.
pub(crate) fn named(name: &str) -> Kinds {
    NAMES.iter().position(|&each| each == name).map_or(0, |bit| 1 << bit)
}

pub(crate) fn column_names() -> impl Iterator<Item = String> {
    NAMES[..COLUMN_COUNT].iter().map(|kind| format!("is_{kind}"))
}

pub(crate) fn columns(kinds: Kinds) -> impl Iterator<Item = f32> {
    (0..COLUMN_COUNT).map(move |bit| (kinds >> bit & 1) as f32)
}
