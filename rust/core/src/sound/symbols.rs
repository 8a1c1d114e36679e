//! Cuts text into the symbols of a small inventory.

/// A trie over bytes. State 0 is the root, which no byte leads back to.
#[derive(Clone)]
pub(crate) struct Symbols {
    next: Vec<[u32; 256]>,
    /// The number of the symbol that ends in each state, or 0.
    numbers: Vec<u8>,
}

impl Symbols {
    /// Numbers the first 255 of `symbols` from 1.
    pub(crate) fn new(symbols: &[String]) -> Self {
        let (mut next, mut numbers) = (vec![[0; 256]], vec![0]);
        for (symbol, number) in symbols.iter().zip(1..=u8::MAX) {
            let mut state = 0;
            for byte in symbol.bytes().map(usize::from) {
                if next[state][byte] == 0 {
                    next[state][byte] = next.len() as u32;
                    next.push([0; 256]);
                    numbers.push(0);
                }
                state = next[state][byte] as usize;
            }
            numbers[state] = number;
        }
        Self { next, numbers }
    }

    /// The number and length in bytes of the longest symbol that `text` starts with, so that `ɑ̃`
    /// is not read as `ɑ` and a stray tilde.
    pub(crate) fn longest(&self, text: &[u8]) -> Option<(u8, usize)> {
        let (mut state, mut found) = (0, None);
        for (read, &byte) in text.iter().enumerate() {
            state = self.next[state][usize::from(byte)] as usize;
            if state == 0 {
                break;
            }
            if self.numbers[state] != 0 {
                found = Some((self.numbers[state], read + 1));
            }
        }
        found
    }
}
