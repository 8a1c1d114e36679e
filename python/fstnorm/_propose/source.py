"""What all sources of candidates have in common."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol


class Word(NamedTuple):
    """A typed word's key, or two with a space between them if they might be one."""

    key: str
    standard: bool


# A candidate's text, its kinds as bits, the column that the cost goes into, and the cost.
Proposal = tuple[str, int, int, float]

# The columns. A candidate's kinds are those of the first of these that proposes it.
COLUMNS = ("table_cost", "stacked_cost", "sound_cost", "memory_cost", "open_cost", "merge_cost")
TABLE, STACKED, SOUND, MEMORY, OPEN, MERGE = range(len(COLUMNS))


class Source(Protocol):
    def propose(self, words: list[Word]) -> Iterable[Iterable[Proposal]]:
        """The proposals for each of `words`."""
