"""Fits the curve that turns posteriors into confidence, on messages that the pack has not seen."""

import numpy as np

from fstnorm._confidence import predictors
from fstnorm._engines.engine import Engine
from fstnorm._kinds import BIT
from fstnorm._options import Options
from fstnorm._pack import Pack
from fstnorm._pack.language import word_key
from fstnorm._training.assemble import Sample

# With few edits to go by, the curve stays near this one: the posterior, a little less sure.
_PRIOR = np.array([-0.3, 0.7, 0.0, 0.0, 0.0])
_PRIOR_STRENGTH = 3.0
_NEWTON_STEPS = 20

Outcome = tuple[tuple[float, ...], bool]


def edit_outcomes(pack: Pack, samples: list[Sample]) -> list[Outcome]:
    """For each edit that the pack makes, its predictors and whether it is right."""
    engine = Engine(pack, Options(level="standard"))
    split = pack.language.split
    outcomes = []
    lines = engine.prepare([sample.aligned.raw for sample in samples])
    for sample, line, changes in zip(samples, lines, engine.search(lines), strict=True):
        for position, choice, posterior in changes:
            if sample.mends_dialect or not choice.kinds & BIT["dialect"]:
                standard = line.tokens[position].piece.standard
                right = split(word_key(sample.aligned.golds[position] or "")) == split(choice.text)
                outcomes.append((predictors(posterior, standard, choice.cost), right))
    return outcomes


def fit_calibration(outcomes: list[Outcome]) -> list[float]:
    """Logistic regression, by Newton's method."""
    rows = np.array([row for row, _ in outcomes]).reshape(-1, len(_PRIOR))
    right = np.array([is_right for _, is_right in outcomes])
    weights = _PRIOR.copy()
    for _ in range(_NEWTON_STEPS):
        expected = 0.5 + 0.5 * np.tanh(rows @ weights / 2)
        slope = (expected - right) @ rows + _PRIOR_STRENGTH * (weights - _PRIOR)
        curvature = (rows.T * expected * (1 - expected)) @ rows + _PRIOR_STRENGTH * np.eye(
            len(_PRIOR)
        )
        weights -= 0.5 * np.linalg.solve(curvature, slope)
    return [round(weight, 4) for weight in weights.tolist()]
