"""What the segmenter finds in a line."""

from enum import IntEnum
from typing import NamedTuple

# What the language model sees in place of things that are not words of the language.
OTHER = "<other>"
NUMBER = "<number>"
STOP = "</s>"
QUESTION = "? </s>"


class Shape(IntEnum):
    LOWER = 0
    CAPITALIZED = 1
    UPPER = 2
    # In capitals like the rest of its line, so that its capitals say nothing about it.
    SHOUTED = 3
    MIXED = 4


class Piece(NamedTuple):
    """A stretch of a chunk, described without regard to the rest of the line."""

    text: str
    # The `word_key` of a word; else what the language model sees, which may be nothing.
    key: str
    is_word: bool = False
    editable: bool = False
    shape: Shape = Shape.LOWER
    hyphenated: bool = False
    standard: bool = False
    foreign: bool = False
    informal: bool = False


class Token(NamedTuple):
    """A piece, and where it starts in its line, in characters."""

    start: int
    piece: Piece

    @property
    def end(self) -> int:
        return self.start + len(self.piece.text)


def is_shouting(tokens: list[Token]) -> bool:
    shapes = [piece.shape for _, piece in tokens if piece.is_word and len(piece.key) > 1]
    return shapes.count(Shape.UPPER) >= max(2, 0.6 * len(shapes))
