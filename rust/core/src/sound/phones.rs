//! Edit distance between pronunciations, weighted by articulatory features.

use crate::error::{Result, invalid};

use super::symbols::Symbols;

/// A phone's number in its inventory, from 1, which leaves 0 free as a separator in keys.
pub type Phone = u8;

const ROW: usize = Phone::MAX as usize + 1;

/// A set of phones, and what it costs to exchange, insert or delete them.
#[derive(Clone)]
pub struct Metric {
    symbols: Vec<String>,
    reader: Symbols,
    substitution: Vec<[f32; ROW]>,
    gap: [f32; ROW],
}

impl Metric {
    /// PanPhon's `weighted_feature_edit_distance`. As there, weights meet features by position,
    /// features beyond the last weight are ignored, and a gap costs the sum of the weights.
    pub fn from_features(phones: &[(String, Vec<i8>)], weights: &[f32]) -> Result<Self> {
        if phones.len() >= ROW {
            return invalid(format!("expected at most 255 phones, found {}", phones.len()));
        }
        let mut substitution = vec![[0.0; ROW]; phones.len() + 1];
        for ((symbol, features), phone) in phones.iter().zip(1..=Phone::MAX) {
            if symbol.is_empty() {
                return invalid("expected a symbol for each phone, found an empty one");
            }
            for ((_, others), cost) in phones.iter().zip(&mut substitution[phone as usize][1..]) {
                *cost = (features.iter().zip(others).zip(weights))
                    .map(|((a, b), weight)| f32::from(a.abs_diff(*b)) * weight)
                    .sum();
            }
        }
        let symbols: Vec<String> = phones.iter().map(|(symbol, _)| symbol.clone()).collect();
        Ok(Self {
            reader: Symbols::new(&symbols),
            symbols,
            substitution,
            gap: [weights.iter().sum(); ROW],
        })
    }

    /// A metric for spellers rather than phoneticians: every cost is multiplied by `scale`, but
    /// phones within one of the `alike` groups, and gaps at the `optional` phones, cost `slight`.
    pub fn relaxed(
        &self,
        scale: f32,
        alike: &[String],
        optional: &str,
        slight: f32,
    ) -> Result<Self> {
        let mut metric = self.clone();
        for cost in metric.substitution.iter_mut().flatten().chain(&mut metric.gap) {
            *cost *= scale;
        }
        for group in alike {
            let phones = self.parse(group)?;
            for &a in &phones {
                for &b in phones.iter().filter(|&&b| b != a) {
                    metric.substitution[a as usize][b as usize] = slight;
                }
            }
        }
        for phone in self.parse(optional)? {
            metric.gap[phone as usize] = slight;
        }
        Ok(metric)
    }

    /// Reads IPA, with or without spaces. Unlike PanPhon, it refuses what it does not know.
    pub fn parse(&self, ipa: &str) -> Result<Vec<Phone>> {
        let mut phones = Vec::with_capacity(ipa.len());
        let (bytes, mut at) = (ipa.as_bytes(), 0);
        while at < bytes.len() {
            if let Some((phone, length)) = self.reader.longest(&bytes[at..]) {
                phones.push(phone);
                at += length;
            } else if bytes[at] == b' ' {
                at += 1;
            } else {
                let unknown = ipa[at..].chars().next().unwrap_or_default();
                return invalid(format!("{unknown:?} in {ipa:?} is not a phone of this language"));
            }
        }
        Ok(phones)
    }

    /// Writes phones as IPA.
    pub fn spell(&self, phones: &[Phone]) -> String {
        phones.iter().map(|&phone| self.symbol(phone)).collect()
    }

    fn symbol(&self, phone: Phone) -> &str {
        &self.symbols[phone as usize - 1]
    }

    pub(crate) fn knows(&self, phone: Phone) -> bool {
        (1..=self.symbols.len()).contains(&(phone as usize))
    }

    /// The least cost of turning `a` into `b`.
    pub fn distance(&self, a: &[Phone], b: &[Phone]) -> f32 {
        self.distance_within(a, b, f32::INFINITY).unwrap_or(f32::INFINITY)
    }

    /// The distance if it is at most `bound`. Stops once no alignment can stay within it.
    pub fn distance_within(&self, a: &[Phone], b: &[Phone], bound: f32) -> Option<f32> {
        let (mut on_stack, mut on_heap) = ([0.0; 32], Vec::new());
        let row = on_stack.get_mut(..=b.len()).unwrap_or_else(|| {
            on_heap.resize(b.len() + 1, 0.0);
            &mut on_heap
        });
        self.start_row(b, row);
        for &phone in a {
            if self.advance_row(b, phone, row) > bound {
                return None;
            }
        }
        Some(row[b.len()]).filter(|&distance| distance <= bound)
    }

    /// Fills `row` with the distances from nothing to each prefix of `target`.
    pub(crate) fn start_row(&self, target: &[Phone], row: &mut [f32]) {
        row[0] = 0.0;
        for (i, &phone) in target.iter().enumerate() {
            row[i + 1] = row[i] + self.gap[phone as usize];
        }
    }

    /// Updates `row` for one more phone on the other side, and returns its least value.
    pub(crate) fn advance_row(&self, target: &[Phone], phone: Phone, row: &mut [f32]) -> f32 {
        // No cost is NaN, and this compiles to one instruction where `f32::min` takes several.
        let lesser = |a: f32, b: f32| if a < b { a } else { b };
        let (substitution, gap) = (&self.substitution[phone as usize], self.gap[phone as usize]);
        let mut diagonal = row[0];
        let mut left = diagonal + gap;
        let mut least = left;
        row[0] = left;
        for (cell, &other) in row[1..].iter_mut().zip(target) {
            let from_above = lesser(diagonal + substitution[other as usize], *cell + gap);
            left = lesser(from_above, left + self.gap[other as usize]);
            diagonal = std::mem::replace(cell, left);
            least = lesser(least, left);
        }
        least
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn metric() -> Metric {
        let phones = [("a", [1, -1]), ("aː", [1, 1]), ("t", [-1, -1])];
        let phones = phones.map(|(symbol, features)| (symbol.to_owned(), features.to_vec()));
        Metric::from_features(&phones, &[1.0, 0.25]).unwrap()
    }

    #[test]
    fn reads_the_longest_symbol_and_refuses_unknown_ones() {
        assert_eq!(metric().parse("taːt a").unwrap(), [3, 2, 3, 1]);
        assert!(metric().parse("tax").unwrap_err().to_string().contains("'x'"));
    }

    #[test]
    fn measures_words_too_long_for_the_stack_row() {
        assert_eq!(metric().distance(&[1; 40], &[2; 41]), 40.0 * 0.5 + 1.25);
    }

    #[test]
    fn relaxing_makes_alike_and_optional_phones_cheap() {
        let relaxed = metric().relaxed(10.0, &["a aː".into()], "t", 0.125).unwrap();
        assert_eq!(relaxed.distance(&[1, 3], &[2]), 0.25);
        assert_eq!(relaxed.distance(&[1], &[]), 12.5);
    }
}
