"""Candidates that join two neighbouring words.

aujourd hui → aujourd'hui        voetbal club → voetbalclub
"""

from collections.abc import Iterator

from fstnorm._core import Table
from fstnorm._kinds import BIT
from fstnorm._pack import Pack
from fstnorm._propose.source import MERGE, Proposal, Word


class MergeSource:
    def __init__(self, pack: Pack) -> None:
        self._lexicon = pack.lexicon
        self._remembered = Table(pack.file("merges.fst"))

    def might_merge(self, first: str, second: str) -> bool:
        lexicon = self._lexicon
        return (
            first + second in lexicon
            or f"{first}'{second}" in lexicon
            or f"{first} {second}" in self._remembered
        )

    def propose(self, words: list[Word]) -> Iterator[Iterator[Proposal]]:
        return map(self._joined, words)

    def _joined(self, word: Word) -> Iterator[Proposal]:
        if " " in word.key:
            for joint in ("", "'"):
                if (text := word.key.replace(" ", joint)) in self._lexicon:
                    yield text, BIT["merge"], MERGE, 0.0
