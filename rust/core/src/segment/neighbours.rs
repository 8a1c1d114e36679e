//! Words that could be edited by themselves, but that what stands around them protects.

use super::chunks::{is_space, is_word_char};
use super::piece::{NUMBER, OTHER, Shape, Token};
use crate::pack::evidence::Evidence;
use crate::pack::language::{APOSTROPHES, Language, has, is_all, is_one_char};
use crate::pack::table::Table;

/// Platforms that cut a message off with three dots did so at about 140 characters.
const CUT_OFF_LINE_CHARS: usize = 130;
/// In the units of [`Evidence`].
const NEARLY_ALWAYS_CAPITALIZED: u8 = 10;
const RARE_FREQUENCY: u8 = 30;

pub(super) fn is_loose_apostrophe(text: &str) -> bool {
    (is_one_char(text) && text.starts_with(APOSTROPHES))
        || matches!(text, "&apos;" | "&#39;" | "&#x27;")
}

/// Whether [`protect`] has to look at the tokens around this word.
pub(super) fn binds(key: &str, language: &Language) -> bool {
    !is_all(key, char::is_alphabetic)
        || has(&language.units, key)
        || has(&language.detached_endings, key)
}

pub(super) fn protect(line: &str, tokens: &mut [Token<'_>], language: &Language, evidence: &Table) {
    let is_listed = |word: String| Evidence::of_word(evidence, &word).flags != 0;
    let punctuation = Punctuation::of(line);
    for at in 0..tokens.len() - 1 {
        let (token, after) = (tokens[at], tokens[at + 1]);
        if token.editable && punctuation.protects(&token) {
            tokens[at].editable = false;
        }
        // The rest of a word that was broken at the end of a line.
        if after.editable
            && !after.piece.standard
            && token.text.len() > 1
            && token.text.ends_with('-')
        {
            tokens[at + 1].editable = false;
        }
        // A word processor turns the apostrophe of `'s` into an opening quote.
        if matches!(token.text, "‘" | "`") && has(&language.clipped, &format!("'{}", after.key()))
        {
            tokens[at + 1].editable = false;
        }
        if after.editable && is_surname(line, &token, &after, evidence) {
            tokens[at + 1].editable = false;
        }
        if !token.piece.binds {
            continue;
        }
        // Units, operators, and the parts of a word in text that is already tokenized.
        let previous = at.checked_sub(1).unwrap_or(tokens.len() - 1);
        let (key, before) = (token.key(), &*tokens[previous].piece.key);
        let is_unit =
            has(&language.units, key) && (before == NUMBER || is_all(before, char::is_numeric));
        let is_ending = has(&language.detached_endings, key)
            || (has(&language.clipped, key)
                && is_one_char(before)
                && is_listed(format!("{before}{key}")));
        let protected: &[usize] = if is_unit || (is_ending && at > 0) {
            &[previous, at]
        } else if has(&language.signs, key) {
            let beside = [previous, at + 1].iter().any(|&n| is_operand(&tokens[n], n));
            if beside && !token.text.starts_with(char::is_alphabetic) { &[at] } else { &[] }
        } else if is_loose_apostrophe(token.text) && at > 0 {
            if has(&language.elisions, &format!("{before}'")) {
                &[previous]
            } else if is_listed(format!("{before}'{}", after.key())) {
                &[previous, at + 1]
            } else {
                &[]
            }
        } else if key.ends_with('\'') && !line[token.end()..].starts_with(char::is_alphabetic) {
            &[at]
        } else {
            &[]
        };
        for &position in protected {
            tokens[position].editable = false;
        }
    }
}

/// A rare word with a capital, after a name. It may well look like two words, or a slip.
fn is_surname(line: &str, name: &Token<'_>, word: &Token<'_>, evidence: &Table) -> bool {
    let known = |token: &Token<'_>| Evidence::of_word(evidence, token.key());
    [name, word].iter().all(|token| token.piece.shape == Shape::Capitalized)
        && !word.piece.standard
        && &line[name.end()..word.start] == " "
        && known(name).capitalized >= NEARLY_ALWAYS_CAPITALIZED
        && known(word).typed_frequency < RARE_FREQUENCY
}

/// The positions of elided words that a space parts from their hosts, unless the line is tokenized.
pub(crate) fn loose_elisions(tokens: &[Token<'_>], language: &Language) -> Vec<usize> {
    let is_apart = |at: usize| tokens[at].end() < tokens[at + 1].start;
    let mut found = Vec::from_iter((0..tokens.len() - 1).filter(|&at| {
        let (token, host) = (&tokens[at], &tokens[at + 1]);
        token.piece.binds
            && is_apart(at)
            && host.editable
            && host.piece.allows_elision
            && has(&language.elisions, token.key())
            && (at == 0 || is_apart(at - 1))
    }));
    let is_stop_apart = |at: usize| matches!(tokens[at + 1].text, "," | ".") && is_apart(at);
    if !found.is_empty() && (0..tokens.len() - 1).any(is_stop_apart) {
        found.clear();
    }
    found
}

/// A number, a name, a lone letter or a placeholder, beside which a sign is an operator.
fn is_operand(token: &Token<'_>, position: usize) -> bool {
    let piece = token.piece;
    matches!(token.key(), NUMBER | OTHER)
        || is_all(token.key(), char::is_numeric)
        || (piece.is_word && is_one_char(token.key()) && !piece.standard)
        || (piece.shape != Shape::Lower && position > 0)
}

/// What a line's punctuation says of the words beside it. Offsets are in bytes.
struct Punctuation<'a> {
    line: &'a str,
    /// A writer who takes care over both ends of a line would put a capital after a full stop.
    is_careful: bool,
    first_opening_quote: std::cell::OnceCell<usize>,
    cut_off_at: Option<usize>,
}

impl<'a> Punctuation<'a> {
    fn of(line: &'a str) -> Self {
        let is_careful =
            line.starts_with(char::is_uppercase) && line.trim_end_matches(is_space).ends_with('.');
        Self {
            line,
            is_careful,
            first_opening_quote: Default::default(),
            cut_off_at: cut_off_at(line),
        }
    }

    fn protects(&self, token: &Token<'_>) -> bool {
        let (upto, after) = self.line.split_at(token.end());
        let is_clipped =
            after.strip_prefix(APOSTROPHES).is_some_and(|rest| !rest.starts_with(is_word_char));
        // The apostrophe of goin' stands for the missing letters, unless it closes a quotation.
        (is_clipped && upto.ends_with(is_word_char) && token.end() < self.first_opening_quote())
            || after.strip_prefix('.').is_some_and(|rest| self.dot_ends_no_sentence(rest))
            || self.cut_off_at == Some(token.end())
            || (upto.strip_suffix(char::is_alphabetic))
                .is_some_and(|before| is_symbol(before, after, is_clipped))
    }

    fn dot_ends_no_sentence(&self, rest: &str) -> bool {
        let next_word =
            |mark| rest.strip_prefix(mark).filter(|word| word.starts_with(is_word_char));
        rest.starts_with([',', ';'])
            || next_word('-').is_some()
            || (self.is_careful
                && next_word(' ').is_some_and(|word| !word.starts_with(char::is_uppercase)))
    }

    fn first_opening_quote(&self) -> usize {
        *self.first_opening_quote.get_or_init(|| {
            let marks = self.line.match_indices(|c| c == '‘' || APOSTROPHES.contains(&c));
            let mut opening = marks.filter(|&(at, mark)| {
                !self.line[..at].ends_with(is_word_char)
                    && self.line[at + mark.len()..].starts_with(is_word_char)
            });
            opening.next().map_or(usize::MAX, |(at, _)| at)
        })
    }
}

/// A lone letter between these texts: t/m, u/name, a list's c), a flag -n, f(x, y), or rock 'n' roll.
fn is_symbol(before: &str, after: &str, is_clipped: bool) -> bool {
    if before.ends_with(is_word_char) || after.starts_with(is_word_char) {
        return false;
    }
    let follows = |mark| before.strip_suffix(mark).is_some_and(|word| word.ends_with(is_word_char));
    let precedes_argument = after.strip_prefix(", ").is_some_and(|rest| {
        let len_chars = rest.chars().take(3).take_while(|&c| is_word_char(c)).count();
        (1..=2).contains(&len_chars) && matches!(rest.chars().nth(len_chars), Some(',' | ')'))
    });
    after.starts_with(['/', ')'])
        || is_clipped
        || follows('/')
        || before.ends_with('-') && before.len() > 1
        || (follows('(') && after.starts_with(','))
        || (before.ends_with(", ") && precedes_argument)
}

/// Where the last word ends, if a length limit has cut it off. A link may follow the dots.
fn cut_off_at(line: &str) -> Option<usize> {
    let mut text = line.trim_end_matches(is_space);
    if let Some((rest, last)) = text.rsplit_once(is_space) {
        let is_masked_link = is_all(last, is_word_char) && last.trim_matches('_').contains('_');
        if is_masked_link || last.starts_with("http://") || last.starts_with("https://") {
            text = rest.trim_end_matches(is_space);
        }
    }
    let is_long = || line.chars().nth(CUT_OFF_LINE_CHARS - 1).is_some();
    let before =
        text.strip_suffix('…').or_else(|| text.strip_suffix("...").filter(|_| is_long()))?;
    before.ends_with(is_word_char).then_some(before.len())
}
