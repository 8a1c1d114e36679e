//! A set of bytes in 32 bits, for telling at a glance that two automata have no next step in common.
//!
//! The commonest bytes have a bit each. The others share, so a set may seem to have more than it does.

/// The set.
pub type ByteSet = u32;

/// The end of the text, or a space or a hyphen, at which a word may end.
pub const END: ByteSet = 1 << 28;
/// The bits of `a` to `z`, of the apostrophe, and of the byte with which `é` and its like start.
pub const UNSHARED: ByteSet = END - 1;

/// The set that has each of `bytes`.
pub fn of_all(bytes: impl Iterator<Item = u8>) -> ByteSet {
    bytes.fold(0, |set, byte| set | of(byte))
}

/// The set that has `byte`.
pub const fn of(byte: u8) -> ByteSet {
    const SETS: [ByteSet; 256] = {
        let (mut sets, mut byte) = ([0; 256], 0);
        while byte < sets.len() {
            sets[byte] = match byte as u8 {
                b'a'..=b'z' => 1 << (byte - b'a' as usize),
                b' ' | b'-' => END,
                b'\'' => 1 << 26,
                0xc3 => 1 << 27,
                _ => END << (1 + byte % 3),
            };
            byte += 1;
        }
        sets
    };
    SETS[byte as usize]
}
