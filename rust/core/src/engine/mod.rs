//! The way of a message through the stages. No option takes it another way.

use std::sync::Arc;

use crate::context::{ContextScorer, Vectors};
use crate::edit::case::{CaseRestorer, Verdicts};
use crate::edit::{Edit, joined};
use crate::error::Result;
use crate::grammar::walk::Walker;
use crate::host::Host;
use crate::hyphens::{Hyphens, Joints};
use crate::judge::Judge;
use crate::kinds::MERGE;
use crate::lattice::search::{Change, Search};
use crate::lattice::{CONTEXT, Costs, Lattice, MODELS, WORDS};
use crate::lm::{Models, Reader};
use crate::pack::{Pack, Vocabulary};
use crate::propose::{Pairs, Proposer, Question};
use crate::rank::Ranker;
use crate::rank::cache::{Chooser, Weighed};
use crate::rank::stored::Shortlists;
use crate::segment::{Chunks, Segmenter, Token, windows};
use crate::texts::Texts;
use crate::user::lists::{self, Claim, Lists};
use crate::user::rules::{DirectRules, Rewrites, is_lexical};

mod finish;
mod hyphenate;
mod inspect;
mod options;
mod revise;

pub use inspect::{Gap, Judged, Shown};
pub use options::{Options, Policy, Revision};

/// So much text goes through each stage at once: the networks are faster on many words.
const BATCH_BYTES: usize = 1 << 15;
/// Once the context scorer has spoken, the n-gram models seldom make up for more than this. Most
/// words are then left with one choice, and need no search.
const SETTLED_NATS: f64 = 4.0;
// A worker starts afresh past any of these. Larger caches are a little faster.
const CACHED_TEXTS: usize = 52_000;
const CACHED_WEIGHINGS: usize = 90_000;

/// What all workers on one language share.
pub struct Engine {
    /// The pack's words.
    pub vocabulary: Arc<Vocabulary>,
    /// Its n-gram models.
    pub models: Models,
    /// How much each model's cost counts beside a choice's own.
    pub weights: Costs,
    segmenter: Segmenter,
    chooser: Chooser,
    context: Option<ContextScorer>,
    hyphens: Option<Hyphens>,
    lists: Lists,
    rules: DirectRules,
    judge: Judge,
    case: Option<CaseRestorer>,
    policy: Policy,
    revision: Revision,
}

/// One thread's caches and scratch space. No result depends on them.
pub struct Worker {
    chunks: Chunks,
    caches: Caches,
}

struct Caches {
    texts: Texts,
    reader: Reader,
    walker: Walker,
    pairs: Pairs,
    weighed: Weighed,
    vectors: Vectors,
    rewrites: Rewrites,
    search: Search,
    verdicts: Verdicts,
    joints: Joints,
}

/// A message, or a window of a long one, as the search leaves it.
struct Searched<'a> {
    /// The number of its message, and where it starts there.
    place: (usize, usize),
    text: &'a str,
    tokens: &'a [Token<'a>],
    claims: Vec<Claim<'a>>,
    lattice: Lattice,
    /// See [`ContextScorer::score`].
    fits: Vec<f32>,
    changes: Vec<Change>,
}

