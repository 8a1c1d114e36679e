"""Tells a line's language from its words alone: naive Bayes, backing off to letter trigrams.

Identifiers trained on edited text take `slt cv` for anything at all. This one knows how people
type, from web frequencies and from the packs' own tables.
"""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from fstnorm._cache import Cache
from fstnorm._core import Table
from fstnorm._language import APOSTROPHES, word_key
from fstnorm._pack import BUILT_IN_FOLDER

TABLE_PATH = BUILT_IN_FOLDER / "identifier.fst"
# A value has a byte for each language: a cost in eighths of a nat, or ABSENT.
LANGUAGE_COUNT = 8
UNITS_PER_NAT = 8
ABSENT = 255
# Keys that no word can be: `#fr` gives a language's byte, and `~` starts a trigram.
LANGUAGE_PREFIX = "#"
TRIGRAM_PREFIX = "~"

_WORD = re.compile(rf"[^\W_]+(?:(?<!\w{{3}})[{APOSTROPHES}](?=\w))?")
_NOT_PROSE = re.compile(r"://|[@#_<{\\]|^www\.|^RT$|^[:;]")
_FLOOD = re.compile(r"(.)\1\1+")
_UNKNOWN_WORD_NATS = 3.0
_UNSEEN_TRIGRAM_NATS = 7.0
# Messages borrow words, so no one word may count for more than this against a language.
_MOST_NATS_FOR_A_WORD = 7.0
_NAME_WEIGHT = 0.5
_NO_PACK_NATS = 3.0
_MOST_CHARS = 2000


def words_of(text: str) -> Iterator[str]:
    return (_FLOOD.sub(r"\1", word) for word in _WORD.findall(word_key(text)) if not word.isdigit())


def trigrams_of(word: str) -> list[str]:
    padded = f"^^{word}$"
    return [padded[i : i + 3] for i in range(len(word) + 1)]


class Identifier:
    def __init__(self, supported: list[str]) -> None:
        self._table = Table(TABLE_PATH)
        named = sorted(self._table.completions(LANGUAGE_PREFIX), key=lambda entry: entry[1])
        self._languages = [name if name in supported else None for name, _ in named]
        self._prior = np.array([0.0 if name else _NO_PACK_NATS for name in self._languages])
        self._chunk_costs: Cache[str, NDArray[np.float64]] = Cache(self._costs_of_chunk, 50_000)

    def identify(self, line: str) -> str | None:
        """The line's language, or None if it has no words or no pack is for it."""
        costs = np.sum([self._chunk_costs[chunk] for chunk in line[:_MOST_CHARS].split()], axis=0)
        return self._languages[(costs + self._prior).argmin()] if costs.any() else None

    def _costs_of_chunk(self, chunk: str) -> NDArray[np.float64]:
        total = np.zeros(LANGUAGE_COUNT)
        if not _NOT_PROSE.search(chunk):
            for word in words_of(chunk):
                total += self._costs_of_word(word)
        return total * _NAME_WEIGHT if chunk.istitle() else total

    def _costs_of_word(self, word: str) -> NDArray[np.float64]:
        keys = [word, *(TRIGRAM_PREFIX + trigram for trigram in trigrams_of(word))]
        values = [self._table.get(key) for key in keys]
        packed = np.array([2**64 - 1 if value is None else value for value in values], "<u8")
        units = packed.view(np.uint8).reshape(-1, LANGUAGE_COUNT)
        listed = np.where(units[0] == ABSENT, np.inf, units[0] / UNITS_PER_NAT)
        spelled = np.minimum(units[1:] / UNITS_PER_NAT, _UNSEEN_TRIGRAM_NATS).sum(0)
        costs: NDArray[np.float64] = np.minimum(listed, spelled + _UNKNOWN_WORD_NATS)
        costs -= costs.min()
        return costs.clip(max=_MOST_NATS_FOR_A_WORD)
