//! The rows of a table whose sum describes a word or a phrase. Rows are found by hashing, so the
//! network needs no vocabulary.

use crate::lm::ModelWord;
use crate::pack::evidence::Evidence;

/// Of each table.
pub const ROWS: usize = 1 << 15;
/// In tenths of a Zipf unit. A rarer word is known only by its letters and class.
const COMMON_FREQUENCY: u8 = 33;
const FREQUENCY_BAND: u8 = 7;
const PREFIX_CHARS: usize = 5;
/// The most that one text has.
pub const SLOTS: usize = 8;

/// Row numbers.
pub type Rows = [u16; SLOTS];

/// Only the first word and the last count. With none, it is the edge of a message.
pub fn rows_of(words: &[ModelWord<'_>]) -> Rows {
    let [(first, of_first), (last, of_last)] = [words.first(), words.last()]
        .map(|word| word.map_or_else(Default::default, |own| (&*own.text, own.evidence)));
    let name = |word, known: Evidence| {
        if known.standard_frequency >= COMMON_FREQUENCY || !known.is_standard() { word } else { "" }
    };
    let suffix = |chars: usize| &last[last.char_indices().nth_back(chars - 1).map_or(0, |c| c.0)..];
    let (first_name, last_name) = (name(first, of_first), name(last, of_last));
    let classes = [of_first, of_last].map(|known| known.word_class.to_le_bytes());
    let (whole, band);
    let parts: [&[u8]; SLOTS] = if words.len() > 1 {
        whole = [first_name, last_name].join(" ");
        let texts = [&whole, first_name, last_name, suffix(1), suffix(2)].map(str::as_bytes);
        let ending = &first.as_bytes()[first.len().saturating_sub(2)..];
        [texts[0], texts[1], texts[2], texts[3], texts[4], ending, &classes[0], &classes[1]]
    } else {
        band = [of_last.flags, of_last.standard_frequency / FREQUENCY_BAND];
        let prefix = &last[..last.char_indices().nth(PREFIX_CHARS).map_or(last.len(), |c| c.0)];
        let texts =
            [last_name, suffix(1), suffix(2), suffix(3), suffix(4), prefix].map(str::as_bytes);
        [texts[0], texts[1], texts[2], texts[3], texts[4], texts[5], &classes[1], &band]
    };
    let seed = |slot| (slot + SLOTS * usize::from(words.len() > 1)) as u64;
    std::array::from_fn(|slot| (murmur2::murmur64a(parts[slot], seed(slot)) % ROWS as u64) as u16)
}