impl Engine {
    /// Reads what the options need of the pack.
    pub fn open(pack: &Pack, options: Options) -> Result<Self> {
        let Options { policy, restores_case, lists, rules, revision, without } = options;
        let vocabulary = pack.vocabulary()?;
        let (lexical, direct): (Vec<_>, _) = rules.into_iter().partition(is_lexical);
        // The shortlists were made with all of the pack's sources, and no others.
        let has_shortlists = lexical.is_empty() && without.is_empty();
        let shortlists = if has_shortlists { Shortlists::open(pack)? } else { None };
        let proposer = Proposer::open(pack, Arc::clone(&vocabulary), lexical, &without)?;
        let ranker = Ranker::open(pack, Arc::clone(&vocabulary))?;
        let mut weights = if let Revision::Replaces(own) = revision { own } else { ranker.weights };
        for (weight, model) in weights.iter_mut().zip(MODELS) {
            *weight *= f64::from(!without.iter().any(|name| name == model));
        }
        let segmenter = Segmenter::new(Arc::clone(&vocabulary))?;
        let joins = policy.barred_kinds & MERGE == 0 && !matches!(revision, Revision::Replaces(_));
        Ok(Self {
            hyphens: Hyphens::open(pack)?.filter(|_| joins),
            models: Models::open(pack, Arc::clone(&vocabulary))?,
            context: ContextScorer::open(pack, Arc::clone(&vocabulary))?,
            lists: Lists::new(lists, &segmenter),
            rules: DirectRules {
                rules: direct,
                vetter: proposer.vetter.clone(),
                weight: weights[WORDS],
            },
            judge: Judge::open(pack, Arc::clone(&vocabulary))?,
            case: restores_case.then(|| CaseRestorer::open(pack)).transpose()?,
            chooser: Chooser::new(proposer, ranker, shortlists),
            vocabulary,
            weights,
            segmenter,
            policy,
            revision,
        })
    }

    /// A worker that has met nothing yet.
    pub fn worker(&self) -> Worker {
        let (texts, walker, pairs, weighed, vectors, rewrites, search, verdicts, joints) =
            Default::default();
        let reader = Reader::new(&self.models);
        let caches = Caches {
            texts,
            reader,
            walker,
            pairs,
            weighed,
            vectors,
            rewrites,
            search,
            verdicts,
            joints,
        };
        Worker { chunks: Chunks::default(), caches }
    }

    /// Each message's edits, in order. They never overlap.
    pub fn edits(
        &self,
        messages: &[&str],
        worker: &mut Worker,
        host: &dyn Host,
    ) -> Result<Vec<Vec<Edit>>> {
        self.gathered(messages, worker, host, |_, edits| edits)
    }

    /// The same with each window's edits as one, which saves time and memory where only the
    /// resulting text is wanted.
    pub fn joined_edits(
        &self,
        messages: &[&str],
        worker: &mut Worker,
        host: &dyn Host,
    ) -> Result<Vec<Vec<Edit>>> {
        self.gathered(messages, worker, host, |text, edits| Vec::from_iter(joined(text, edits)))
    }

    fn gathered(
        &self,
        messages: &[&str],
        worker: &mut Worker,
        host: &dyn Host,
        reshape: fn(&str, Vec<Edit>) -> Vec<Edit>,
    ) -> Result<Vec<Vec<Edit>>> {
        let mut edits = Vec::from_iter(messages.iter().map(|_| Vec::new()));
        self.search(messages, worker, host, &mut |searched, caches| {
            let (message, offset) = searched.place;
            let found = reshape(searched.text, self.edits_of(searched, caches)).into_iter();
            edits[message].extend(found.map(|e| Edit {
                start: e.start + offset,
                end: e.end + offset,
                ..e
            }));
        })?;
        Ok(edits)
    }

