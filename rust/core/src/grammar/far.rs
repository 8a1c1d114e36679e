//! Reads OpenFst archives, as Pynini writes them: an STTable of vector FSTs with standard arcs.

use super::Rule;
use crate::error::{Error, Result, invalid};
use crate::grammar::labels;
use crate::grammar::transducer::{Arc, State, Transducer};

const STTABLE_MAGIC: i32 = 2_125_656_924;
const FST_MAGIC: i32 = 2_125_659_606;
const HAS_INPUT_SYMBOLS: i32 = 1;
const HAS_OUTPUT_SYMBOLS: i32 = 2;

/// The archive's rules with their names, in the archive's order.
pub fn read(bytes: &[u8]) -> Result<Vec<Rule>> {
    let mut reader = Reader(bytes);
    if reader.int32().ok() != Some(STTABLE_MAGIC) {
        return invalid("expected a FAR of type sttable, as pynini.Far writes by default");
    }
    // The archive ends with each entry's offset, and then their number.
    let count = Reader(&bytes[bytes.len().saturating_sub(8)..]).length()?;
    let Some(offsets_at) = (count.checked_add(1))
        .and_then(|words| words.checked_mul(8))
        .and_then(|size| bytes.len().checked_sub(size))
    else {
        return cut_short();
    };
    // The number is before the offsets too. Zeros would pass for it, wherever the file was cut.
    let repeated = Reader(&bytes[offsets_at.saturating_sub(8)..]).length()?;
    if repeated != count || count == 0 || offsets_at < 16 {
        return cut_short();
    }
    let mut offsets = Reader(&bytes[offsets_at..]);
    (0..count)
        .map(|_| {
            let mut entry = Reader(bytes.get(offsets.length()?..).unwrap_or_default());
            let name = entry.string()?;
            let rule = entry.transducer();
            let rule = rule.map_err(|error| Error::Invalid(format!("rule {name:?}: {error}")))?;
            Ok((name, rule.into()))
        })
        .collect()
}

fn cut_short<T>() -> Result<T> {
    invalid("the archive is cut short or damaged; compile it again")
}

/// The bytes that are still to be read.
struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let Some((taken, rest)) = self.0.split_first_chunk() else {
            return cut_short();
        };
        self.0 = rest;
        Ok(*taken)
    }

    fn int32(&mut self) -> Result<i32> {
        self.take().map(i32::from_le_bytes)
    }

    fn label(&mut self) -> Result<u32> {
        self.take().map(u32::from_le_bytes)
    }

    fn weight(&mut self) -> Result<f32> {
        self.take().map(f32::from_le_bytes)
    }

    fn length(&mut self) -> Result<usize> {
        usize::try_from(i64::from_le_bytes(self.take()?)).or_else(|_| cut_short())
    }

    fn string(&mut self) -> Result<String> {
        let length = self.label()? as usize;
        let Some((text, rest)) = self.0.split_at_checked(length) else {
            return cut_short();
        };
        self.0 = rest;
        Ok(String::from_utf8_lossy(text).into_owned())
    }

    /// Passes a table that only gives each byte its name.
    fn symbol_table(&mut self) -> Result<()> {
        let (_magic, _name, _next_key) = (self.int32()?, self.string()?, self.take::<8>()?);
        for _ in 0..self.length()? {
            let (symbol, label) = (self.string()?, i64::from_le_bytes(self.take()?));
            let is_word = symbol.chars().all(char::is_alphanumeric);
            let is_own_byte = matches!(symbol.as_bytes(), &[byte] if i64::from(byte) == label);
            if (1..128).contains(&label) && is_word && !is_own_byte {
                return labels::refuse("a symbol table");
            }
        }
        Ok(())
    }

    fn transducer(&mut self) -> Result<Transducer> {
        if self.int32()? != FST_MAGIC {
            return cut_short();
        }
        let (fst_type, arc_type) = (self.string()?, self.string()?);
        if (fst_type.as_str(), arc_type.as_str()) != ("vector", "standard") {
            return invalid(format!(
                "expected a vector FST with standard (tropical) arcs, \
                 found a {fst_type} FST with {arc_type} arcs"
            ));
        }
        let (_version, flags, _properties) = (self.int32()?, self.int32()?, self.take::<8>()?);
        let start = usize::try_from(i64::from_le_bytes(self.take()?)).ok();
        let (state_count, _arc_count) = (self.length()?, self.take::<8>()?);
        for flag in [HAS_INPUT_SYMBOLS, HAS_OUTPUT_SYMBOLS] {
            if flags & flag != 0 {
                self.symbol_table()?;
            }
        }
        let states: Vec<_> = (0..state_count).map(|_| self.state()).collect::<Result<_>>()?;
        labels::expect_bytes(&states)?;
        Transducer::new(states, start)
    }

    fn state(&mut self) -> Result<State> {
        let final_cost = self.weight()?;
        let arcs = (0..self.length()?).map(|_| {
            Ok(Arc {
                input: self.label()?,
                output: self.label()?,
                cost: self.weight()?,
                next: self.label()?,
            })
        });
        Ok(State { final_cost, arcs: arcs.collect::<Result<_>>()? })
    }
}
