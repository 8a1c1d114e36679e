"""`--case restore`: a small forest scores each way to capitalize a word."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fstnorm._cache import BatchCache
from fstnorm._core import Forest, Table
from fstnorm._pack import Pack
from fstnorm._pack.evidence import COMMON, INFORMAL, NAME, Evidence
from fstnorm._segment.tokens import NUMBER, OTHER, QUESTION, STOP, Shape, Token, is_shouting

SHAPES = (Shape.LOWER, Shape.CAPITALIZED, Shape.UPPER)
# How the training pairs wrote a word in mid-sentence: 16 bits of count for each of `SHAPES`.
COUNT_BITS = 16
_NEIGHBOURS = {STOP: 1, QUESTION: 2, ",": 4, "": 5, OTHER: 6, NUMBER: 7}
_LINE_EDGE, _ELLIPSIS, _WORD = 0, 3, 8


class Occurrence(NamedTuple):
    """A word as it will be written, and what surrounds it."""

    key: str
    typed_shape: int
    changed: bool
    # In its sentence, up to 2.
    words_before: int
    before: int
    after: int
    line_shouts: bool
    line_has_capitals: bool

    @property
    def in_mid_sentence(self) -> bool:
        return self.words_before > 0


COLUMNS = (
    *Occurrence._fields[1:],
    *("common", "name", "informal", "typed_frequency", "standard_frequency", "foreign_frequency"),
    *("capitalized", "length", "seen", "shape", "as_typed", "seen_in_shape"),
)


def occurrences(tokens: list[Token], changes: dict[int, str]) -> Iterator[tuple[int, Occurrence]]:
    """Each word whose capitals may be mended, by position. `changes` has the keys to be written."""
    shouts = is_shouting(tokens)
    has_capitals = any(piece.shape != Shape.LOWER for _, piece in tokens)
    sorts = [
        _WORD if piece.is_word else _ELLIPSIS if ".." in piece.text else _NEIGHBOURS[piece.key]
        for _, piece in tokens
    ]
    sorts[-1] = _LINE_EDGE
    words_before = 0
    for position, (_, piece) in enumerate(tokens):
        key = changes.get(position, piece.key)
        # Neither `2e` nor the clipped word of `'s Avonds` takes a capital.
        if key[:1].isalpha() and (position in changes or (piece.is_word and piece.shape in SHAPES)):
            around = sorts[position - 1], sorts[position + 1]
            changed, opening = position in changes, min(words_before, 2)
            yield (
                position,
                Occurrence(key, piece.shape, changed, opening, *around, shouts, has_capitals),
            )
        words_before = 0 if piece.key in (STOP, QUESTION) else words_before + piece.is_word


class CaseDescriber:
    def __init__(self, pack: Pack) -> None:
        self._evidence = pack.evidence
        self._counts = Table(pack.file("capitals.fst"))

    def describe(self, found: list[Occurrence]) -> NDArray[np.float32]:
        """A row for each of `SHAPES`, for each occurrence."""
        rows = []
        for occurrence in found:
            word = occurrence.key.partition(" ")[0]
            flags, *frequencies, capitalized, _ = Evidence.of(self._evidence, word)
            packed = self._counts.get(word) or 0
            counts = [packed >> COUNT_BITS * shape & (1 << COUNT_BITS) - 1 for shape in SHAPES]
            shared = (
                *occurrence[1:],
                *(bool(flags & flag) for flag in (COMMON, NAME, INFORMAL)),
                *(*frequencies, capitalized, len(word), sum(counts)),
            )
            for shape, count in zip(SHAPES, counts, strict=True):
                share = (count + 0.1) / (sum(counts) + 0.3)
                rows.append((*shared, shape, shape == occurrence.typed_shape, share))
        return np.array(rows, np.float32).reshape(-1, len(COLUMNS))


class CaseRestorer:
    def __init__(self, pack: Pack) -> None:
        self._describer = CaseDescriber(pack)
        self._forest = Forest(pack.file("case.json"), COLUMNS)
        self._verdicts: BatchCache[Occurrence, tuple[Shape, float]] = BatchCache(self._judge)

    def shapes(
        self, tokens: list[Token], changes: dict[int, str]
    ) -> dict[int, tuple[Shape, float]]:
        """By position, the likeliest shape and its probability, where it is not as typed."""
        found = dict(occurrences(tokens, changes))
        verdicts = self._verdicts.fetch(found.values())
        return {
            position: verdicts[occurrence]
            for position, occurrence in found.items()
            if verdicts[occurrence][0] != occurrence.typed_shape
        }

    def _judge(self, found: list[Occurrence]) -> list[tuple[Shape, float]]:
        rows = self._describer.describe(found)
        scores = np.reshape(self._forest.scores(rows), (-1, len(SHAPES)))
        odds = np.exp(scores - scores.max(1, keepdims=True)).sum(1)
        return [
            (SHAPES[best], 1 / total)
            for best, total in zip(scores.argmax(1), odds.tolist(), strict=True)
        ]
