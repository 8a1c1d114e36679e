"""A pack's boosted trees, over columns that are matched by name."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fstnorm import _core
from fstnorm._errors import FstnormError

Rows = NDArray[np.float32]


def read_forest(stored: dict[str, Any], columns: Sequence[str]) -> _core.Forest:
    """Trees name their columns, so a pack still opens after the engine has gained more."""
    if unknown := set(stored["columns"]) - set(columns):
        raise FstnormError(f"the pack's trees need {min(unknown)}; upgrade fstnorm to use it")
    places = [columns.index(name) for name in stored["columns"]]
    trees = [
        ([(places[column], limit, low, high) for column, limit, low, high in splits], leaves)
        for splits, leaves in stored["trees"]
    ]
    return _core.Forest(trees, len(columns))
