//! Stage 5: the probability that a change is right.
//!
//! A posterior is too sure of itself: it assumes that the right word is in the lattice, and knows
//! nothing of the writer. A logistic curve tempers it, and trees add what the message shows.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::forest::Forest;
use crate::kinds;
use crate::lattice::search::Change;
use crate::lattice::{Costs, Lattice, WORDS, weighted};
use crate::lm::Reader;
use crate::pack::table::Table;
use crate::pack::{Pack, Vocabulary, files};
use crate::rank::features::{self, Typed};
use crate::segment::settings::{self, Setting};
use crate::segment::{Shape, Token};
use crate::texts::{Text, Texts};

const LEAST_PROBABILITY: f64 = 1e-5;
/// The first columns, which are all that the curve sees.
pub const CURVE: [&str; 5] = ["one", "log_odds", "standard", "standard_log_odds", "cost"];
const OWN_NAMES: [&str; 39] = [
    "context_cost",
    "word_cost",
    "own_word_cost",
    "margin",
    "span",
    "rivals",
    "times_kept",
    "times_made",
    "times_made_otherwise",
    "message_words",
    "sure_changes",
    "sure_change_share",
    "sure_change_share_of_standard",
    "sure_accent_share",
    "sure_chat_share",
    "unknown_share",
    "foreign_share",
    "capitalized_share",
    "long_share",
    "accented_share",
    "elided_share",
    "comma_share",
    "words_before",
    "words_after",
    "sort_before",
    "sort_after",
    "shape_before",
    "shape_after",
    "unknown_beside",
    "changes_beside",
    "times_typed",
    "times_written",
    "ends_in_stop",
    "word_fit",
    "candidate_fit",
    "word_surprise",
    "candidate_surprise",
    "surprise_after_word",
    "surprise_after_candidate",
];
/// A change whose posterior is lower says little of the writer.
const SURE_POSTERIOR: f64 = 0.9;
/// Formal text has many, and few mistakes.
const LONG_WORD_BYTES: usize = 9;
const CHAT: kinds::Kinds = kinds::ABBREVIATION | kinds::REBUS | kinds::PHONETIC;

/// The length of a row.
pub const WIDTH: usize = CURVE.len()
    + OWN_NAMES.len()
    + settings::NAMES.len()
    + features::NAMES.len()
    + kinds::COLUMN_COUNT;
/// Few enough to stay in the processor's cache.
const REMEMBERED_CHANGES: usize = 3_500;

/// The names of all columns. Trained trees refer to them.
pub fn columns() -> Vec<String> {
    let names = CURVE.iter().chain(&OWN_NAMES).chain(&settings::NAMES).chain(&features::NAMES);
    names.map(|&name| name.to_owned()).chain(kinds::column_names()).collect()
}

/// A stretch of a message, and what the search made of it.
pub(crate) struct Hearing<'a> {
    pub tokens: &'a [Token<'a>],
    pub settings: &'a [Option<Setting>],
    pub lattice: &'a Lattice,
    /// By token, from the context scorer. Empty without one.
    pub fits: &'a [f32],
    pub changes: &'a [Change],
    pub weights: Costs,
}

/// The columns that a word and its replacement settle by themselves.
#[derive(Clone, Copy)]
struct Precedent {
    times_in_pairs: [f32; 3],
    features: [f32; features::NAMES.len()],
}

/// Those that one worker has met lately.
#[derive(Default)]
pub(crate) struct Precedents(FxHashMap<(Text, Text), Precedent>);

pub(crate) struct Judge {
    curve: Vec<f64>,
    trees: Option<Forest>,
    replacements: Table,
    vocabulary: Arc<Vocabulary>,
}

