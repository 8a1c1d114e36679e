//! A word may be edited only if both its ends are plainly the ends of a word.
//!
//! The pieces of `câ€™est`, `d&eacute;j&agrave;` or `src/*.txt` look like words. Mending them one by
//! one would leave text that can no longer be repaired.

use super::piece::{NUMBER, OTHER, Piece};

const OPENING: &str = "([{<«‹\"“„‚'’‘´ʼ¿¡*_~-–—•·>.…,;:!/|+";
const CLOSING: &str = ")]}>»›\"”“'’‘´ʼ*_~-–—.…,;:!?/|^(+";
/// Between two words, one of these must part them, as in `oui,merci` or `et/ou`.
const PARTING: &str = "-–—.…,;:!?/()\"“”«»'’´ʼ+";
const PLAIN_ENTITIES: [&str; 9] =
    ["&nbsp;", "&#160;", "&quot;", "&#34;", "&gt;", "&lt;", "&laquo;", "&raquo;", "&hellip;"];
/// UTF-8 that was read as Latin-1 has one of these before each accent.
const MISREAD_LETTERS: [char; 2] = ['Ã', 'Â'];

/// Whether every word of a chunk has plain ends.
pub(super) fn are_plain(chunk: &str, pieces: &[Piece]) -> bool {
    if chunk.contains(MISREAD_LETTERS) && !chunk.starts_with('Â') || is_misread_start(chunk) {
        return false;
    }
    let (mut at, mut marks, mut follows_word) = (0, String::new(), false);
    for piece in pieces {
        let text = &chunk[at..at + piece.len_bytes];
        at += piece.len_bytes;
        if piece.is_word {
            if !are_plain_between(follows_word, &marks, Some(text)) {
                return false;
            }
            (follows_word, marks) = (true, String::new());
        } else if matches!(&*piece.key, OTHER | NUMBER) || text.starts_with('&') {
            // A word of other letters, an entity or a code is more of the same word, if it touches.
            marks.push(if is_set_apart(text) { '"' } else { '\0' });
        } else if text.starts_with(['<', '[', ':', ';', '=', '\x1b']) && text.len() > 1
            || is_link(text)
            || is_emoji(text)
        {
            marks.push('"');
        } else {
            marks.push_str(text);
        }
    }
    are_plain_between(follows_word, &marks, None)
}

/// In `marks`, NUL stands for something that is part of a word or a code.
fn are_plain_between(follows_word: bool, marks: &str, next_word: Option<&str>) -> bool {
    let (after, before) =
        (marks.split('\0').next().unwrap_or(""), marks.rsplit('\0').next().unwrap_or(""));
    let has_only = |own: &str, plain: &str| own.chars().all(|c| plain.contains(c));
    match (follows_word, next_word) {
        (false, None) => true,
        (true, None) => !marks.starts_with('\0') && has_only(&after.replace("=)", ""), CLOSING),
        (false, Some(_)) => {
            !marks.ends_with('\0') && has_only(before, OPENING) && !is_pattern(before)
        }
        // An elided word and its host.
        (true, Some(_)) if marks.is_empty() => true,
        // A question mark also stands for a letter that an encoding lacked: `tr?s`.
        (true, Some(word)) => {
            let is_lost_letter =
                marks.chars().all(|c| c == '?') && word.starts_with(char::is_lowercase);
            [after, before].iter().all(|own| !own.is_empty() && has_only(own, PARTING))
                && !is_lost_letter
        }
    }
}

/// `*.txt`, `.gitignore`, `/usr` and `!help`; but not `...bon` or `!!!bon`.
fn is_pattern(before: &str) -> bool {
    before.ends_with(['.', '/', '!']) && !before.ends_with("..") && !before.ends_with("!!")
}

fn is_misread_start(chunk: &str) -> bool {
    chunk.strip_prefix('Â').is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_alphabetic()))
}

/// Its own marks show where it ends, or it is one that people do glue to a word.
fn is_set_apart(text: &str) -> bool {
    PLAIN_ENTITIES.contains(&text) || text.starts_with(['{', '`', '@', '#']) && text.len() > 1
}

fn is_link(text: &str) -> bool {
    text.contains("://") || text.starts_with("www.")
}

fn is_emoji(text: &str) -> bool {
    text.starts_with(|c| matches!(c, '\u{2190}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}'))
}
