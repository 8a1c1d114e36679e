"""Trains the judge, on the changes that packs make to messages that they have not seen."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fstnorm._alignment import Aligned
from fstnorm._core import CURVE_COLUMNS, JUDGE_COLUMNS
from fstnorm._kinds import BIT
from fstnorm._pack import Pack
from fstnorm._pack.files import FILES
from fstnorm._pack.language import word_key
from fstnorm._training.assemble import Sample
from fstnorm._training.ranker.boosting import Floats, Trees, fit_log_odds, scores_of, stacked
from fstnorm._training.ranker.rows import Rows, examiner_of

# With few changes to go by, the curve stays near this one: the posterior, a little less sure.
_PRIOR = np.array([-0.3, 0.7, 0.0, 0.0, 0.0])
_PRIOR_STRENGTH = 3.0
_NEWTON_STEPS = 20
_CHANGES_FOR_EACH_TREE = 100
_MOST_TREES = 320
# More of these columns never makes a change less likely to be right, or with -1 more likely.
_DIRECTIONS = {"log_odds": 1, "margin": -1, "times_made": 1, "times_kept": -1, "foreign_share": -1}


class Outcomes(NamedTuple):
    rows: Rows
    right: NDArray[np.bool_]
    weights: Floats

    @classmethod
    def join(cls, parts: list["Outcomes"]) -> "Outcomes":
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))


def outcomes_of(pack: Pack, samples: list[Sample]) -> Outcomes:
    split, rows, right, weights = pack.language.split, [], [], []
    judged = examiner_of(pack).judged([sample.aligned.raw for sample in samples])
    for sample, changes in zip(samples, judged, strict=True):
        apart = _parted_at_hyphens(sample.aligned)
        for position, span, text, kinds, row in changes:
            golds = (sample.aligned.golds if span > 1 else apart)[position : position + span]
            if None in golds or (kinds & BIT["dialect"] and not sample.mends_dialect):
                continue
            # A hyphen by itself is not judged.
            if kinds == BIT["merge"] and span == 1:
                continue
            rows.append(row)
            gold = word_key(" ".join(filter(None, golds)))
            # Where only a hyphen is put in, the words are the same in any case.
            right.append(gold == text if span > 1 and "-" in text else split(gold) == split(text))
            weights.append(sample.weight)
    table = np.frombuffer(b"".join(rows), "<f4").reshape(-1, len(JUDGE_COLUMNS))
    return Outcomes(table, np.array(right, bool), np.array(weights, float))


def _parted_at_hyphens(aligned: Aligned) -> list[str | None]:
    """In `peut etre`, `être` is right although its hyphen is yet to come."""
    golds = list(aligned.golds)
    for at, gold in enumerate(aligned.golds):
        if gold and gold.count("-") == 1 and aligned.span(at) == 2:
            golds[at : at + 2] = gold.split("-")
    return golds


def fit_judge(outcomes: Outcomes, base: Pack | None, seed: int) -> tuple[list[float], Trees]:
    """The curve, and the trees that correct it. Those of a `base` come first, and stay."""
    rows, right, weights = outcomes
    earlier: dict[str, Any] = {"columns": [], "trees": []}
    if base and base.has(FILES.JUDGE):
        curve, earlier = base.manifest["calibration"], base.read_json(FILES.JUDGE)
    else:
        curve = _fit_curve(rows[:, : len(CURVE_COLUMNS)].astype(float), right, weights)
    if not (rounds := min(_MOST_TREES, len(rows) // _CHANGES_FOR_EACH_TREE)):
        return curve, earlier
    start = rows[:, : len(curve)] @ curve + scores_of(earlier, JUDGE_COLUMNS, rows)
    directions = {name: _DIRECTIONS.get(name, 0) for name in JUDGE_COLUMNS}
    return curve, stacked(
        earlier, fit_log_odds(rows, right, weights, start, directions, rounds, seed)
    )


def _fit_curve(rows: Floats, right: NDArray[np.bool_], weights: Floats) -> list[float]:
    """Logistic regression, by Newton's method."""
    curve = _PRIOR.copy()
    for _ in range(_NEWTON_STEPS):
        expected = 0.5 + 0.5 * np.tanh(rows @ curve / 2)
        slope = (weights * (expected - right)) @ rows + _PRIOR_STRENGTH * (curve - _PRIOR)
        curvature = (rows.T * weights * expected * (1 - expected)) @ rows
        curve -= 0.5 * np.linalg.solve(curvature + _PRIOR_STRENGTH * np.eye(len(curve)), slope)
    return [round(weight, 4) for weight in curve.tolist()]
