//! Cuts text into the symbols of a small inventory.

/// A word of fewer bytes than this can be read without a branch.
pub(crate) const SHORT: usize = 32;
/// The numbers of a word's symbols, and then zeros.
pub(crate) type ShortWord = [u8; SHORT];

/// A trie over bytes. State 0 is the root, which no byte leads back to.
#[derive(Clone)]
pub(crate) struct Symbols {
    next: Vec<[u32; 256]>,
    /// The number of the symbol that ends in each state, or 0.
    numbers: Vec<u8>,
    /// For each state and byte: 256 times the next state, plus the number of the symbol that this
    /// byte shows to be over. The last state is for text that it cannot read without going back.
    moves: Vec<u32>,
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
        let stuck = next.len() as u32 * 256;
        let move_of = |state: usize, byte: usize| match (next[state][byte], numbers[state]) {
            (0, 0) if state != 0 => stuck,
            (0, _) if next[0][byte] == 0 && byte != usize::from(b' ') => stuck,
            (0, number) => next[0][byte] * 256 + u32::from(number),
            (within_symbol, _) => within_symbol * 256,
        };
        let moves = (0..stuck as usize).map(|at| move_of(at / 256, at % 256));
        Self { moves: moves.chain([stuck; 256]).collect(), next, numbers }
    }

    /// Reads `text` as [`Self::longest`] would, passing over spaces, and gives the number of its
    /// symbols. None if it is long, or not plainly made of symbols.
    #[inline]
    pub(crate) fn read_short(&self, text: &str, word: &mut ShortWord) -> Option<usize> {
        if text.len() >= SHORT {
            return None;
        }
        let (mut last_move, mut count) = (0, 0);
        let mut read = |byte: u8| {
            last_move = self.moves[last_move as usize & !255 | usize::from(byte)];
            word[count % SHORT] = last_move as u8;
            count += usize::from(last_move as u8 != 0);
        };
        text.bytes().for_each(&mut read);
        read(b' ');
        (last_move < 256).then_some(count)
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
