//! A set of bytes in 32 bits, for telling at a glance that two automata have no next step in common.
//!
//! Each ASCII letter has a bit to itself. Other bytes share, so a set may seem to have more than it does.

/// The set.
pub type ByteSet = u32;

/// The end of the text, or a space or a hyphen, at which a word may end.
pub const END: ByteSet = 1 << 26;
/// The bits of `a` to `z`.
pub const LETTERS: ByteSet = END - 1;

/// The set that has `byte`.
pub const fn of(byte: u8) -> ByteSet {
    const SETS: [ByteSet; 256] = {
        let (mut sets, mut byte) = ([0; 256], 0);
        while byte < sets.len() {
            sets[byte] = match byte as u8 {
                b'a'..=b'z' => 1 << (byte - b'a' as usize),
                b' ' | b'-' => END,
                b'\'' => END << 1,
                _ => END << (2 + byte % 4),
            };
            byte += 1;
        }
        sets
    };
    SETS[byte as usize]
}
