//! Whether a hyphen belongs between two words: `pouvez vous venir`, but `vous pouvez vous tromper`.
//!
//! The other models read a hyphen as a space. This one is a logistic regression on the words around
//! the joint, and its [`Table`] has the weight of each feature.

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::lm::{ModelWord, Reader};
use crate::pack::table::Table;
use crate::pack::{Pack, Vocabulary, files};
use crate::texts::{ByText, Text, Texts};

/// A table's values are a weight in these units, plus [`ZERO_WEIGHT`].
pub const UNITS_PER_NAT: u64 = 8;
/// So that no value is negative.
pub const ZERO_WEIGHT: u64 = 128;
/// How many words are seen on each side of a joint.
pub const SIDE: usize = 3;

/// The first two features of a joint: its words, and the same with the first one's class. Only a
/// joint whose table has one of them is weighed.
pub fn joint_features(vocabulary: &Vocabulary, first: &str, second: &str) -> [String; 2] {
    let class = ModelWord::of(vocabulary, first).class();
    joint_tails(first, &class).map(|tail| [second, &tail.concat()].concat())
}

/// All of them.
pub fn features(vocabulary: &Vocabulary, words: [&str; 2 * SIDE]) -> Vec<String> {
    let (classes, mut found) =
        (words.map(|word| ModelWord::of(vocabulary, word).class()), Vec::new());
    for_each_tail(words, &classes, |tail| found.push([words[SIDE], &tail.concat()].concat()));
    found
}

fn joint_tails<'a>(first: &'a str, class: &'a str) -> [[&'a str; 2]; 2] {
    [[" ", first], [" #", class]]
}

/// Each feature is the second word and then a tail, so that most joints fail at one look.
fn for_each_tail(
    words: [&str; 2 * SIDE],
    classes: &[String; 2 * SIDE],
    visit: impl FnMut(&[&str]),
) {
    let [_, previous, first, _, next, _] = words;
    let [far_before, before, class, _, after, far_after] = classes.each_ref().map(String::as_str);
    let [pair, kind] = joint_tails(first, class);
    let tails: [&[&str]; 13] = [
        &[pair[0], pair[1], "<", previous],
        &[pair[0], pair[1], "<#", before],
        &[pair[0], pair[1], "<<#", far_before],
        &[pair[0], pair[1], ">", next],
        &[pair[0], pair[1], ">#", after],
        &[kind[0], kind[1], "<#", before],
        &[kind[0], kind[1], ">#", after],
        &["<#", before],
        &["<#", before, "<#", far_before],
        &[">#", after],
        &[">#", after, ">#", far_after],
        &pair,
        &kind,
    ];
    tails.into_iter().for_each(visit);
}

fn class_of(word: &str, reader: &mut Reader) -> String {
    let (unit, _) = reader.word(word);
    reader.model_word(&unit).class()
}

/// What one worker has looked up.
#[derive(Default)]
pub(crate) struct Joints {
    may_follow: ByText<bool>,
    may_join: FxHashMap<(Text, Text), bool>,
}

impl Joints {
    pub fn count(&self) -> usize {
        self.may_join.len()
    }
}

pub(crate) struct Hyphens(Table);

impl Hyphens {
    /// None for a pack that has no such model.
    pub fn open(pack: &Pack) -> Result<Option<Self>> {
        pack.has(files::HYPHENS).then(|| pack.table(files::HYPHENS).map(Self)).transpose()
    }

    /// Whether the joint between two texts is worth weighing.
    pub fn may_join(
        &self,
        vocabulary: &Vocabulary,
        (left, right): (Text, Text),
        (known, texts, reader): (&mut Joints, &Texts, &mut Reader),
    ) -> bool {
        let words = |text: Text| vocabulary.language.split(&texts[text]);
        let second = || self.0.after(words(right).next().unwrap_or_default());
        let is_listed = || second().is_some_and(|own| own.after(b" ").is_some());
        *known.may_follow.slot(right).get_or_insert_with(is_listed)
            && *known.may_join.entry((left, right)).or_insert_with(|| {
                let (first, second) = (words(left).last().unwrap_or_default(), second());
                let has = |tail: &[&str; 2]| second.is_some_and(|own| own.get(tail).is_some());
                joint_tails(first, &class_of(first, reader)).iter().any(has)
            })
    }

    /// That standard text has a hyphen in the middle of these words.
    pub fn log_odds(&self, words: [&str; 2 * SIDE], reader: &mut Reader) -> f64 {
        let (second, mut sum) = (self.0.after(words[SIDE]), 0.0);
        for_each_tail(words, &words.map(|word| class_of(word, reader)), |tail| {
            let value = second.and_then(|own| own.get(tail));
            sum += value.map_or(0.0, |value| value as f64 - ZERO_WEIGHT as f64);
        });
        sum / UNITS_PER_NAT as f64
    }
}
