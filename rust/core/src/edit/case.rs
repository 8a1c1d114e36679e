//! Restoring capitals: a small forest scores each way to capitalize a word.

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::forest::Forest;
use crate::pack::evidence::{COMMON, Evidence, INFORMAL, NAME};
use crate::pack::table::Table;
use crate::pack::{Pack, files};
use crate::segment::settings::is_shouting;
use crate::segment::{STOP, Shape, Token};
use crate::texts::{Text, Texts};

/// Those that a word may be given.
pub const SHAPES: [Shape; 3] = [Shape::Lower, Shape::Capitalized, Shape::Upper];
/// How the training pairs wrote a word in mid-sentence: this many bits of count for each shape.
pub const COUNT_BITS: usize = 16;
/// Trained trees refer to the columns by these names.
pub const COLUMNS: [&str; 19] = [
    "typed_shape",
    "changed",
    "words_before",
    "before",
    "after",
    "line_shouts",
    "line_has_capitals",
    "common",
    "name",
    "informal",
    "typed_frequency",
    "standard_frequency",
    "foreign_frequency",
    "capitalized",
    "length",
    "seen",
    "shape",
    "as_typed",
    "seen_in_shape",
];

/// A word as it will be written, and what surrounds it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Occurrence {
    /// Its key.
    pub text: Text,
    /// The first of [`COLUMNS`].
    pub surroundings: [u8; 7],
}

impl Occurrence {
    /// Whether a word of its sentence comes before it.
    pub fn is_in_mid_sentence(&self) -> bool {
        self.surroundings[2] > 0
    }

    /// A row for each of [`SHAPES`].
    pub fn rows(&self, texts: &Texts, evidence: &Table, capitals: &Table) -> [Vec<f32>; 3] {
        let word = texts[self.text].split(' ').next().unwrap_or_default();
        let known = Evidence::of_word(evidence, word);
        let packed = capitals.get(word.as_bytes()).unwrap_or(0);
        let count = |shape: Shape| f32::from((packed >> (COUNT_BITS * shape as usize)) as u16);
        let seen: f32 = SHAPES.map(count).iter().sum();
        SHAPES.map(|shape| {
            let mut row = Vec::from(self.surroundings.map(f32::from));
            row.extend([COMMON, NAME, INFORMAL].map(|flag| f32::from(known.flags & flag != 0)));
            row.extend(
                [
                    known.typed_frequency,
                    known.standard_frequency,
                    known.foreign_frequency,
                    known.capitalized,
                ]
                .map(f32::from),
            );
            let as_typed = f32::from(shape as u8 == self.surroundings[0]);
            let share = (count(shape) + 0.1) / (seen + 0.3);
            row.extend([
                word.chars().count() as f32,
                seen,
                f32::from(shape as u8),
                as_typed,
                share,
            ]);
            row
        })
    }
}

/// Each word whose capitals may be mended, by position. `changed` gives the keys to be written.
pub fn occurrences(
    tokens: &[Token<'_>],
    changed: impl Fn(usize) -> Option<Text>,
    texts: &Texts,
) -> Vec<(usize, Occurrence)> {
    let shouts = u8::from(is_shouting(tokens));
    let has_capitals = u8::from(tokens.iter().any(|token| token.piece.shape != Shape::Lower));
    let (mut found, mut words_before) = (Vec::new(), 0);
    for (position, token) in tokens.iter().enumerate() {
        let (piece, new) = (token.piece, changed(position));
        let text = new.unwrap_or(piece.text);
        // Neither `2e` nor the clipped word of `'s Avonds` takes a capital.
        if texts[text].starts_with(char::is_alphabetic)
            && (new.is_some() || (piece.is_word && SHAPES.contains(&piece.shape)))
        {
            let [before, after] = Token::sorts_around(tokens, position, 1);
            let (shape, is_new) = (piece.shape as u8, new.is_some().into());
            let surroundings = [shape, is_new, words_before, before, after, shouts, has_capitals];
            found.push((position, Occurrence { text, surroundings }));
        }
        let is_stop = piece.key.ends_with(STOP);
        words_before = if is_stop { 0 } else { (words_before + u8::from(piece.is_word)).min(2) };
    }
    found
}

/// What one worker has decided.
pub(crate) type Verdicts = FxHashMap<Occurrence, (Shape, f64)>;

pub(crate) struct CaseRestorer {
    trees: Forest,
    capitals: Table,
}

impl CaseRestorer {
    pub fn open(pack: &Pack) -> Result<Self> {
        let trees = pack.read_text(files::CASE, |json| Forest::from_json(json, &COLUMNS))?;
        Ok(Self { trees, capitals: pack.table(files::CAPITALS)? })
    }

    /// The likeliest shape, and its probability.
    pub fn verdict(&self, occurrence: Occurrence, texts: &Texts, evidence: &Table) -> (Shape, f64) {
        let scores = self.trees.scores(&occurrence.rows(texts, evidence, &self.capitals).concat());
        let best =
            (1..SHAPES.len()).fold(0, |best, n| if scores[n] > scores[best] { n } else { best });
        let odds: f64 = scores.iter().map(|score| f64::from(score - scores[best]).exp()).sum();
        (SHAPES[best], 1.0 / odds)
    }
}
