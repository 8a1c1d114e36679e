//! Cuts a line into chunks, which run from space to space. Tags, `{variables}`, `` `code` `` and
//! subword marks may have spaces inside them.

const LONGEST_TAG_CHARS: usize = 300;
const LONGEST_VARIABLE_CHARS: usize = 100;
const LONGEST_CODE_CHARS: usize = 200;

pub(super) fn is_space(c: char) -> bool {
    c.is_whitespace() || ('\x1c'..='\x1f').contains(&c)
}

pub(super) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Each chunk, and where it starts in bytes.
pub(super) fn chunks(line: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + line[at..].find(|c| !is_space(c))?;
        at = start;
        loop {
            let rest = &line[at..];
            at += rest
                .find(|c| matches!(c, '<' | '{' | '`' | '@') || is_space(c))
                .unwrap_or(rest.len());
            if line[at..].chars().next().is_none_or(is_space) {
                return Some((start, &line[start..at]));
            }
            at += enclosed_bytes(&line[..at], &line[at..]).unwrap_or(1);
        }
    })
}

/// The length of the span that `rest` opens, if it is one that may hold spaces.
fn enclosed_bytes(before: &str, rest: &str) -> Option<usize> {
    let closed = |inside: &str, marks: [char; 2], most_chars: usize| {
        let mut chars = inside.char_indices().take(most_chars + 1);
        let (at, found) = chars.find(|(_, c)| marks.contains(c) || *c == '\n')?;
        (found == marks[1]).then_some(rest.len() - inside.len() + at + 1)
    };
    let inside = &rest[1..];
    match rest.as_bytes()[0] {
        b'<' => {
            let name = inside.strip_prefix('/').unwrap_or(inside);
            let inside = name.strip_prefix(|c: char| c.is_ascii_alphabetic() || c == '!')?;
            closed(inside, ['<', '>'], LONGEST_TAG_CHARS)
        }
        b'{' => closed(inside, ['{', '}'], LONGEST_VARIABLE_CHARS),
        b'`' if !before.ends_with(is_word_char) && !inside.starts_with('`') => {
            closed(inside, ['`', '`'], LONGEST_CODE_CHARS)
        }
        _ => rest.strip_prefix("@@ ")?.starts_with(|c| !is_space(c)).then_some(3),
    }
}
