//! A memory-mapped map from byte strings to numbers: the form of every word list in a pack.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;
use std::sync::Arc;

use fst::raw::{Builder, Fst, Node};
use memmap2::Mmap;

use crate::Result;

/// An immutable map, stored as a minimal acyclic automaton.
#[derive(Clone)]
pub struct Table(Arc<Fst<Mmap>>);

/// The part of a [`Table`] under some prefix.
#[derive(Clone, Copy)]
pub struct Branch<'a> {
    automaton: &'a Fst<Mmap>,
    node: Node<'a>,
    /// The prefix's part of each value.
    value: u64,
}

impl Branch<'_> {
    /// The value of the prefix, if it is a key.
    pub fn value(&self) -> Option<u64> {
        self.node.is_final().then(|| self.value.wrapping_add(self.node.final_output().value()))
    }

    /// The value of the prefix and then `parts`, if they make a key.
    pub fn get(self, parts: &[&str]) -> Option<u64> {
        parts.iter().try_fold(self, |branch, part| branch.after(part.as_bytes()))?.value()
    }

    /// The keys that go on with `bytes`, if there are any.
    #[inline]
    pub fn after(mut self, bytes: &[u8]) -> Option<Self> {
        for &byte in bytes {
            let step = self.node.transition(self.node.find_input(byte)?);
            self.node = self.automaton.node(step.addr);
            self.value = self.value.wrapping_add(step.out.value());
        }
        Some(self)
    }

    /// The bytes with which some key goes on.
    pub fn next_bytes(&self) -> impl Iterator<Item = u8> {
        self.node.transitions().map(|step| step.inp)
    }
}

impl Table {
    /// Maps the file and checks its checksum.
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(super::map(&File::open(path)?)?)
    }

    /// The same for a file that is mapped already.
    pub fn new(bytes: Mmap) -> Result<Self> {
        let automaton = Fst::new(bytes)?;
        automaton.verify()?;
        Ok(Self(automaton.into()))
    }

    /// Writes entries with distinct keys, given in any order.
    pub fn write(path: &Path, mut entries: Vec<(Vec<u8>, u64)>) -> Result<()> {
        entries.sort_unstable();
        let mut builder = Builder::new(BufWriter::new(File::create(path)?))?;
        for (key, value) in entries {
            builder.insert(key, value)?;
        }
        Ok(builder.finish()?)
    }

    /// The value of `key`, if it is there.
    pub fn get(&self, key: &[u8]) -> Option<u64> {
        self.0.get(key).map(|output| output.value())
    }

    /// Whether `key` is there.
    pub fn contains(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// The keys that start with `prefix`, if there are any.
    pub fn after(&self, prefix: &str) -> Option<Branch<'_>> {
        self.root().after(prefix.as_bytes())
    }

    /// All keys.
    pub fn root(&self) -> Branch<'_> {
        Branch { automaton: &self.0, node: self.0.root(), value: 0 }
    }

    /// What follows `prefix` in each key that starts with it, in order, with the key's value.
    pub fn completions(&self, prefix: &[u8]) -> Vec<(Vec<u8>, u64)> {
        let mut found = Vec::new();
        if let Some(Branch { node, value, .. }) = self.root().after(prefix) {
            self.collect(node, value, &mut Vec::new(), &mut found);
        }
        found
    }

    /// Adds each key that passes through `node`, as `path` and what follows it.
    pub(crate) fn collect(
        &self,
        node: Node<'_>,
        value: u64,
        path: &mut Vec<u8>,
        found: &mut Vec<(Vec<u8>, u64)>,
    ) {
        if node.is_final() {
            found.push((path.clone(), value.wrapping_add(node.final_output().value())));
        }
        for transition in node.transitions() {
            path.push(transition.inp);
            self.collect(
                self.0.node(transition.addr),
                value.wrapping_add(transition.out.value()),
                path,
                found,
            );
            path.pop();
        }
    }

    pub(crate) fn automaton(&self) -> &Fst<Mmap> {
        &self.0
    }
}
