"""What all engines have in common."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from fstnorm._lattice.search import Choice, Weights
from fstnorm._segment.tokens import Token


class Line(NamedTuple):
    """A line's tokens, and for each the choices that start there. The first choice keeps it."""

    text: str
    tokens: list[Token]
    columns: list[tuple[Choice, ...]]


class Chooser(Protocol):
    weights: Weights
    # See `fstnorm._confidence`.
    calibration: Sequence[float]

    def choose(self, texts: list[str], tokenized: list[list[Token]]) -> list[Line]: ...
