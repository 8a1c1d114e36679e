//! Words that were typed without a space between them and a number.

use super::Vocabulary;
use super::evidence::Evidence;

const MOST_DIGITS: usize = 4;
const SHORTEST_WORD: usize = 3;
/// In tenths of a Zipf unit. A rarer word with a number after it is a product, as `note10` is.
const BEFORE_NUMBER: u8 = 64;

impl Vocabulary {
    /// `15 jours` for `15jours`, and `les 10` for `les10`.
    pub fn number_parted(&self, key: &str) -> Option<String> {
        let is_digit = |c: char| c.is_ascii_digit();
        let number_leads = key.starts_with(is_digit);
        let (first, last) = key.split_at(key.find(|c| is_digit(c) != number_leads)?);
        let (number, word) = if number_leads { (first, last) } else { (last, first) };
        let fits = number.len() <= MOST_DIGITS
            && number.chars().all(is_digit)
            && word.chars().count() >= SHORTEST_WORD
            && word.chars().all(char::is_alphabetic)
            && Evidence::of_word(&self.evidence, word).is_standard()
            && (number_leads
                || Evidence::of_word(&self.evidence, word).typed_frequency >= BEFORE_NUMBER);
        fits.then(|| format!("{first} {last}"))
    }
}
