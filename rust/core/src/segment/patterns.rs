//! The patterns that cut a chunk, which runs from space to space, into words and the rest.

use pcre2::bytes::{Regex, RegexBuilder};

use super::cut::{Cut, Sort};
use crate::error::{Error, Result};
use crate::pack::language::Language;

/// Spans that are never edited, and that the language model does not see. Here and below, `APOS`
/// stands for the apostrophes, and `START` and `END` for the edges of a word.
const SILENT: [&str; 10] = [
    r"(?i:[a-z]{2,10}://|www\.|mailto:)\S+",
    r"</?[A-Za-z!][^<>]{0,1000}+(?:(?<=\n)> [^<>]{0,1000}+){0,8}>",
    // A terminal's colour codes.
    r"\x1b\[[0-9;]*[A-Za-z]",
    r"&(?:[A-Za-z]{2,8}|#\w{2,7});",
    r"STARTRTEND",
    r"\[(?:/[A-Za-z]{1,8}|[biu]|url|img|code|quote|spoiler|[A-Z]{3,8})\]",
    // Emoticons that contain a letter or a digit; the rest are only punctuation.
    r"(?:[:;=]['^o-]?(?:[DdPpOoSsXxbBcCLlv3])+|START[xX]'?[DdPp]+|</?3+)END",
    r"[:;=]o[()]|START(?:[xX8]['-]?\)+|[oO0][._]?[oO0](?<!oo|00)END)",
    r"\\[om]/|\([a-zA-Z]\)",
    r":[a-z_]{2,40}:",
];
/// Spans that are never edited, and that stand in the sentence as a name would.
const OPAQUE: [&str; 14] = [
    r"\{[^{}\n]{0,100}\}",
    r"`[^`\n]{1,200}`",
    r"[\w.+-]+@[\w-]+(?:\.[\w-]+)*",
    r"[@#$]\w[\w\p{M}APOS-]*",
    r"%(?:\(\w+\)|\d+\$)?[-+0#]?\d*(?:\.\d+)?[sdifr@](?!\w)|%\w+%",
    concat!(
        r"[\w.-]+\.(?i:com|org|net|edu|gov|info|io|co|eu|fr|be|nl|ch|uk|ly|tv|gg|app|dev|",
        "pdf|docx?|xlsx?|pptx?|odt|txt|csv|tsv|json|xml|html?|php|py|rs|js|exe|zip|rar|gz|",
        r"jpe?g|png|gif|svg|mp[34]|avi|mkv|wav|log|md|toml|ya?ml)(?!\w)(?:[/?#:]\S*)?"
    ),
    r"[\w-]+(?:\.[\w-]+)+/\S*",
    r"(?:^(?:~|\.{0,2})/[\w.-]+/|(?:[A-Za-z]:|\w*)\\\w)\S*",
    r"[\w.]*_[\w.]*\w|\w+(?:\.\w+)*\(\)|\w+=\w{2,}\S*",
    // Subword marks, masked words, and inclusive spelling.
    r"\S*@@.*|[▁Ġ]\S*|##\S+",
    r"\p{L}+(?:\*{2,}\p{L}*|\*\p{L}+)+",
    r"[\p{L}\p{M}]+(?:(?:[·•⋅]\p{L}+)+|(?:INCLUSIVE)END|\(\p{L}{1,4}\)\p{L}?)",
    // Dotted abbreviations, suspended hyphens and command-line flags.
    r"(?:\p{L}\.){2,}(?:\p{L}END)?|\p{L}\.\p{L}END|\p{Lu}\.(?!\.)",
    r"\p{L}+-(?=[,/]|$)|^--\w[\w-]*|^-\p{Ll}+$|(?i:DOTTED)\.(?!\.)",
];
const NUMBER: [&str; 4] = [
    r"\d+(?:[.,:/-]\d+)+\w*|\d\w*(?:/\d\w*)+",
    r"\d+(?:(?i:UNITS)(?:\d\d)?)END",
    r"[€£$+°]\d+|\d+[€£$%°]\w*|(?!\d{2,4}\p{Ll}{3,}END)\w*\d\d\w*",
    r"(?:\w+-)+\d\w*(?:-\w+)*|\d\w*(?:-\w+)+",
];
const WORD: [&str; 4] = [
    r"^(?:SIGNS)(?=[.,!?]*$)",
    r"START[APOS](?i:CLIPPED)(?![\wAPOS])",
    r"(?i:ELIDED)[APOS](?![\p{L}\x{fffd}])",
    r"LETTERS(?:[APOS`‘-]LETTERS)*+",
];
const SHORTHANDS: [(&str, &str); 4] = [
    ("LETTERS", r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\p{Grapheme_Extend}\p{EMod}\x{200d}]*+"),
    ("START", r"(?<![\w\p{M}])"),
    ("END", r"(?![\w\p{M}]|[APOS]\w)"),
    ("APOS", "'’ʼ´"),
];

/// One pattern, with a group for each [`Sort`] in order.
pub(super) struct Patterns(Regex);

impl Patterns {
    pub fn new(language: &Language) -> Result<Self> {
        let groups = [&SILENT[..], &OPAQUE, &NUMBER, &WORD, &["[.!?…]+"], &[r"\X"]];
        let mut pattern = groups.map(|any_of| format!("({})", any_of.join("|"))).join("|");
        let lists = [
            ("UNITS", &language.units),
            ("DOTTED", &language.dotted),
            ("SIGNS", &language.signs),
            ("INCLUSIVE", &language.inclusive_endings),
        ];
        let lists = lists.map(|(name, words)| (name, any_of(words, |word| word)));
        let parts = [
            ("CLIPPED", any_of(&language.clipped, |word| word.trim_start_matches('\''))),
            ("ELIDED", any_of(&language.elisions, |word| word.trim_end_matches('\''))),
        ];
        let own = lists.iter().chain(&parts).map(|(name, words)| (*name, words.as_str()));
        for (name, meaning) in SHORTHANDS.into_iter().chain(own) {
            pattern = pattern.replace(name, meaning);
        }
        compiled(&pattern).map(Self)
    }

    pub fn cut(&self, chunk: &str) -> Cut {
        let (mut cut, mut at, mut groups) = (Vec::new(), 0, self.0.capture_locations());
        while at < chunk.len() {
            // Past the matcher's limit on backtracking, the chunk is surely no prose.
            let Ok(Some(found)) = self.0.captures_read_at(&mut groups, chunk.as_bytes(), at) else {
                return vec![(Sort::Opaque, chunk.len())];
            };
            let sort = (1..).zip(Sort::ALL).find(|&(group, _)| groups.get(group).is_some());
            let end = found.end().max(chunk.ceil_char_boundary(at + 1));
            cut.push((sort.map_or(Sort::Other, |(_, sort)| sort), end - at));
            at = end;
        }
        cut
    }
}

pub(crate) fn compiled(pattern: &str) -> Result<Regex> {
    (RegexBuilder::new().ucp(true).jit_if_available(true).build(pattern))
        .map_err(|error| Error::Invalid(format!("not a regular expression: {error}")))
}

/// Matches the longest of the words.
fn any_of(words: &[String], part: impl Fn(&str) -> &str) -> String {
    let mut escaped = Vec::from_iter(words.iter().map(|word| pcre2::escape(part(word))));
    escaped.sort_by_key(|word| std::cmp::Reverse(word.len()));
    if escaped.is_empty() { "(?!)".into() } else { escaped.join("|") }
}
