//! Describes a typed word, a candidate and the edit between them, in terms that suit any language.

use crate::lm::Reader;
use crate::pack::Vocabulary;
use crate::pack::evidence::{self, COMMON, Evidence, INFORMAL, NAME};
use crate::pack::spellings::unaccented;

/// The columns of [`Typed::describe`]. Trained trees refer to them by name.
pub const NAMES: [&str; 50] = [
    "word_common",
    "word_name",
    "word_informal",
    "word_typed_frequency",
    "word_standard_frequency",
    "word_foreign_frequency",
    "word_capitalized",
    "word_typed_excess",
    "word_foreign_excess",
    "word_length",
    "word_parts",
    "word_digits",
    "word_vowel_share",
    "word_longest_run",
    "word_compound_part",
    "candidate_common",
    "candidate_name",
    "candidate_informal",
    "candidate_typed_frequency",
    "candidate_standard_frequency",
    "candidate_foreign_frequency",
    "candidate_capitalized",
    "candidate_typed_excess",
    "candidate_foreign_excess",
    "candidate_length",
    "candidate_parts",
    "frequency_gain",
    "length_gain",
    "accent_gain",
    "apostrophe_gain",
    "distance",
    "distance_share",
    "bare_distance",
    "squeezed_distance",
    "consonant_distance",
    "letters_lost",
    "letters_added",
    "same_first_letter",
    "common_prefix",
    "common_suffix",
    "word_middle",
    "candidate_middle",
    "first_frequency",
    "first_length",
    "first_uses",
    "first_uses_as_last",
    "last_frequency",
    "last_uses",
    "hyphen_gain",
    "is_transposition",
];

/// A typed word, with the columns that all of its rows share.
pub struct Typed<'a> {
    vocabulary: &'a Vocabulary,
    spelling: Spelling,
    /// Of the latest candidate. It is kept for its memory.
    standard: Spelling,
    columns: [f32; 4],
    parts: Option<[f32; 6]>,
}

impl<'a> Typed<'a> {
    /// `key` may be a pair of words.
    pub fn new(vocabulary: &'a Vocabulary, key: &str, reader: &mut Reader) -> Self {
        let [mut spelling, standard] = std::array::from_fn(|_| Spelling::with_room(key.len() + 8));
        spelling.set(vocabulary, key, reader);
        let vowels =
            spelling.bare.iter().filter(|c| vocabulary.language.vowels.contains(**c)).count();
        let columns = [
            spelling.chars.iter().filter(|c| c.is_numeric()).count() as f32,
            vowels as f32 / spelling.chars.len().max(1) as f32,
            spelling.chars.chunk_by(PartialEq::eq).map(<[char]>::len).max().unwrap_or(0) as f32,
            vocabulary.shorter_part(key) as f32,
        ];
        Self {
            vocabulary,
            spelling,
            standard,
            columns,
            parts: part_columns(vocabulary, key, reader),
        }
    }

    /// Appends the columns of [`NAMES`] to `row`.
    pub fn describe(&mut self, candidate: &str, reader: &mut Reader, row: &mut Vec<f32>) {
        self.standard.set(self.vocabulary, candidate, reader);
        let standard = &self.standard;
        row.extend(self.spelling.columns());
        row.extend(self.columns);
        row.extend(standard.columns());
        row.extend(edit_columns(&self.spelling, standard));
        row.extend(
            self.parts
                .or_else(|| part_columns(self.vocabulary, candidate, reader))
                .unwrap_or_default(),
        );
        let (typed, written) = (&self.spelling.chars, &standard.chars);
        let hyphens = |chars: &[char]| chars.iter().filter(|&&c| c == '-').count() as f32;
        let swaps = |at: usize| {
            typed[at + 1..].starts_with(&[written[at]])
                && written[at + 1..].starts_with(&[typed[at]])
                && typed[at + 2..] == written[at + 2..]
        };
        let first_unlike = typed.iter().zip(written).position(|(a, b)| a != b);
        row.extend([hyphens(written) - hyphens(typed), f32::from(first_unlike.is_some_and(swaps))]);
    }
}

/// Of the two words that a merge joins or a split makes.
fn part_columns(vocabulary: &Vocabulary, text: &str, reader: &mut Reader) -> Option<[f32; 6]> {
    let (first, last) = text.split_once(' ')?;
    let [of_first, of_last] = [first, last].map(|word| reader.word(word).1);
    let columns = [
        of_first.typed_frequency,
        first.chars().count() as u8,
        vocabulary.uses_as_first(first, |word| reader.word(word).1),
        of_first.uses_as_last(),
        of_last.typed_frequency,
        of_last.uses_as_last(),
    ];
    Some(columns.map(f32::from))
}

