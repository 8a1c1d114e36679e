"""Stage 1: cut a line into tokens with offsets, and decide which of them may be edited.

`rust/core/src/segment` does it, and asks the patterns here about any chunk that is not plain.
"""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from fstnorm import _core
from fstnorm._cache import Cache
from fstnorm._pack.language import Language
from fstnorm._segment.tokens import Piece, Shape, Token

_FLAG_BITS = 6


class Segmenter:
    def __init__(
        self, language: Language, evidence: _core.Table, cuts_plain_chunks: bool = True
    ) -> None:
        self.native = _core.Segmenter(
            language.native, evidence, _cutter(language), cuts_plain_chunks
        )
        self._pieces: Cache[tuple[str, str, int], Piece] = Cache(_piece)

    def segment(self, line: str) -> list[Token]:
        """An empty token closes the line, so that the language model sees where it ends."""
        # Skips the Python-level constructor, which would take a third of the time.
        new, pieces = tuple.__new__, self._pieces
        return [new(Token, (start, pieces[piece])) for start, piece in self.native.segment(line)]


def _piece(packed: tuple[str, str, int]) -> Piece:
    text, key, bits = packed
    is_word, editable, *others = (bool(bits >> n & 1) for n in range(_FLAG_BITS))
    return Piece(text, key, is_word, editable, Shape(bits >> _FLAG_BITS), *others)


def _cutter(language: Language) -> Callable[[list[str]], list[list[tuple[int, int]]]]:
    def cut(chunks: list[str]) -> list[list[tuple[int, int]]]:
        """The number of each stretch's group, and its length."""
        stretches = _compiled(language)
        return [[(m.lastindex - 1, len(m[0])) for m in stretches(chunk)] for chunk in chunks]

    return cut


@cache
def _compiled(language: Language) -> Callable[[str], Iterator[Any]]:
    """Only when it is first needed: compiling takes longer than all the rest of starting up."""
    from fstnorm._segment.patterns import piece_pattern

    return piece_pattern(language).finditer