impl Judge {
    pub fn open(pack: &Pack, vocabulary: Arc<Vocabulary>) -> Result<Self> {
        let read = || pack.read_text(files::JUDGE, |json| Forest::from_json(json, &columns()));
        let trees = pack.has(files::JUDGE).then(read).transpose()?;
        let (curve, replacements) =
            (pack.manifest.calibration.clone(), pack.table(files::REPLACEMENTS)?);
        Ok(Self { curve, trees, replacements, vocabulary })
    }

    /// For each of the rows, which lie end to end.
    pub fn confidences(&self, rows: &[f32]) -> Vec<f64> {
        let mut of_trees = self.trees.iter().flat_map(|trees| trees.scores(rows));
        let each = rows.chunks(WIDTH).map(|row| {
            let on_curve: f64 =
                self.curve.iter().zip(row).map(|(w, &value)| w * f64::from(value)).sum();
            0.5 + 0.5 * ((on_curve + of_trees.next().map_or(0.0, f64::from)) / 2.0).tanh()
        });
        each.collect()
    }

    /// Appends a row for each change.
    pub fn add_rows(
        &self,
        hearing: &Hearing<'_>,
        (texts, reader, precedents): (&mut Texts, &mut Reader, &mut Precedents),
        rows: &mut Vec<f32>,
    ) {
        let &Hearing { tokens, settings, lattice, fits, changes, weights } = hearing;
        if changes.is_empty() {
            return;
        }
        let mut path = Vec::from_iter((0..tokens.len()).map(|at| lattice.column(at)[0].units));
        let mut changed = vec![false; tokens.len()];
        for Change { position, choice, .. } in changes {
            path[*position..][..choice.span].fill(choice.units.first(0));
            path[*position] = choice.units;
            changed[*position..][..choice.span].fill(true);
        }
        let is_unknown = |at: usize| {
            tokens
                .get(at)
                .is_some_and(|token| token.editable && !token.piece.standard && !changed[at])
        };
        let words = Vec::from_iter((0..tokens.len()).filter(|&at| tokens[at].piece.is_word));
        let share = |count: usize| count as f64 / (words.len() + 1) as f64;
        let share_of =
            |test: &dyn Fn(usize) -> bool| share(words.iter().filter(|&&at| test(at)).count());
        let of_words = [
            share_of(&is_unknown),
            share_of(&|at| tokens[at].piece.foreign),
            share_of(&|at| at > words[0] && tokens[at].piece.shape != Shape::Lower),
            share_of(&|at| tokens[at].key().len() >= LONG_WORD_BYTES),
            share_of(&|at| !tokens[at].key().is_ascii()),
            share_of(&|at| tokens[at].key().contains('\'')),
            share_of(&|at| tokens[at + 1].key() == ","),
        ];
        let signs = |change: &Change| {
            let (kinds, is_standard) =
                (change.choice.kinds, tokens[change.position].piece.standard);
            [!is_standard, is_standard, kinds & kinds::DIACRITIC != 0, kinds & CHAT != 0]
                .map(|shown| usize::from(shown && change.posterior > SURE_POSTERIOR))
        };
        let all_signs =
            changes.iter().map(signs).fold([0; 4], |a, b| std::array::from_fn(|n| a[n] + b[n]));

        let mut row = Vec::with_capacity(CURVE.len() + OWN_NAMES.len());
        for change in changes {
            let &Change { position, choice, posterior, .. } = change;
            let (own, after) = (position..position + choice.span, position + choice.span);
            let key = match &tokens[own.clone()] {
                [token] => token.piece.text,
                several => texts.number(&Vec::from_iter(several.iter().map(Token::key)).join(" ")),
            };
            let written = texts.without_hyphen(choice.text);
            let precedent = self.precedent((key, written), texts, reader, precedents);
            reader.trim();
            let state = reader.state_after(&path[..position]);
            let kept = Vec::from_iter(own.map(|at| lattice.column(at)[0].units));
            let [of_kept, of_change] = [&kept[..], &[choice.units]]
                .map(|own| reader.costs_before(state, own, &path[after..]));
            let margin = choice.cost
                + weighted(of_change, weights)
                + weighted([0.0, 0.0, choice.context_cost], weights)
                - weighted(of_kept, weights);
            let posterior = posterior.clamp(LEAST_PROBABILITY, 1.0 - LEAST_PROBABILITY);
            let log_odds = (posterior / (1.0 - posterior)).ln();
            let standard = f64::from(tokens[position].piece.standard);
            let own_signs = signs(change);
            let signs: [usize; 4] = std::array::from_fn(|n| all_signs[n] - own_signs[n]);
            let words_before = words.partition_point(|&at| at < position);
            let beside = [position.checked_sub(1).unwrap_or(tokens.len() - 1), after];
            let times =
                |text| tokens.iter().filter(|token| token.piece.text == text).count() as f64;

            row.extend([1.0, log_odds, standard, standard * log_odds, choice.cost]);
            row.extend([choice.context_cost, of_change[WORDS] - of_kept[WORDS]]);
            row.extend([of_change[WORDS] - choice.units.prior(), margin]);
            row.extend([choice.span, lattice.column(position).len()].map(|count| count as f64));
            row.extend(precedent.times_in_pairs.map(f64::from));
            row.extend([words.len() as f64, (signs[0] + signs[1]) as f64]);
            row.extend(signs.map(share).into_iter().chain(of_words));
            row.extend(
                [words_before, words.len().saturating_sub(words_before + choice.span)]
                    .map(|n| n.min(5) as f64),
            );
            row.extend(Token::sorts_around(tokens, position, choice.span).map(f64::from));
            row.extend(beside.map(|at| f64::from(tokens[at].piece.shape as u8)));
            row.push(beside.into_iter().filter(|&at| is_unknown(at)).count() as f64);
            row.push(beside.into_iter().filter(|&at| changed[at]).count() as f64);
            row.extend([times(tokens[position].piece.text), times(written)]);
            row.push(f64::from(!tokens[tokens.len() - 2].piece.is_word));
            let fit = fits.get(position).map_or(0.0, |&own| f64::from(own));
            row.extend([fit, fit - choice.context_cost]);
            let [of_kept, of_change] = [kept[0], choice.units].map(|own| {
                let (next, (costs, state)) = (path[after], reader.advance(state, own));
                let of_next = reader.advance(state, next).0[WORDS] - next.prior();
                [costs[WORDS] - own.prior(), of_next]
            });
            row.extend([of_kept[0], of_change[0], of_kept[1], of_change[1]]);
            rows.extend(row.drain(..).map(|value| value as f32));
            rows.extend(settings[position].unwrap_or_default().columns().map(f32::from));
            rows.extend(precedent.features);
            rows.extend(kinds::columns(choice.kinds));
        }
    }

    fn precedent(
        &self,
        change: (Text, Text),
        texts: &Texts,
        reader: &mut Reader,
        Precedents(known): &mut Precedents,
    ) -> Precedent {
        if known.len() == REMEMBERED_CHANGES {
            known.clear();
        }
        *known.entry(change).or_insert_with(|| {
            let (key, text, mut row) =
                (&texts[change.0], &texts[change.1], Vec::with_capacity(WIDTH));
            Typed::new(&self.vocabulary, key, reader).describe(text, reader, &mut row);
            Precedent {
                times_in_pairs: self.times_in_pairs(key, text),
                features: std::array::from_fn(|n| row[n]),
            }
        })
    }

    /// How often the training pairs kept `key`, wrote `text` for it, and wrote something else.
    fn times_in_pairs(&self, key: &str, text: &str) -> [f32; 3] {
        let mut times = [0.0; 3];
        for (written, count) in self.replacements.completions(format!("{key}\t").as_bytes()) {
            times[[key, text].iter().position(|each| each.as_bytes() == written).unwrap_or(2)] +=
                count as f32;
        }
        times
    }
}
