"""Corrections to messages that may not be copied, each message known by its hash.

A line is the hash, and then for each correction: TAB start TAB end TAB the right text.
"""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from pathlib import Path

from fstnorm._io.lines import read_lines
from fstnorm._io.pairs import Correction, Pair

_HASH_DIGITS = 12


def hash_of(message: str) -> str:
    return sha256(message.encode()).hexdigest()[:_HASH_DIGITS]


def read_labels(path: Path) -> dict[str, list[str]]:
    rows = (line.split("\t") for line in read_lines(path) if not line.startswith("#"))
    return {known_by: cells for known_by, *cells in rows}


def labelled_pairs(labels: Path, messages: Iterable[str]) -> Iterator[Pair]:
    by_hash = read_labels(labels)
    for message in messages:
        if (cells := by_hash.pop(hash_of(message), None)) is not None:
            starts, ends = map(int, cells[::3]), map(int, cells[1::3])
            yield Pair(message, tuple(map(Correction, starts, ends, cells[2::3])))
