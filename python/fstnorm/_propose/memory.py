"""Candidates from the training pairs: what each typed word was corrected to, and how often."""

import math
from collections.abc import Iterator

from fstnorm._core import Table
from fstnorm._kinds import BIT
from fstnorm._pack import Pack
from fstnorm._propose.source import MEMORY, Proposal, Word


class MemorySource:
    def __init__(self, pack: Pack) -> None:
        # Its keys are `typed TAB standard`. The two are equal where the word was kept.
        self._counts = Table(pack.file("replacements.fst"))

    def propose(self, words: list[Word]) -> Iterator[Iterator[Proposal]]:
        return map(self._replacements, words)

    def _replacements(self, word: Word) -> Iterator[Proposal]:
        counts = self._counts.completions(word.key + "\t")
        # One more than was seen, so that the cost falls as the evidence grows.
        total = 1 + sum(count for _, count in counts)
        for text, count in counts:
            yield text, BIT["learned"], MEMORY, math.log(total / count)
