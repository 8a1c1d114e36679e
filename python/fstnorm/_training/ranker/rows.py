"""The rows by which the ranker's trees know words and candidates, as arrays to train on.

`rust/core/src/rank/describe.rs` computes them.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fstnorm._core import RANKER_COLUMNS, Examiner
from fstnorm._engines.engine import Engine
from fstnorm._options import Options
from fstnorm._pack import Pack

Rows = NDArray[np.float32]
_BATCH_WORDS = 2000


class Described(NamedTuple):
    """A word's candidates, and a row for each that lacks only the setting's columns."""

    texts: tuple[str, ...]
    kinds: tuple[int, ...]
    rows: Rows


def examiner_of(pack: Pack) -> Examiner:
    engine = Engine(pack, Options())
    return Examiner(engine.native, engine)


def describe(examiner: Examiner, keys: Iterable[str]) -> Iterator[tuple[str, Described]]:
    waiting = iter(dict.fromkeys(keys))
    while batch := list(islice(waiting, _BATCH_WORDS)):
        for key, (texts, kinds, rows) in zip(batch, examiner.describe(batch), strict=True):
            table = np.frombuffer(rows, "<f4").reshape(len(texts), -1)
            yield key, Described(tuple(texts), tuple(kinds), table)


def with_settings(described: list[Described], settings: list[bytes]) -> Rows:
    """The whole rows of each word in its setting, end to end."""
    sizes = [len(each.texts) for each in described]
    rows = np.empty((sum(sizes), len(RANKER_COLUMNS)), np.float32)
    if described:
        width = described[0].rows.shape[1]
        np.concatenate([each.rows for each in described], out=rows[:, :width])
        rows[:, width:] = np.repeat([list(setting) for setting in settings], sizes, axis=0)
    return rows
