"""What the engines other than the default have in common: they revise the core's lattices."""

from typing import NamedTuple, Protocol

from fstnorm._lattice.search import Choice
from fstnorm._segment.tokens import Token

Columns = list[tuple[Choice, ...]]


class Draft(NamedTuple):
    """A message's tokens, and for each the choices that start there. The first choice keeps it."""

    text: str
    tokens: list[Token]
    columns: Columns
    # The positions about which the core is unsure.
    doubted: list[int]


class Reviser(Protocol):
    def revise(self, drafts: list[Draft]) -> list[Columns]: ...
