"""The core's segmenter, for training and for the engines that are written in Python."""

from collections.abc import Iterable

from fstnorm import _core
from fstnorm._cache import Cache
from fstnorm._pack.language import Language
from fstnorm._segment.tokens import Piece, Shape, Token

_FLAG_BITS = 6
PackedPiece = tuple[str, str, int]


class Segmenter:
    def __init__(self, language: Language, evidence: _core.Table) -> None:
        self.language = language
        self.vocabulary = _core.Vocabulary(language, evidence)
        self.native = _core.Segmenter(self.vocabulary)

    def segment(self, message: str) -> list[Token]:
        """An empty token closes the message, so that the language model sees where it ends."""
        return unpacked(self.native.segment(message))


def unpacked(tokens: Iterable[tuple[int, PackedPiece]]) -> list[Token]:
    # Skips the Python-level constructor, which would take a third of the time.
    new, pieces = tuple.__new__, _PIECES
    return [new(Token, (start, pieces[piece])) for start, piece in tokens]


def _piece(packed: PackedPiece) -> Piece:
    text, key, bits = packed
    is_word, editable, *others = (bool(bits >> n & 1) for n in range(_FLAG_BITS))
    return Piece(text, key, is_word, editable, Shape(bits >> _FLAG_BITS), *others)


_PIECES: Cache[PackedPiece, Piece] = Cache(_piece)
