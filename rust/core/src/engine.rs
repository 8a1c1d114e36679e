//! The way of a batch of lines through the five stages of the default engine.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::choose::{Chooser, Label, Memory};
use crate::edit::{Edit, Policy, Writer};
use crate::error::Result;
use crate::kinds::Kinds;
use crate::language::word_key;
use crate::search::{Lattice, Search};
use crate::segment::{Chunks, Segmenter, Token};

/// What all workers on one language share.
pub struct Engine {
    /// Stage 1.
    pub segmenter: Arc<Segmenter>,
    /// Stages 2 and 3.
    pub chooser: Chooser,
}

/// One thread's caches and scratch space.
pub struct Worker {
    chunks: Chunks,
    memory: Memory,
    lattice: Lattice<Label>,
    search: Search,
}

/// One way to change `span` tokens: its text, kinds, cost and span.
pub type Change = (String, Kinds, f64, usize);

impl Engine {
    /// A worker that has met nothing yet.
    pub fn worker(&self) -> Worker {
        let (chunks, lattice, search) = Default::default();
        Worker { chunks, memory: self.chooser.memory(), lattice, search }
    }

    /// Each line's edits. None for a line with a token whose key is among `reserved`.
    pub fn edits(
        &self,
        lines: &[&str],
        policy: &Policy,
        reserved: &FxHashSet<String>,
        Worker { chunks, memory, lattice, search }: &mut Worker,
    ) -> Result<Vec<Option<Vec<Edit>>>> {
        let tokenized = self.tokenized(lines, chunks)?;
        let asked = self.chooser.ask(&tokenized, memory)?;
        let is_reserved = |token: &Token<'_>| match token.piece.is_word {
            true => reserved.contains(token.key()),
            false => reserved.contains(&word_key(token.text)),
        };
        let edited = tokenized.iter().zip(&asked).map(|((line, tokens), asked)| {
            if !reserved.is_empty() && tokens.iter().any(is_reserved) {
                return None;
            }
            self.chooser.fill(lattice, tokens, asked, memory);
            let changes = search.changes(&mut memory.reader, lattice, self.chooser.weigher.weights);
            let writer = Writer::new(line, tokens, &self.segmenter.language);
            let edits = changes.into_iter().filter_map(|taken| {
                let arc = &lattice.column(taken.position)[taken.choice];
                let (contender, own) =
                    (memory.contender(arc.label?), &tokens[taken.position..][..arc.span]);
                let confidence =
                    policy.confidence(taken.posterior, own[0].piece.standard, arc.cost);
                if !policy.permits(own, contender.kinds) || confidence < policy.min_confidence {
                    return None;
                }
                let (start, end, replacement) =
                    writer.write(taken.position, arc.span, &contender.text);
                let edit = Edit { start, end, replacement, kinds: contender.kinds, confidence };
                (edit.replacement != line[start..end]).then_some(edit)
            });
            Some(edits.collect())
        });
        Ok(edited.collect())
    }

    /// The changes that start at each token of each line.
    pub fn changes(
        &self,
        lines: &[&str],
        Worker { chunks, memory, lattice, .. }: &mut Worker,
    ) -> Result<Vec<Vec<Vec<Change>>>> {
        let tokenized = self.tokenized(lines, chunks)?;
        let asked = self.chooser.ask(&tokenized, memory)?;
        let found = tokenized.iter().zip(&asked).map(|((_, tokens), asked)| {
            self.chooser.fill(lattice, tokens, asked, memory);
            let columns = (0..tokens.len()).map(|position| {
                let changes = lattice.column(position).iter().filter_map(|arc| {
                    let contender = memory.contender(arc.label?);
                    Some((contender.text.to_string(), contender.kinds, arc.cost, arc.span))
                });
                changes.collect()
            });
            columns.collect()
        });
        Ok(found.collect())
    }

    fn tokenized<'a>(
        &'a self,
        lines: &[&'a str],
        chunks: &'a mut Chunks,
    ) -> Result<Vec<(&'a str, Vec<Token<'a>>)>> {
        self.segmenter.meet(lines, chunks)?;
        Ok(lines.iter().map(|&line| (line, self.segmenter.tokens(line, chunks))).collect())
    }
}
