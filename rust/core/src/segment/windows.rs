//! Cuts a long message into windows, so that memory does not grow with its length.

use super::chunks::{Chunk, chunks};

/// Several hundred words: far more than any model looks at.
const WINDOW_BYTES: usize = 4096;

/// Each window, and where it starts in bytes. Together they are the message.
pub fn windows(message: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = Some(0);
    std::iter::from_fn(move || {
        let (start, rest) = (next?, &message[next?..]);
        let length = window_bytes(rest);
        next = Some(start + length).filter(|&end| end < message.len());
        Some((start, &rest[..length]))
    })
}

/// A window ends where a sentence does, if one does in its second half; else between two chunks.
fn window_bytes(rest: &str) -> usize {
    if rest.len() <= WINDOW_BYTES {
        return rest.len();
    }
    let (mut sentence_start, mut is_after_stop) = (None, false);
    for Chunk { start, text, .. } in chunks(rest) {
        if is_after_stop && start > WINDOW_BYTES / 2 {
            sentence_start = Some(start);
        }
        if start > WINDOW_BYTES {
            return sentence_start.unwrap_or(start);
        }
        is_after_stop = text.ends_with(['.', '!', '?']);
    }
    rest.len()
}
