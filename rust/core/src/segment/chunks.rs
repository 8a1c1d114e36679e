//! Cuts a message into chunks, which run from space to space. Markup may have spaces inside it.

const LONGEST_TAG_CHARS: usize = 1000;
const LONGEST_VARIABLE_CHARS: usize = 100;
const LONGEST_CODE_CHARS: usize = 200;
const LONGEST_FORMULA_CHARS: usize = 300;
/// What is between their tags is not prose.
const CODE_ELEMENTS: [&str; 5] = ["code", "pre", "script", "style", "math"];

pub(super) fn is_space(c: char) -> bool {
    c.is_whitespace() || ('\x1c'..='\x1f').contains(&c)
}

pub(super) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// A stretch of a message without a space in it, unless inside markup.
pub(super) struct Chunk<'a> {
    /// In bytes.
    pub start: usize,
    pub text: &'a str,
    /// It is a block of code or a formula.
    pub is_verbatim: bool,
}

pub(super) fn chunks(message: &str) -> impl Iterator<Item = Chunk<'_>> {
    let (mut at, mut is_bold) = (0, false);
    std::iter::from_fn(move || {
        let start = at + message[at..].find(|c| !is_space(c))?;
        let mut is_verbatim = false;
        at = start;
        loop {
            let rest = &message[at..];
            let is_mark = |c| matches!(c, '<' | '{' | '`' | '@' | '~' | '$' | '\\');
            at += rest.find(|c| is_mark(c) || is_space(c)).unwrap_or(rest.len());
            let (before, rest) = message.split_at(at);
            if rest.chars().next().is_none_or(is_space) {
                break;
            }
            if let Some(length) = verbatim_bytes(before, rest) {
                is_verbatim = at == start;
                at += if is_verbatim { length } else { 0 };
                break;
            }
            at += enclosed_bytes(before, rest).unwrap_or(1);
        }
        let text = &message[start..at];
        is_bold |= text.strip_prefix("**").is_some_and(|rest| rest.starts_with(is_word_char));
        if is_bold
            && !is_verbatim
            && let Some(length) = bytes_before_bold_ends(text)
        {
            (at, is_bold) = (start + length, false);
        }
        Some(Chunk { start, text: &message[start..at], is_verbatim })
    })
}

/// The stars that close bold type would else make the last word look masked, as `con**` is.
fn bytes_before_bold_ends(chunk: &str) -> Option<usize> {
    let before = chunk.trim_end_matches(['.', ',', ';', ':', '!', '?', ')']).strip_suffix("**")?;
    (!before.is_empty() && !before.ends_with('*')).then_some(before.len())
}

/// The length of the block of code or the formula that `rest` opens. A block that is not closed
/// runs to the end of the message.
fn verbatim_bytes(before: &str, rest: &str) -> Option<usize> {
    let through = |from: usize, end: &str| {
        rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
    };
    let formula = |end: &str| {
        let inside = &rest[end.len()..rest.floor_char_boundary(LONGEST_FORMULA_CHARS)];
        inside.find(end).map(|at| (&inside[..at], at + 2 * end.len()))
    };
    match rest.as_bytes() {
        [mark @ (b'`' | b'~'), ..] => {
            let (fence, _) =
                rest.split_at(rest.bytes().take(20).take_while(|byte| byte == mark).count());
            let opens_line = || {
                before
                    .bytes()
                    .rev()
                    .take(40)
                    .find(|byte| !b" \t>".contains(byte))
                    .is_none_or(|b| b == b'\n')
            };
            // In chat, `~~~` is an ornament.
            let is_fence = fence.len() >= 3
                && (*mark == b'`' || opens_line() && names_language(&rest[fence.len()..]));
            is_fence.then(|| through(fence.len(), fence))
        }
        [b'<', b'!', b'-', b'-', ..] => Some(through(2, "-->")),
        [b'<', ..] => {
            let length =
                rest[1..].bytes().take(8).position(|byte| matches!(byte, b'>' | b' ' | b'\n'))?;
            let name = &rest[1..=length];
            let is_code = CODE_ELEMENTS.iter().any(|each| each.eq_ignore_ascii_case(name));
            is_code.then(|| through(1, &format!("</{name}>")))
        }
        [b'\\', b'(', ..] => formula(r"\)").map(|found| found.1),
        [b'\\', b'[', ..] => formula(r"\]").map(|found| found.1),
        [b'$', b'$', ..] => formula("$$").map(|found| found.1),
        // As in Pandoc, so that two prices are no formula.
        [b'$', ..] if !before.ends_with(is_word_char) => {
            let (inside, length) = formula("$")?;
            let is_tight = !inside.starts_with(is_space) && !inside.ends_with(is_space);
            (is_tight && !rest[length..].starts_with(char::is_numeric)).then_some(length)
        }
        _ => None,
    }
}

/// Whether at most one word is left on the line of a fence.
fn names_language(rest: &str) -> bool {
    let line = rest[..rest.floor_char_boundary(40)].split_once('\n');
    line.is_some_and(|(line, _)| line.split_whitespace().nth(1).is_none())
}

/// The length of the span that `rest` opens, if it is one that may hold spaces.
fn enclosed_bytes(before: &str, rest: &str) -> Option<usize> {
    let closed = |inside: &str, marks: [char; 2], most_chars: usize| {
        // In quoted Markdown or mail, each line starts with `> `, which closes no tag.
        let is_quoting = |at: usize| inside[..at].ends_with('\n') && inside[at..].starts_with("> ");
        let mut chars = inside.char_indices().take(most_chars + 1).filter(|c| !is_quoting(c.0));
        let (at, found) =
            chars.find(|(_, c)| marks.contains(c) || (*c == '\n' && marks[0] != '<'))?;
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
