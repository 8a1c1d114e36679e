//! A user's own FAR. docs/grammars.md has its contract.

use crate::error::{Result, invalid};
use crate::grammar::walk::{Limits, Walker};
use crate::grammar::{Rule, SLIP_RULE, STACKED_RULE};
use crate::kinds;
use crate::lattice::{Choice, Lattice};
use crate::lm::Reader;
use crate::pack::language::word_key;
use crate::propose::Vetter;
use crate::texts::{ByText, Text, Texts};

/// A rewrite of weight 0 is this many nats cheaper than keeping the word or any other reading of it.
const HEAD_START: f64 = 10.0;
const LIMITS: Limits = Limits { rewrites: 6, grammar_cost: 100.0, paths: 200, ..Limits::NONE };

/// Such a rule rewrites any letters, and needs the lexicon and the trees to make sense of the
/// result. Any other goes straight into the lattice, whether or not the lexicon has its words.
pub(crate) fn is_lexical((name, _): &Rule) -> bool {
    [STACKED_RULE, SLIP_RULE].contains(&name.as_str())
}

/// Refuses a rule whose name is no kind's.
pub fn check_names(rules: &[Rule]) -> Result<()> {
    let is_direct = |name: &&str| kinds::named(name) & kinds::BY_RULE != 0 && *name != SLIP_RULE;
    match rules.iter().find(|rule| !is_lexical(rule) && !is_direct(&rule.0.as_str())) {
        None => Ok(()),
        Some((name, _)) => invalid(format!(
            "rule '{name}': expected a rule to be named after its kind of edit, one of {}",
            Vec::from_iter(kinds::NAMES.into_iter().filter(is_direct)).join(", ")
        )),
    }
}

/// The rewrites of the words that one worker has met.
#[derive(Default)]
pub(crate) struct Rewrites(ByText<Vec<Choice>>);

impl Rewrites {
    pub fn has(&self, key: Text, text: Text) -> bool {
        self.0.get(key).is_some_and(|own| own.iter().any(|choice| choice.text == text))
    }
}

pub(crate) struct DirectRules {
    pub rules: Vec<Rule>,
    pub vetter: Vetter,
    /// That of the word models' cost.
    pub weight: f64,
}

impl DirectRules {
    /// `editable` gives the key of each token that may be edited.
    pub fn add_to(
        &self,
        lattice: &Lattice,
        editable: impl Fn(usize) -> Option<Text>,
        (rewrites, texts, reader, walker): (&mut Rewrites, &mut Texts, &mut Reader, &mut Walker),
    ) -> Lattice {
        Lattice::new(lattice.token_count(), |position, choices| {
            let own = editable(position).map_or(&[][..], |key| {
                rewrites
                    .0
                    .slot(key)
                    .get_or_insert_with(|| self.rewritten(key, texts, reader, walker))
            });
            let start = choices.len();
            let is_other = |choice: &&Choice| own.iter().all(|each| each.text != choice.text);
            choices.extend(lattice.column(position).iter().filter(is_other));
            if !own.is_empty() {
                let alone =
                    |each: &Choice| each.cost + self.weight * reader.cost_alone(&texts[each.text]);
                let least = choices[start..].iter().map(alone).fold(f64::INFINITY, f64::min);
                choices.extend(own.iter().map(|each| Choice { cost: each.cost + least, ..*each }));
            }
        })
    }

    /// The language model may say how well a rewrite fits, but not that it is a rare word.
    fn rewritten(
        &self,
        key: Text,
        texts: &mut Texts,
        reader: &mut Reader,
        walker: &mut Walker,
    ) -> Vec<Choice> {
        let (key, mut found) = (texts[key].to_owned(), Vec::<Choice>::new());
        for (name, rule) in &self.rules {
            for rewrite in walker.walk(&key, rule, None, LIMITS) {
                let written = word_key(&rewrite.text);
                let is_unprintable = |c: char| c.is_control() || (c.is_whitespace() && c != ' ');
                if written == key
                    || written.contains(is_unprintable)
                    || !self.vetter.may_write(&key, &written)
                {
                    continue;
                }
                let rarity = self.weight * reader.cost_alone(&written);
                let text = texts.number(&written);
                let choice = Choice {
                    kinds: rewrite.marks & kinds::BY_RULE | kinds::named(name),
                    cost: f64::from(rewrite.grammar_cost) - HEAD_START - rarity,
                    ..Choice::keeping(text, reader.units(text, texts))
                };
                match found.iter_mut().find(|each| each.text == text) {
                    Some(known) if choice.cost <= known.cost => *known = choice,
                    Some(_) => {}
                    None => found.push(choice),
                }
            }
        }
        found
    }
}
