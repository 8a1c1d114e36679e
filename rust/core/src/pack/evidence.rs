//! What a pack knows about a spelling, standard or not, packed into a [`Table`]'s value.

use crate::pack::table::Table;

/// The word list has it in lower case.
pub const COMMON: u8 = 1;
/// The word list has it with a capital.
pub const NAME: u8 = 2;
/// It is informal, but right as it is.
pub const INFORMAL: u8 = 4;
/// The table of dialect lists it.
pub const REGIONAL: u8 = 8;
/// It is one of a user's own words: never edited, and a name to the models.
pub const OWN: u8 = 16;

/// One byte each, in this order from the lowest. Frequencies are in tenths of a Zipf unit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Evidence {
    /// [`COMMON`], [`NAME`], [`INFORMAL`], [`REGIONAL`] and [`OWN`].
    pub flags: u8,
    /// How often people write it, rightly or wrongly.
    pub typed_frequency: u8,
    /// How often it is in standard text.
    pub standard_frequency: u8,
    /// How often it is in the language that this one borrows from.
    pub foreign_frequency: u8,
    /// 0 if unknown, else 1 to 11 for a capital in none to all of its uses in mid-sentence.
    pub capitalized: u8,
    /// Its class in the class model, in two bytes.
    pub word_class: u16,
    /// In how many listed compounds it comes first, and last: the bit length of each, in four bits.
    pub compound_uses: u8,
}

impl Evidence {
    /// Nothing, for a word that is not listed.
    pub fn of_word(table: &Table, word: &str) -> Self {
        Self::listed(table, word).unwrap_or_default()
    }

    /// Whether it is right in lower case.
    pub fn is_standard(self) -> bool {
        self.flags & (COMMON | INFORMAL) != 0
    }

    /// Whether it is common in the other language, and ten times as common there as here.
    pub fn is_foreign(self) -> bool {
        self.foreign_frequency >= self.typed_frequency.saturating_add(10).max(35)
    }

    /// See [`Self::compound_uses`].
    pub fn uses_as_first(self) -> u8 {
        self.compound_uses >> 4
    }

    /// The same.
    pub fn uses_as_last(self) -> u8 {
        self.compound_uses & 0xf
    }

    /// Reads a table's value.
    pub fn unpack(value: u64) -> Self {
        let [
            flags,
            typed_frequency,
            standard_frequency,
            foreign_frequency,
            capitalized,
            low,
            high,
            compound_uses,
        ] = value.to_le_bytes();
        let word_class = u16::from_le_bytes([low, high]);
        Self {
            flags,
            typed_frequency,
            standard_frequency,
            foreign_frequency,
            capitalized,
            word_class,
            compound_uses,
        }
    }

    /// Makes one.
    pub fn pack(self) -> u64 {
        let [low, high] = self.word_class.to_le_bytes();
        let (typed, standard, foreign) =
            (self.typed_frequency, self.standard_frequency, self.foreign_frequency);
        u64::from_le_bytes([
            self.flags,
            typed,
            standard,
            foreign,
            self.capitalized,
            low,
            high,
            self.compound_uses,
        ])
    }

    pub(crate) fn listed(table: &Table, word: &str) -> Option<Self> {
        table.get(word.as_bytes()).map(Self::unpack)
    }

    /// The least that two words of a phrase both have.
    pub(crate) fn weaker(self, other: Self) -> Self {
        Self {
            flags: self.flags & other.flags,
            typed_frequency: self.typed_frequency.min(other.typed_frequency),
            standard_frequency: self.standard_frequency.min(other.standard_frequency),
            foreign_frequency: self.foreign_frequency.min(other.foreign_frequency),
            capitalized: self.capitalized.max(other.capitalized),
            word_class: other.word_class,
            compound_uses: 0,
        }
    }
}

/// Splits at spaces and hyphens, and after apostrophes.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '-']).flat_map(|part| part.split_inclusive('\''))
}
