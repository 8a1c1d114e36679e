//! Stage 2: gather what each source proposes for a word into one list of candidates.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::grammar::byte_set::{self, ByteSet};
use crate::grammar::walk::Walker;
use crate::grammar::{Rule, SLIP_RULE, far};
use crate::host::Host;
use crate::kinds::{self, Kinds};
use crate::pack::evidence::{Evidence, REGIONAL};
use crate::pack::{Pack, Vocabulary, files};
use crate::segment::settings::Setting;
use crate::segment::{Shape, Token};
use crate::texts::{ByText, Text, Texts};

mod compounds;
mod grammar;
mod memory;
mod sound;
pub mod source;
mod spacing;
mod vetting;

pub use grammar::limits_of;
pub use sound::Sounds;
pub use source::Candidate;
use source::{Asked, COLUMNS, MEMORY, NOT_PROPOSED, Proposal, SOUND, Source, TABLE, UNITS_PER_NAT};
pub use vetting::Vetter;

/// The sources of one pack.
pub(crate) struct Proposer {
    vocabulary: Arc<Vocabulary>,
    sources: Vec<Box<dyn Source>>,
    /// Apart, since it may have to wait for the host's G2P model.
    sounds: Option<Sounds>,
    /// Has the last word.
    pub vetter: Vetter,
    /// Whether the training pairs also swap one right word for another.
    pairs_replace_dialect: bool,
    /// Which of [`COLUMNS`] to leave empty.
    ignored: [bool; COLUMNS.len()],
}

/// What the weighing stage is asked.
pub(crate) struct Question {
    /// The number of the token.
    pub position: usize,
    /// A word's key, or two with a space between them if they might be one.
    pub key: Text,
    pub span: usize,
    /// The surroundings of the first word.
    pub setting: Setting,
}

impl Question {
    /// The same for questions that have the same answer.
    pub fn number(&self) -> (Text, u16) {
        (self.key, self.setting.number())
    }
}

/// What one worker has found out about the pairs of words that it met.
#[derive(Default)]
pub(crate) struct Pairs {
    /// See [`Source::may_follow`]. It rules out most pairs.
    may_follow: ByText<ByteSet>,
    /// For the others, their key if they might merge.
    keys: FxHashMap<(Text, Text), Option<Text>>,
}

impl Pairs {
    pub fn count(&self) -> usize {
        self.keys.len()
    }
}

impl Proposer {
    /// `without` names columns to leave empty.
    pub fn open(
        pack: &Pack,
        vocabulary: Arc<Vocabulary>,
        own_rules: Vec<Rule>,
        without: &[String],
    ) -> Result<Self> {
        let mut rules = Vec::new();
        for name in &pack.manifest.grammars {
            rules.extend(pack.read(name, |bytes| far::read(&bytes))?);
        }
        let slips = rules.iter().find(|rule| rule.0 == SLIP_RULE && vocabulary.language.compounds);
        let compounds = slips.map(|rule| Box::new(compounds::Compounds(Arc::clone(&rule.1))) as _);
        let mut sources = Vec::from_iter(
            rules.into_iter().chain(own_rules).map(|rule| Box::new(rule) as Box<dyn Source>),
        );
        let (replacements, merges) = (pack.table(files::REPLACEMENTS)?, pack.table(files::MERGES)?);
        sources.push(Box::new(memory::Memory { replacements, merges }));
        sources.push(Box::new(spacing::Spacing));
        sources.extend(compounds);
        let blocked =
            pack.read_text(files::BLOCKED, |text| Ok(text.lines().map(String::from).collect()))?;
        Ok(Self {
            sources,
            sounds: Sounds::open(pack, &vocabulary.language)?,
            vetter: Vetter { vocabulary: Arc::clone(&vocabulary), blocked },
            pairs_replace_dialect: pack.manifest.pairs_replace_dialect,
            ignored: COLUMNS.map(|column| without.iter().any(|name| name == column)),
            vocabulary,
        })
    }

