"""Candidates that part a number from the word glued to it. Units stay glued, and never come here.

15jours → 15 jours
"""

import re
from collections.abc import Iterator

from fstnorm._kinds import BIT
from fstnorm._pack import Pack
from fstnorm._propose.source import STACKED, Proposal, Word

_GLUED_NUMBER = re.compile(r"([0-9]{1,4})([^\W\d_]{3,})")
_COST = 3.0


class NumberSource:
    def __init__(self, pack: Pack) -> None:
        self._lexicon = pack.lexicon

    def propose(self, words: list[Word]) -> Iterator[Iterator[Proposal]]:
        return map(self._parted, words)

    def _parted(self, word: Word) -> Iterator[Proposal]:
        if (glued := _GLUED_NUMBER.fullmatch(word.key)) and glued[2] in self._lexicon:
            yield f"{glued[1]} {glued[2]}", BIT["split"], STACKED, _COST
