"""How well confidence tells right edits from wrong ones, on the dev files."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from fstnorm._evaluate.breakdown import BROKEN, MENDED, verdicts
from fstnorm._io.pairs import read_pairs
from matplotlib.figure import Figure

from bench.accuracy.dev_sets import DEV_SETS, DevSet
from bench.pages import Table

_BANDS = ((0.0, 0.6), (0.6, 0.85), (0.85, 0.95), (0.95, 1.0))


class Edits(NamedTuple):
    """A set's edits, surest first, and the number of words that needed one."""

    confidences: np.ndarray
    right: np.ndarray
    needed: int


def _edits(dev_set: DevSet, data: Path) -> Edits:
    normalizer = dev_set.normalizer(case="keep")
    found = [
        v
        for pair in read_pairs(data / dev_set.path)
        for v in verdicts(normalizer, pair, dev_set.language)
    ]
    made = sorted(
        (v for v in found if v.confidence is not None), key=lambda v: -(v.confidence or 0)
    )
    return Edits(
        np.array([verdict.confidence for verdict in made]),
        np.array([verdict.outcome == MENDED for verdict in made]),
        sum(verdict.outcome != BROKEN for verdict in found),
    )


def calibration_and_plot(data: Path, plot_path: Path) -> Table:
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    rows: Table = [["Set", *(f"{low} to {high}" for low, high in _BANDS)]]
    for dev_set in DEV_SETS:
        confidences, right, needed = _edits(dev_set, data)
        bands = [right[(low < confidences) & (confidences <= high)] for low, high in _BANDS]
        rows.append(
            [dev_set.name, *(f"{100 * b.mean():.0f}% of {len(b)}" if len(b) else "" for b in bands)]
        )
        recall = 100 * right.cumsum() / needed
        precision = 100 * right.cumsum() / np.arange(1, len(right) + 1)
        (curve,) = axes.plot(recall[20:], precision[20:], label=dev_set.name)
        at = max(0, int((confidences >= 0.9).sum()) - 1)
        axes.plot(recall[at], precision[at], "o", color=curve.get_color())
    axes.set(xlabel="Recall (%)", ylabel="Precision (%)", xlim=(0, 90))
    axes.legend(title="Dots: --min-confidence 0.9", loc="lower left")
    axes.grid(alpha=0.3)
    figure.savefig(plot_path, dpi=110, metadata={"Software": None})
    return rows
