//! Words to keep, replacements to make, and replacements never to make.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::kinds::USER;
use crate::lattice::{Choice, Lattice};
use crate::lm::Reader;
use crate::pack::language::{exact_key, word_key};
use crate::segment::{Segmenter, Token};
use crate::texts::Texts;

/// More than any language model can hold against a replacement.
const COST_OF_A_REPLACEMENT: f64 = -1000.0;

/// As the user gave them. Each is a word or a phrase.
#[derive(Default)]
pub struct Entries {
    /// Never touched, in any letter case.
    pub keep: Vec<String>,
    /// Never touched, in this letter case.
    pub keep_exact: Vec<String>,
    /// Each source, and what always takes its place.
    pub replace: Vec<(String, String)>,
    /// Each source, and what never does.
    pub reject: Vec<(String, String)>,
}

/// Tokens in a row that are an entry.
pub(crate) struct Claim<'a> {
    pub first: usize,
    pub span: usize,
    /// The source as it was listed, and its replacement. None for an entry to keep.
    pub replacement: Option<&'a (String, String)>,
}

#[derive(Default)]
pub(crate) struct Lists {
    any_case: FxHashMap<String, Option<(String, String)>>,
    exact: FxHashSet<String>,
    rejected: FxHashSet<(String, String)>,
    /// For each token that opens an entry, how many tokens such entries have, most first.
    spans: FxHashMap<String, Vec<usize>>,
}

/// The form in which phrases are compared.
pub fn phrase_key(text: &str) -> String {
    spaced(&word_key(text))
}

fn spaced(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

impl Lists {
    pub fn new(
        Entries { keep, keep_exact, replace, reject }: Entries,
        segmenter: &Segmenter,
    ) -> Self {
        let mut lists = Self::default();
        let sources = keep.iter().chain(&keep_exact).chain(replace.iter().map(|row| &row.0));
        // Capitals may change how a text is cut.
        for typed in sources.flat_map(|source| [source.clone(), phrase_key(source)]) {
            let (opening, span) = segmenter
                .with_tokens(&typed, |tokens| (word_key(tokens[0].text), tokens.len() - 1));
            let spans = lists.spans.entry(opening).or_default();
            if span > 0 && !spans.contains(&span) {
                spans.insert(spans.partition_point(|&longer| longer > span), span);
            }
        }
        lists.any_case.extend(keep.iter().map(|entry| (phrase_key(entry), None)));
        lists.any_case.extend(replace.into_iter().map(|row| (phrase_key(&row.0), Some(row))));
        lists.exact.extend(keep_exact.iter().map(|entry| spaced(&exact_key(entry))));
        lists.rejected.extend(reject.iter().map(|row| (phrase_key(&row.0), phrase_key(&row.1))));
        lists
    }

    pub fn rejects(&self, source: &str, replacement: &str) -> bool {
        !self.rejected.is_empty()
            && self.rejected.contains(&(phrase_key(source), phrase_key(replacement)))
    }

    /// From the left, and the longest entry first.
    pub fn claims(&self, text: &str, tokens: &[Token<'_>]) -> Vec<Claim<'_>> {
        let (mut claims, mut first) = (Vec::new(), 0);
        while !self.spans.is_empty() && first < tokens.len() {
            let token = &tokens[first];
            let spans = match token.piece.is_word {
                true => self.spans.get(token.key()),
                false => self.spans.get(&word_key(token.text)),
            };
            let mut fitting =
                spans.into_iter().flatten().filter(|&&span| first + span < tokens.len());
            let claim = fitting.find_map(|&span| {
                let typed = &text[token.start..tokens[first + span - 1].end()];
                let is_exact =
                    !self.exact.is_empty() && self.exact.contains(&spaced(&exact_key(typed)));
                let entry = if is_exact { &None } else { self.any_case.get(&phrase_key(typed))? };
                Some(Claim { first, span, replacement: entry.as_ref() })
            });
            first += claim.as_ref().map_or(1, |claim| claim.span);
            claims.extend(claim);
        }
        claims
    }
}

/// The claim that covers a token.
pub(crate) fn claim_at<'a, 'b>(claims: &'a [Claim<'b>], position: usize) -> Option<&'a Claim<'b>> {
    let after = claims.partition_point(|claim| claim.first <= position);
    claims[..after].last().filter(|claim| position < claim.first + claim.span)
}

/// Takes the claimed words out of the engine's hands, and adds their replacements.
///
/// This comes after weighing, so that a list never makes a message look tidier than it is.
pub(crate) fn lay_over(
    lattice: &Lattice,
    claims: &[Claim<'_>],
    texts: &mut Texts,
    reader: &mut Reader,
) -> Lattice {
    Lattice::new(lattice.token_count(), |position, choices| {
        let column = lattice.column(position);
        let Some(claim) = claim_at(claims, position) else {
            let may_merge = claim_at(claims, position + 1).is_none();
            return choices.extend(column.iter().filter(|choice| may_merge || choice.span == 1));
        };
        choices.push(column[0]);
        if let Some((_, replacement)) = claim.replacement.filter(|_| claim.first == position) {
            let text = texts.number(&word_key(replacement));
            let keeping = Choice::keeping(text, reader.units(text, texts));
            choices.push(Choice {
                kinds: USER,
                cost: COST_OF_A_REPLACEMENT,
                span: claim.span,
                ..keeping
            });
        }
    })
}