    /// Calls `finish` on each window of each message, in order.
    fn search(
        &self,
        messages: &[&str],
        worker: &mut Worker,
        host: &dyn Host,
        finish: &mut dyn FnMut(&Searched<'_>, &mut Caches),
    ) -> Result<()> {
        let mut windows = (messages.iter().enumerate())
            .flat_map(|(number, text)| {
                windows(text).map(move |(start, own)| ((number, start), own))
            })
            .peekable();
        while windows.peek().is_some() {
            let mut bytes = 0;
            let batch = Vec::from_iter(std::iter::from_fn(|| {
                windows
                    .next_if(|_| bytes < BATCH_BYTES)
                    .inspect(|(_, text)| bytes += text.len() + 1)
            }));
            let result = host
                .check_interrupt()
                .and_then(|()| self.search_batch(&batch, worker, host, finish));
            if result.is_err() || worker.is_full() {
                *worker = self.worker();
            }
            result?;
        }
        Ok(())
    }

    fn search_batch(
        &self,
        batch: &[((usize, usize), &str)],
        Worker { chunks, caches }: &mut Worker,
        host: &dyn Host,
        finish: &mut dyn FnMut(&Searched<'_>, &mut Caches),
    ) -> Result<()> {
        let texts = Vec::from_iter(batch.iter().map(|&(_, text)| text));
        let tokenized = self.segmenter.tokens(&texts, chunks, &mut caches.texts);
        let mut lattices = self.lattices(&texts, &tokenized, caches, host)?;
        let mut fits = vec![Vec::new(); batch.len()];
        if let Some(context) = self.context.as_ref().filter(|_| self.weights[CONTEXT] > 0.0) {
            fits =
                context.score(&mut lattices, self.weights, &mut caches.vectors, &mut caches.texts);
            lattices.iter_mut().for_each(|lattice| lattice.prune(SETTLED_NATS, self.weights));
        }
        if self.revision != Revision::None {
            self.revise(&texts, &tokenized, &mut lattices, &fits, caches, host)?;
        }
        let each = batch.iter().zip(&tokenized).zip(lattices.into_iter().zip(fits));
        for ((&(place, text), tokens), (lattice, fits)) in each {
            let claims = self.lists.claims(text, tokens);
            let lattice = self.with_users_own(lattice, tokens, &claims, caches);
            let changes = caches.search.changes(&mut caches.reader, &lattice, self.weights);
            let mut searched = Searched { place, text, tokens, claims, lattice, fits, changes };
            if let Some(model) = &self.hyphens {
                self.hyphenate(model, &mut searched, caches);
            }
            finish(&searched, caches);
        }
        Ok(())
    }

    /// Proposes and weighs.
    fn lattices(
        &self,
        messages: &[&str],
        tokenized: &[Vec<Token<'_>>],
        Caches { texts, reader, walker, pairs, weighed, joints, .. }: &mut Caches,
        host: &dyn Host,
    ) -> Result<Vec<Lattice>> {
        let mut asked =
            Vec::from_iter(messages.iter().zip(tokenized).map(
                |(text, tokens)| match self.revision {
                    Revision::Replaces(_) => Vec::new(),
                    _ => self.chooser.proposer.questions(text, tokens, pairs, texts),
                },
            ));
        // The trees know less about such a pair than the model of hyphens does.
        if let Some(model) = &self.hyphens {
            for (own, tokens) in asked.iter_mut().zip(tokenized) {
                own.retain(|&Question { position, span, .. }| {
                    let pair = (tokens[position].piece.text, tokens[position + 1].piece.text);
                    span == 1 || !model.may_join(&self.vocabulary, pair, joints, texts)
                });
            }
        }
        let keys = asked.iter().flatten().map(|question| question.key);
        self.chooser.prepare(keys, (weighed, texts, reader, walker), host)?;
        let each = tokenized.iter().zip(&asked);
        Ok(each
            .map(|(tokens, own)| self.chooser.lattice(tokens, own, (weighed, texts, reader)))
            .collect())
    }

    fn with_users_own(
        &self,
        mut lattice: Lattice,
        tokens: &[Token<'_>],
        claims: &[Claim<'_>],
        Caches { texts, reader, walker, rewrites, .. }: &mut Caches,
    ) -> Lattice {
        if !claims.is_empty() {
            lattice = lists::lay_over(&lattice, claims, texts, reader);
        }
        if !self.rules.rules.is_empty() {
            let is_free = |at: usize| tokens[at].editable && lists::claim_at(claims, at).is_none();
            let editable = |at: usize| is_free(at).then_some(tokens[at].piece.text);
            lattice = self.rules.add_to(&lattice, editable, (rewrites, texts, reader, walker));
        }
        lattice
    }
}

impl Worker {
    fn is_full(&self) -> bool {
        let Caches { texts, reader, pairs, weighed, verdicts, .. } = &self.caches;
        let most = [
            texts.count(),
            reader.word_count(),
            self.chunks.count(),
            verdicts.len(),
            pairs.len() / 4,
        ];
        most.iter().any(|&count| count > CACHED_TEXTS) || weighed.count() > CACHED_WEIGHINGS
    }
}
