"""Turns an arc's posterior into the probability that its edit is right.

The posterior is too sure of itself: it assumes that the right word is in the lattice, which is
least true for words that are not standard. A logistic curve fitted on held-out pairs corrects it.
"""

import math
from collections.abc import Sequence

_LEAST_PROBABILITY = 1e-5


def predictors(posterior: float, word_is_standard: bool, cost: float) -> tuple[float, ...]:
    posterior = min(max(posterior, _LEAST_PROBABILITY), 1 - _LEAST_PROBABILITY)
    log_odds = math.log(posterior / (1 - posterior))
    return 1.0, log_odds, word_is_standard, word_is_standard * log_odds, cost


def confidence(
    weights: Sequence[float], posterior: float, word_is_standard: bool, cost: float
) -> float:
    """Without weights, the posterior itself."""
    if not weights:
        return min(posterior, 1.0)
    terms = zip(weights, predictors(posterior, word_is_standard, cost), strict=True)
    return 0.5 + 0.5 * math.tanh(sum(weight * value for weight, value in terms) / 2)