/// A text seen ever more coarsely, so that edits of one sort cost nothing in one of the views.
struct Spelling {
    evidence: Evidence,
    parts: usize,
    accents: usize,
    chars: Vec<char>,
    /// Letters and digits, without accents.
    bare: Vec<char>,
    /// The same, without repeats.
    squeezed: Vec<char>,
    consonants: Vec<char>,
}

impl Spelling {
    fn with_room(count: usize) -> Self {
        let [chars, bare, squeezed, consonants] =
            std::array::from_fn(|_| Vec::with_capacity(count));
        Self {
            evidence: Evidence::default(),
            parts: 0,
            accents: 0,
            chars,
            bare,
            squeezed,
            consonants,
        }
    }

    fn set(&mut self, vocabulary: &Vocabulary, text: &str, reader: &mut Reader) {
        (self.evidence, self.parts, self.accents) =
            (reader.evidence(text), evidence::words(text).count(), 0);
        for view in [&mut self.chars, &mut self.bare, &mut self.squeezed, &mut self.consonants] {
            view.clear();
        }
        for c in text.chars() {
            self.chars.push(c);
            if !c.is_alphanumeric() {
                continue;
            }
            let base = unaccented(c);
            self.accents += usize::from(base != c);
            if self.bare.last() != Some(&base) {
                self.squeezed.push(base);
                if vocabulary.language.vowels.chars().all(|vowel| vowel != base) {
                    self.consonants.push(base);
                }
            }
            self.bare.push(base);
        }
    }

    fn columns(&self) -> [f32; 11] {
        let evidence = self.evidence;
        let typed = f32::from(evidence.typed_frequency);
        [
            f32::from(evidence.flags & COMMON != 0),
            f32::from(evidence.flags & NAME != 0),
            f32::from(evidence.flags & INFORMAL != 0),
            typed,
            f32::from(evidence.standard_frequency),
            f32::from(evidence.foreign_frequency),
            f32::from(evidence.capitalized),
            typed - f32::from(evidence.standard_frequency),
            f32::from(evidence.foreign_frequency) - typed,
            self.chars.len() as f32,
            self.parts as f32,
        ]
    }

    fn apostrophes(&self) -> f32 {
        self.chars.iter().filter(|&&c| c == '\'').count() as f32
    }
}

fn edit_columns(typed: &Spelling, standard: &Spelling) -> [f32; 16] {
    let (a, b) = (&typed.chars, &standard.chars);
    let whole = distance(a, b);
    let (lost, added) = middles(&typed.bare, &standard.bare);
    let shared = common_subsequence(lost, added);
    let prefix = a.iter().zip(b).take_while(|(x, y)| x == y).count();
    let (of_word, of_candidate) = middles(a, b);
    [
        f32::from(standard.evidence.typed_frequency) - f32::from(typed.evidence.typed_frequency),
        b.len() as f32 - a.len() as f32,
        standard.accents as f32 - typed.accents as f32,
        standard.apostrophes() - typed.apostrophes(),
        whole,
        whole / a.len().max(b.len()).max(1) as f32,
        distance(&typed.bare, &standard.bare),
        distance(&typed.squeezed, &standard.squeezed),
        distance(&typed.consonants, &standard.consonants),
        (lost.len() - shared) as f32,
        (added.len() - shared) as f32,
        f32::from(typed.bare.first() == standard.bare.first()),
        prefix as f32,
        (a.len() - prefix - of_word.len()) as f32,
        of_word.len() as f32,
        of_candidate.len() as f32,
    ]
}

/// What is left of each without the start and the end that they share.
fn middles<'a>(mut a: &'a [char], mut b: &'a [char]) -> (&'a [char], &'a [char]) {
    while let ([x, of_a @ ..], [y, of_b @ ..]) = (a, b)
        && x == y
    {
        (a, b) = (of_a, of_b);
    }
    while let ([of_a @ .., x], [of_b @ .., y]) = (a, b)
        && x == y
    {
        (a, b) = (of_a, of_b);
    }
    (a, b)
}

fn distance(a: &[char], b: &[char]) -> f32 {
    match middles(a, b) {
        ([], rest) | (rest, []) => rest.len() as f32,
        ([one], rest) | (rest, [one]) => (rest.len() - usize::from(rest.contains(one))) as f32,
        (a, b) => strsim::generic_levenshtein(&a.to_vec(), &b.to_vec()) as f32,
    }
}

fn common_subsequence(a: &[char], b: &[char]) -> usize {
    if a.is_empty() || b.is_empty() {
        return 0;
    }
    let mut row = vec![0; b.len() + 1];
    for x in a {
        let mut diagonal = 0;
        for (j, y) in b.iter().enumerate() {
            let longest = if x == y { diagonal + 1 } else { row[j].max(row[j + 1]) };
            diagonal = std::mem::replace(&mut row[j + 1], longest);
        }
    }
    row[b.len()]
}
