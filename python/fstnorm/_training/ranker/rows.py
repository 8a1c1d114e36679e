"""The rows by which the ranker's trees know words and candidates, as arrays to train on.

`rust/core/src/describe.rs` computes them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fstnorm._core import COLUMNS, Proposer

Rows = NDArray[np.float32]


class Described(NamedTuple):
    """A word's candidates, and a row for each that lacks only the setting's columns."""

    texts: tuple[str, ...]
    kinds: tuple[int, ...]
    rows: Rows


def describe(proposer: Proposer, keys: list[str]) -> list[Described]:
    return [
        Described(tuple(texts), tuple(kinds), np.frombuffer(rows, "<f4").reshape(len(texts), -1))
        for texts, kinds, rows in proposer.describe(keys)
    ]


def with_settings(described: list[Described], settings: list[bytes]) -> Rows:
    """The whole rows of each word in its setting, end to end."""
    sizes = [len(each.texts) for each in described]
    rows = np.empty((sum(sizes), len(COLUMNS)), np.float32)
    if described:
        width = described[0].rows.shape[1]
        np.concatenate([each.rows for each in described], out=rows[:, :width])
        rows[:, width:] = np.repeat([list(setting) for setting in settings], sizes, axis=0)
    return rows
