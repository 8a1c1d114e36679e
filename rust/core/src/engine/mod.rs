//! The way of a message through the stages. No option takes it another way.

use std::sync::Arc;

use crate::context::{ContextScorer, Vectors};
use crate::edit::case::{CaseRestorer, Verdicts};
use crate::edit::{Edit, joined};
use crate::error::Result;
use crate::grammar::walk::Walker;
use crate::host::Host;
use crate::hyphens::{Hyphens, Joints};
use crate::judge::{Judge, Precedents};
use crate::kinds::MERGE;
use crate::lattice::search::{Change, Search};
use crate::lattice::{CONTEXT, Costs, Lattice, MODELS, WORDS};
use crate::lm::{Models, Reader};
use crate::pack::{Pack, Vocabulary};
use crate::propose::{Pairs, Proposer, Question};
use crate::rank::Ranker;
use crate::rank::cache::{Chooser, Weighed};
use crate::rank::stored::Shortlists;
use crate::segment::settings::{Setting, settings_of};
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
const SETTLED_NATS: f64 = 3.0;
// A worker starts afresh past any of these. Larger caches are a little faster.
const CACHED_TEXTS: usize = 50_000;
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
    precedents: Precedents,
}

/// A message, or a window of a long one, and what the stages have made of it so far.
#[derive(Default)]
struct Searched<'a> {
    /// The number of its message, and where it starts there.
    place: (usize, usize),
    text: &'a str,
    tokens: &'a [Token<'a>],
    settings: Vec<Option<Setting>>,
    claims: Vec<Claim<'a>>,
    lattice: Lattice,
    /// See [`ContextScorer::score`].
    fits: Vec<f32>,
    changes: Vec<Change>,
    /// For each change. None where the judge refuses it.
    confidences: Vec<Option<f64>>,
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
            context: ContextScorer::open(pack)?,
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
        let caches = Caches {
            texts: Texts::default(),
            reader: Reader::new(&self.models),
            walker: Walker::default(),
            pairs: Pairs::default(),
            weighed: Weighed::default(),
            vectors: Vectors::default(),
            rewrites: Rewrites::default(),
            search: Search::default(),
            verdicts: Verdicts::default(),
            joints: Joints::default(),
            precedents: Precedents::default(),
        };
        Worker { chunks: Chunks::default(), caches }
    }

    /// Empties all caches but the walker's, which bounds its own.
    fn renew(&self, worker: &mut Worker) {
        let walker = std::mem::take(&mut worker.caches.walker);
        *worker = self.worker();
        worker.caches.walker = walker;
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
                self.renew(worker);
                host.release_memory();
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
        let mut all =
            Vec::from_iter(batch.iter().zip(&tokenized).map(|(&(place, text), tokens)| Searched {
                place,
                text,
                tokens,
                settings: settings_of(tokens),
                ..Searched::default()
            }));
        let lattices = self.lattices(&all, caches, host)?;
        self.put_in_context(&mut all, lattices, caches);
        if self.revision != Revision::None {
            self.revise(&mut all, caches, host)?;
        }
        all.iter_mut().for_each(|searched| self.add_users_own(searched, caches));
        self.decide(Vec::from_iter(&mut all), caches);
        if let Some(model) = &self.hyphens {
            let joined =
                all.iter_mut().filter_map(|own| self.hyphenate(model, own, caches).then_some(own));
            self.decide(joined.collect(), caches);
        }
        all.iter().for_each(|searched| finish(searched, caches));
        Ok(())
    }

    /// Proposes and weighs.
    fn lattices(
        &self,
        all: &[Searched<'_>],
        Caches { texts, reader, walker, pairs, weighed, joints, .. }: &mut Caches,
        host: &dyn Host,
    ) -> Result<Vec<Lattice>> {
        let asked =
            Vec::from_iter(all.iter().map(|Searched { text, tokens, settings, .. }| {
                if matches!(self.revision, Revision::Replaces(_)) {
                    return Vec::new();
                }
                let mut own = self.chooser.proposer.questions(text, tokens, settings, pairs, texts);
                // The trees know less about such a pair than the model of hyphens does.
                if let Some(model) = &self.hyphens {
                    own.retain(|&Question { position, span, .. }| {
                        let pair = (tokens[position].piece.text, tokens[position + 1].piece.text);
                        span == 1
                            || !model.may_join(&self.vocabulary, pair, (joints, texts, reader))
                    });
                }
                own
            }));
        self.chooser.prepare(asked.iter().flatten(), (weighed, texts, reader, walker), host)?;
        let each = all.iter().zip(&asked);
        Ok(each
            .map(|(searched, own)| {
                self.chooser.lattice(searched.tokens, own, (weighed, texts, reader))
            })
            .collect())
    }

    /// Gives each message its lattice, without what the context scorer rules out.
    fn put_in_context(
        &self,
        all: &mut [Searched<'_>],
        mut lattices: Vec<Lattice>,
        caches: &mut Caches,
    ) {
        if let Some(context) = self.context.as_ref().filter(|_| self.weights[CONTEXT] > 0.0) {
            let fits =
                context.score(&mut lattices, self.weights, &mut caches.vectors, &mut caches.reader);
            all.iter_mut().zip(fits).for_each(|(searched, own)| searched.fits = own);
            lattices.iter_mut().for_each(|lattice| lattice.prune(SETTLED_NATS, self.weights));
        }
        all.iter_mut().zip(lattices).for_each(|(searched, own)| searched.lattice = own);
    }

    fn add_users_own<'a>(
        &'a self,
        Searched { text, tokens, claims, lattice, .. }: &mut Searched<'a>,
        Caches { texts, reader, walker, rewrites, .. }: &mut Caches,
    ) {
        *claims = self.lists.claims(text, tokens);
        if !claims.is_empty() {
            *lattice = lists::lay_over(lattice, claims, texts, reader);
        }
        if !self.rules.rules.is_empty() {
            let is_free = |at: usize| tokens[at].editable && lists::claim_at(claims, at).is_none();
            let editable = |at: usize| is_free(at).then_some(tokens[at].piece.text);
            *lattice = self.rules.add_to(lattice, editable, (rewrites, texts, reader, walker));
        }
    }
}

impl Worker {
    fn is_full(&self) -> bool {
        let Caches { texts, reader, pairs, weighed, verdicts, joints, .. } = &self.caches;
        let most = [
            texts.count(),
            reader.word_count(),
            self.chunks.count(),
            verdicts.len(),
            (pairs.count() + joints.count()) / 2,
        ];
        most.iter().any(|&count| count > CACHED_TEXTS) || weighed.count() > CACHED_WEIGHINGS
    }
}
