//! Stage 2: gather what each source proposes for a word into one list of candidates.

use std::borrow::Cow;
use std::sync::Arc;

use crate::error::Result;
use crate::evidence::{Evidence, REGIONAL};
use crate::kinds::{self, Kinds};
use crate::segment::settings::{Setting, settings_of};
use crate::segment::{Shape, Token};
use crate::table::Table;
use crate::walk::Walker;

mod grammar;
mod memory;
mod sound;
pub mod source;
mod spacing;
mod vetting;

pub use grammar::{FOR_OTHER_WORDS, Rule};
pub use sound::{Phonetizer, Sounds};
pub use source::Candidate;
use source::{COLUMNS, MEMORY, NOT_PROPOSED, Proposal, SOUND, STACKED, TABLE, UNITS_PER_NAT};
pub use vetting::Vetter;

/// The G2P model costs as much time as all the other sources together. It is asked only about a
/// word of this many bytes or more, and that no rule can mend for less than this many nats.
const SHORTEST_PHONETIZED: usize = 5;
const COST_THAT_NEEDS_SOUND: f32 = 7.0;

/// The sources of one pack.
pub struct Proposer {
    /// The words that may be written, with their costs.
    pub lexicon: Arc<Table>,
    /// What is known of each spelling.
    pub evidence: Arc<Table>,
    /// The pack's rules, and the user's.
    pub rules: Vec<Rule>,
    /// How often the training pairs made each replacement.
    pub replacements: Arc<Table>,
    /// The pairs of words that they joined.
    pub merges: Arc<Table>,
    /// None for a pack without pronunciations.
    pub sounds: Option<Sounds>,
    /// Has the last word.
    pub vetter: Vetter,
    /// Whether the training pairs also swap one right word for another.
    pub pairs_replace_dialect: bool,
    /// Those of [`COLUMNS`] to leave empty, for measuring what each source is worth.
    pub ignored: Vec<usize>,
}

/// What the weighing stage is asked.
pub struct Question<'a> {
    /// The number of the token.
    pub position: usize,
    /// A word's key, or two with a space between them if they might be one.
    pub key: Cow<'a, str>,
    /// The surroundings of the first word.
    pub setting: Setting,
}

