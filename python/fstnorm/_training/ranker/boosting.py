"""Boosted trees that pick one row out of each group, on top of scores that are already there."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import lightgbm
import numpy as np
from numpy.typing import NDArray

from fstnorm._training.ranker.rows import Rows

Floats = NDArray[np.float64]
Trees = dict[str, Any]
_ROUNDS_BEFORE_WEIGHTS_MOVE = 15
# How strongly a leaf with few examples is pulled toward zero.
DAMPING = 2.0


@dataclass
class Groups:
    rows: Rows
    # For each row, costs that are added with learned weights: the language models'.
    costs: Floats
    # For each group: its number of rows, which of them is right, and how much it counts.
    sizes: NDArray[np.int64]
    right: NDArray[np.int64]
    weights: Floats

    @classmethod
    def join(cls, parts: Sequence["Groups"]) -> "Groups":
        names = cls.__dataclass_fields__
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))


class Schedule(NamedTuple):
    rounds: int
    learning_rate: float
    leaves: int
    seed: int
    damping: float = DAMPING
    # Random thresholds and fewer columns. With few pairs, the best splits fit the noise.
    randomized: bool = True


def fit_forest(
    groups: Groups,
    columns: Sequence[str],
    schedule: Schedule,
    cost_weights: Sequence[float] = (),
    start: Floats | None = None,
) -> tuple[dict[str, Any], list[float]]:
    """Minimize the softmax loss of each group. Returns the trees as a pack stores them, and the
    weights of the costs. With `start`, the scores of earlier trees, those weights stay fixed."""
    starts = groups.sizes.cumsum() - groups.sizes
    is_right = np.zeros(len(groups.rows))
    is_right[starts + groups.right] = 1
    row_weights = np.repeat(groups.weights, groups.sizes)
    weights = np.array(cost_weights, np.float64)
    rounds_done = 0

    def gradients(scores: Floats, _: lightgbm.Dataset) -> tuple[Floats, Floats]:
        nonlocal rounds_done, weights
        scores = scores - groups.costs @ weights + (0 if start is None else start)
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), groups.sizes))
        shares = odds / np.repeat(np.add.reduceat(odds, starts), groups.sizes)
        slope = row_weights * (shares - is_right)
        rounds_done += 1
        if (
            len(weights)
            and start is None
            and rounds_done > _ROUNDS_BEFORE_WEIGHTS_MOVE
            and rounds_done % 5 == 0
        ):
            weights = _newton_step(weights, groups, starts, shares, slope, row_weights)
        return slope, row_weights * np.maximum(shares * (1 - shares), 1e-6)

    settings = {
        "objective": gradients,
        "learning_rate": schedule.learning_rate,
        "num_leaves": schedule.leaves,
        "max_depth": 7,
        "min_data_in_leaf": 10,
        "min_sum_hessian_in_leaf": schedule.damping / 20,
        "lambda_l2": schedule.damping,
        "max_delta_step": 3.0,
        "feature_fraction": 0.4 if schedule.randomized else 0.8,
        "extra_trees": schedule.randomized,
        "seed": schedule.seed,
    }
    trees = _boosted(settings, columns, schedule.rounds, data=groups.rows)
    return trees, [round(weight, 4) for weight in weights.tolist()]


def fit_log_odds(
    rows: Rows,
    right: NDArray[np.bool_],
    weights: Floats,
    start: Floats,
    directions: dict[str, int],
    rounds: int,
    seed: int,
) -> Trees:
    """Trees that add to `start`. `directions` says which way each column may move the odds."""
    settings = {
        "objective": "binary",
        "learning_rate": 0.06,
        "num_leaves": 16,
        "min_data_in_leaf": 30,
        "lambda_l2": 10.0,
        "feature_fraction": 0.4,
        "monotone_constraints": list(directions.values()),
        "seed": seed,
    }
    examples = {"data": rows, "label": right, "weight": weights, "init_score": start}
    return _boosted(settings, list(directions), rounds, **examples)


def stacked(earlier: Trees, later: Trees) -> Trees:
    """The later trees' columns are numbered after the earlier trees' own list."""
    shift = len(earlier["columns"])
    moved = [
        ([(c + shift, *rest) for c, *rest in splits], leaves) for splits, leaves in later["trees"]
    ]
    return {
        "columns": [*earlier["columns"], *later["columns"]],
        "trees": [*earlier["trees"], *moved],
    }


def _boosted(
    settings: dict[str, Any], columns: Sequence[str], rounds: int, **examples: Any
) -> Trees:
    settings = settings | {
        # The core allows 255 thresholds for a column, which leaves room to adapt a pack.
        "max_bin": 63,
        "use_missing": False,
        "feature_pre_filter": False,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "verbosity": -1,
    }
    booster = lightgbm.train(settings, lightgbm.Dataset(params=settings, **examples), rounds)
    trees = [_stored(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
    return {"columns": list(columns), "trees": trees}


def _newton_step(
    weights: Floats,
    groups: Groups,
    starts: NDArray[np.int64],
    shares: Floats,
    slope: Floats,
    row_weights: Floats,
) -> Floats:
    expected = np.add.reduceat(shares[:, None] * groups.costs, starts)
    spread = groups.costs - np.repeat(expected, groups.sizes, axis=0)
    curvature = spread.T @ (spread * (row_weights * shares)[:, None]) + np.eye(len(weights))
    step = np.linalg.solve(curvature, slope @ spread)
    moved: Floats = np.clip(weights + np.clip(step, -0.1, 0.1), 0.0, 1.5)
    return moved


def _stored(root: dict[str, Any]) -> tuple[list[Any], list[float]]:
    """A tree as `rust/core/src/forest.rs` takes it."""
    splits: list[Any] = []
    leaves: list[float] = []

    def add(node: dict[str, Any]) -> int:
        if "leaf_value" in node:
            leaves.append(round(node["leaf_value"], 4))
            return -len(leaves)
        number = len(splits)
        splits.append(None)
        children = add(node["left_child"]), add(node["right_child"])
        splits[number] = (node["split_feature"], round(node["threshold"], 5), *children)
        return number

    add(root)
    return splits, leaves
