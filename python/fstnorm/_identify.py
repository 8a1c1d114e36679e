"""Tells a line's language from its words alone: naive Bayes, backing off to letter trigrams.

Identifiers trained on edited text take `slt cv` for anything at all. This one knows how people
type, from web frequencies and from the packs' own tables.
"""

import re
import struct
from collections.abc import Iterable, Iterator

from fstnorm._cache import Cache
from fstnorm._core import Table
from fstnorm._pack import BUILT_IN_FOLDER
from fstnorm._pack.language import APOSTROPHES, word_key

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
_UNKNOWN_WORD_COST = 3 * UNITS_PER_NAT
_UNSEEN_TRIGRAM_COST = 7 * UNITS_PER_NAT
# Languages without a pack share a byte, which has the least of their costs. Unchecked, it would win
# any word that no one knows.
_SHARED_TRIGRAM_COST = 2
# Messages borrow words, so no one word may count for more than this against a language.
_MOST_COST_OF_A_WORD = 7 * UNITS_PER_NAT
# In a line's total, where an ordinary word counts twice.
_NO_PACK_COST = 5 * UNITS_PER_NAT
# So few words, typed in haste, fit one of the many other languages by chance.
_SHORT_LINE_CHUNKS = 4
_NO_PACK_COST_IF_SHORT = 16 * UNITS_PER_NAT
_COSTS = struct.Struct(f"<{LANGUAGE_COUNT}I")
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
        self._lacks_pack = _packed(not name for name in self._languages)
        self._chunk_costs: Cache[str, int] = Cache(self._costs_of_chunk, 50_000)
        self._trigram_costs: Cache[str, int] = Cache(self._costs_of_trigram)

    def identify(self, line: str) -> str | None:
        """The line's language, or None if it has no words or no pack is for it."""
        chunks = line[:_MOST_CHARS].split()
        if not (total := sum(map(self._chunk_costs.__getitem__, chunks))):
            return None
        prior = _NO_PACK_COST if len(chunks) > _SHORT_LINE_CHUNKS else _NO_PACK_COST_IF_SHORT
        costs = _unpacked(total + prior * self._lacks_pack)
        return self._languages[costs.index(min(costs))]

    def _costs_of_chunk(self, chunk: str) -> int:
        """A name says half as much as another word."""
        total = 0 if _NOT_PROSE.search(chunk) else sum(map(self._costs_of_word, words_of(chunk)))
        return total if chunk.istitle() else 2 * total

    def _costs_of_word(self, word: str) -> int:
        spelled = _unpacked(sum(map(self._trigram_costs.__getitem__, trigrams_of(word))))
        costs = [
            guess + _UNKNOWN_WORD_COST if cost == ABSENT else min(cost, guess + _UNKNOWN_WORD_COST)
            for cost, guess in zip(self._listed(word), spelled, strict=True)
        ]
        least = min(costs)
        return _packed([min(cost - least, _MOST_COST_OF_A_WORD) for cost in costs])

    def _costs_of_trigram(self, trigram: str) -> int:
        costs = (min(c, _UNSEEN_TRIGRAM_COST) for c in self._listed(TRIGRAM_PREFIX + trigram))
        return _packed(costs) + _SHARED_TRIGRAM_COST * self._lacks_pack

    def _listed(self, key: str) -> bytes:
        value = self._table.get(key)
        return (
            bytes([ABSENT] * LANGUAGE_COUNT)
            if value is None
            else value.to_bytes(LANGUAGE_COUNT, "little")
        )


def _packed(costs: Iterable[int]) -> int:
    """A cost for each language in one number, so that one addition adds them all."""
    return int.from_bytes(_COSTS.pack(*costs), "little")


def _unpacked(costs: int) -> tuple[int, ...]:
    return _COSTS.unpack(costs.to_bytes(_COSTS.size, "little"))