impl Proposer {
    /// By position, each word that may be edited, and after it the pair that it may open.
    pub fn questions<'a>(&self, line: &str, tokens: &[Token<'a>]) -> Vec<Question<'a>> {
        let settings = settings_of(tokens);
        let mut questions = Vec::with_capacity(tokens.len());
        for (position, pair) in tokens.windows(2).enumerate() {
            let Some(setting) = settings[position] else { continue };
            let (first, second) = (&*pair[0].piece.key, pair[1].key());
            questions.push(Question { position, key: first.into(), setting });
            // Only a plain space may vanish, and a capital shows that a word starts.
            if settings[position + 1]
                .is_some_and(|next| matches!(next.shape, Shape::Lower | Shape::Shouted))
                && &line[pair[0].end()..pair[1].start] == " "
                && spacing::might_merge(&self.lexicon, &self.merges, first, second)
            {
                questions.push(Question {
                    position,
                    key: format!("{first} {second}").into(),
                    setting,
                });
            }
        }
        questions
    }

    /// Each key's candidates. The first is always the key itself.
    pub fn propose(&self, keys: &[&str], walker: &mut Walker) -> Result<Vec<Vec<Candidate>>> {
        let evidence: Vec<_> =
            keys.iter().map(|key| Evidence::of_word(&self.evidence, key)).collect();
        let mut proposals: Vec<Vec<Proposal>> = Vec::with_capacity(keys.len());
        for (key, known) in keys.iter().zip(&evidence) {
            let mut found = Vec::new();
            if !key.contains(' ') {
                grammar::propose(
                    walker,
                    &self.rules,
                    &self.lexicon,
                    key,
                    known.is_standard(),
                    &mut found,
                );
            }
            memory::propose(&self.replacements, key, &mut found);
            spacing::propose(&self.lexicon, key, &mut found);
            proposals.push(found);
        }
        if let Some(sounds) = &self.sounds {
            self.add_homophones(sounds, keys, &evidence, &mut proposals)?;
        }
        let each = keys.iter().zip(evidence).zip(proposals);
        Ok(each.map(|((key, known), found)| self.gather(key, known, found)).collect())
    }

    fn add_homophones(
        &self,
        sounds: &Sounds,
        keys: &[&str],
        evidence: &[Evidence],
        proposals: &mut [Vec<Proposal>],
    ) -> Result<()> {
        let add = |n: usize, pronunciations: &[String], found: &mut Vec<Proposal>| {
            sounds.propose(
                &self.lexicon,
                (keys[n], evidence[n].is_standard()),
                pronunciations,
                found,
            );
        };
        let mut unlisted = Vec::new();
        for (n, (key, found)) in keys.iter().zip(&mut *proposals).enumerate() {
            if !key.chars().all(|c| c.is_alphabetic() || c == '\'') {
                continue;
            }
            let listed = sounds.listed(key);
            let is_mended = |each: &Proposal| {
                matches!(each.column, TABLE | STACKED)
                    && each.cost < COST_THAT_NEEDS_SOUND
                    && each.text != *key
            };
            if listed.is_empty() && key.len() >= SHORTEST_PHONETIZED && !found.iter().any(is_mended)
            {
                unlisted.push(n);
            }
            add(n, &listed, found);
        }
        if !unlisted.is_empty() {
            let guesses = (sounds.phonetizer)(&Vec::from_iter(unlisted.iter().map(|&n| keys[n])))?;
            for (n, ipa) in unlisted.into_iter().zip(guesses).filter(|(_, ipa)| !ipa.is_empty()) {
                add(n, &[ipa], &mut proposals[n]);
            }
        }
        Ok(())
    }

    fn gather(&self, key: &str, evidence: Evidence, proposals: Vec<Proposal>) -> Vec<Candidate> {
        let unproposed =
            |text| (Candidate { text, kinds: 0, costs: [NOT_PROPOSED; _] }, [0; COLUMNS.len()]);
        let mut found = vec![unproposed(key.to_owned())];
        for Proposal { text, kinds, column, cost } in proposals {
            if self.ignored.contains(&column) || (text == key && column != MEMORY) {
                continue;
            }
            let number =
                found.iter().position(|(each, _)| each.text == text).unwrap_or_else(|| {
                    found.push(unproposed(text));
                    found.len() - 1
                });
            let (candidate, kinds_by_column) = &mut found[number];
            let cost = (cost.max(-NOT_PROPOSED) * UNITS_PER_NAT).round() / UNITS_PER_NAT;
            if cost < candidate.costs[column] {
                (candidate.costs[column], kinds_by_column[column]) = (cost, kinds);
            }
        }
        let vetted = found.into_iter().enumerate().filter_map(|(number, (mut each, by_column))| {
            if number > 0 {
                each.kinds = self.kinds(key, &each.text, evidence, by_column);
            }
            (number == 0 || self.vetter.may_write(key, &each.text)).then_some(each)
        });
        vetted.collect()
    }

    fn kinds(
        &self,
        key: &str,
        text: &str,
        evidence: Evidence,
        by_column: [Kinds; COLUMNS.len()],
    ) -> Kinds {
        if key.contains(' ') {
            return kinds::MERGE;
        }
        let mut kinds = by_column.into_iter().find(|&each| each != 0).unwrap_or(kinds::LEARNED);
        if kinds & kinds::DROPPED != 0 && text.bytes().filter(|&byte| byte != b' ').eq(key.bytes())
        {
            // The cheapest path may be a learned rewrite that happens to add a space.
            kinds = kinds & !kinds::DROPPED | kinds::SPLIT;
        }
        let is_homophone = evidence.is_standard() && by_column[SOUND] != 0;
        // Swapping one right word for another is more than spelling.
        let swaps_words =
            self.pairs_replace_dialect && evidence.is_standard() && kinds & kinds::LEARNED != 0;
        match by_column[TABLE] {
            // The table of abbreviations also lists common forms of other kinds: `sa`, `2m1`.
            kinds::ABBREVIATION if is_homophone => kinds::HOMOPHONE,
            kinds::ABBREVIATION if key.contains(char::is_numeric) => kinds | kinds::REBUS,
            1.. => kinds,
            0 if is_homophone => kinds & !kinds::LEARNED | kinds::HOMOPHONE,
            0 if evidence.flags & REGIONAL != 0 || swaps_words => kinds | kinds::DIALECT,
            0 => kinds,
        }
    }
}
