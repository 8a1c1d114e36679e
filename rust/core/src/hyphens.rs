//! Whether a hyphen belongs between two words: `pouvez vous venir`, but `vous pouvez vous tromper`.
//!
//! The other models read a hyphen as a space. This one is a logistic regression on the words around
//! the joint, and its [`Table`] has the weight of each feature.

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::lm::{model_class, model_word};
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
    [format!("{second} {first}"), format!("{second} {}", class_of(vocabulary, first))]
}

/// All of them. Each starts with the second word, so that most joints fail at one look.
pub fn features(vocabulary: &Vocabulary, words: [&str; 2 * SIDE]) -> Vec<String> {
    let [_, previous, first, second, next, _] = words;
    let [far_before, before, after, far_after] =
        [0, 1, 4, 5].map(|at| class_of(vocabulary, words[at]));
    let [pair, kind] = joint_features(vocabulary, first, second);
    vec![
        format!("{pair}<{previous}"),
        format!("{pair}<{before}"),
        format!("{pair}<<{far_before}"),
        format!("{pair}>{next}"),
        format!("{pair}>{after}"),
        format!("{kind}<{before}"),
        format!("{kind}>{after}"),
        format!("{second}<{before}"),
        format!("{second}<{before}<{far_before}"),
        format!("{second}>{after}"),
        format!("{second}>{after}>{far_after}"),
        pair,
        kind,
    ]
}

fn class_of(vocabulary: &Vocabulary, word: &str) -> String {
    format!("#{}", model_class(vocabulary, &model_word(vocabulary, word)))
}

/// What one worker has looked up.
#[derive(Default)]
pub(crate) struct Joints {
    may_follow: ByText<bool>,
    may_join: FxHashMap<(Text, Text), bool>,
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
        known: &mut Joints,
        texts: &Texts,
    ) -> bool {
        let words = |text: Text| vocabulary.language.split(&texts[text]);
        let second = || words(right).first().copied().unwrap_or_default();
        let is_listed = || self.0.after(&format!("{} ", second())).is_some();
        *known.may_follow.slot(right).get_or_insert_with(is_listed)
            && *known.may_join.entry((left, right)).or_insert_with(|| {
                let first = words(left).pop().unwrap_or_default();
                joint_features(vocabulary, first, second()).iter().any(|own| self.0.contains(own))
            })
    }

    /// That standard text has a hyphen in the middle of these words.
    pub fn log_odds(&self, vocabulary: &Vocabulary, words: [&str; 2 * SIDE]) -> f64 {
        let values =
            features(vocabulary, words).into_iter().filter_map(|own| self.0.get(own.as_bytes()));
        values.map(|value| value as f64 - ZERO_WEIGHT as f64).sum::<f64>() / UNITS_PER_NAT as f64
    }
}