    /// By position, each word that may be edited, and after it the pair that it may open.
    pub fn questions(
        &self,
        message: &str,
        tokens: &[Token<'_>],
        settings: &[Option<Setting>],
        pairs: &mut Pairs,
        texts: &mut Texts,
    ) -> Vec<Question> {
        let mut questions = Vec::with_capacity(tokens.len());
        for (position, [first, second]) in tokens.array_windows().enumerate() {
            let Some(setting) = settings[position] else { continue };
            questions.push(Question { position, key: first.piece.text, span: 1, setting });
            // Only a plain space may vanish, and a capital shows that a word starts.
            if settings[position + 1]
                .is_some_and(|next| matches!(next.shape, Shape::Lower | Shape::Shouted))
                && &message[first.end()..second.start] == " "
            {
                let key = self.merged_key(first, second, pairs, texts);
                questions.extend(key.map(|key| Question { position, key, span: 2, setting }));
            }
        }
        questions
    }

    fn merged_key(
        &self,
        first: &Token<'_>,
        second: &Token<'_>,
        Pairs { may_follow, keys }: &mut Pairs,
        texts: &mut Texts,
    ) -> Option<Text> {
        let (sources, vocabulary) = (|| self.sources.iter(), &*self.vocabulary);
        let starts = may_follow.slot(first.piece.text).get_or_insert_with(|| {
            sources().fold(0, |set, each| set | each.may_follow(first.key(), vocabulary))
        });
        (*starts & byte_set::of(second.key().bytes().next()?) != 0).then_some(())?;
        *keys.entry((first.piece.text, second.piece.text)).or_insert_with(|| {
            let (first, second) = (first.key(), second.key());
            let might = sources().any(|each| each.might_merge(first, second, vocabulary));
            might.then(|| texts.number(&[first, second].join(" ")))
        })
    }

    /// Each key's candidates. The first is always the key itself.
    pub fn propose(
        &self,
        keys: &[&str],
        walker: &mut Walker,
        host: &dyn Host,
    ) -> Result<Vec<Vec<Candidate>>> {
        let vocabulary = &*self.vocabulary;
        let mut each = Vec::from_iter(keys.iter().map(|&key| {
            let evidence = Evidence::of_word(&vocabulary.evidence, key);
            let (asked, mut found) =
                (Asked { key, is_standard: evidence.is_standard(), vocabulary }, Vec::new());
            self.sources.iter().for_each(|source| source.propose(&asked, walker, &mut found));
            self.sounds.iter().for_each(|source| source.propose(&asked, walker, &mut found));
            (asked, evidence, found)
        }));
        if let Some(sounds) = &self.sounds {
            let unlisted = Vec::from_iter(
                each.iter_mut().filter(|own| sounds.wants_guess(own.0.key, own.1, &own.2)),
            );
            let words = Vec::from_iter(unlisted.iter().map(|own| own.0.key));
            let guesses = if words.is_empty() { Vec::new() } else { host.pronounce(&words)? };
            for ((asked, _, found), ipa) in
                unlisted.into_iter().zip(guesses).filter(|own| !own.1.is_empty())
            {
                sounds.propose_for(asked, &[ipa], found);
            }
        }
        Ok(each
            .into_iter()
            .map(|(asked, known, found)| self.gather(asked.key, known, found))
            .collect())
    }

    fn gather(&self, key: &str, evidence: Evidence, proposals: Vec<Proposal>) -> Vec<Candidate> {
        let unproposed =
            |text| (Candidate { text, kinds: 0, costs: [NOT_PROPOSED; _] }, [0; COLUMNS.len()]);
        let mut found = vec![unproposed(key.to_owned())];
        for Proposal { text, kinds, column, cost } in proposals {
            if self.ignored[column] || (text == key && column != MEMORY) {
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
