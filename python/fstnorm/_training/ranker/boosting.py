"""Boosted trees that pick one row out of each group, on top of scores that are already there."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import lightgbm
import numpy as np
from numpy.typing import NDArray

from fstnorm._core import Forest
from fstnorm._training.ranker.rows import Rows

Floats = NDArray[np.float64]
Trees = dict[str, Any]
_ROUNDS_BEFORE_WEIGHTS_MOVE = 15
# How strongly a leaf with few examples is pulled toward zero.
DAMPING = 2.0
# With fewer, large trees fit the noise.
_ROWS_FOR_LARGE_TREES = 40_000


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

    def among(self, weights: Floats) -> "Groups":
        """Those whose new weight is not 0."""
        kept = weights > 0
        rows = np.repeat(kept, self.sizes)
        return Groups(
            self.rows[rows], self.costs[rows], self.sizes[kept], self.right[kept], weights[kept]
        )

    @property
    def starts(self) -> NDArray[np.int64]:
        return np.asarray(self.sizes.cumsum() - self.sizes)

    def shares(self, scores: Floats) -> Floats:
        """Each row's probability within its group."""
        starts = self.starts
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), self.sizes))
        shares: Floats = odds / np.repeat(np.add.reduceat(odds, starts), self.sizes)
        return shares


class Schedule(NamedTuple):
    rounds: int
    learning_rate: float
    leaves: int
    seed: int
    damping: float = DAMPING
    # Random thresholds and fewer columns. With few pairs, the best splits fit the noise.
    randomized: bool = True


_QUICK = Schedule(rounds=40, learning_rate=0.25, leaves=31, seed=0, damping=5.0, randomized=False)
_QUICK_SHARE = 0.3
_TELLING_DOUBT = 0.02
_LEAST_CHANCE = 0.06


def fit_forest(
    groups: Groups,
    columns: Sequence[str],
    schedule: Schedule,
    cost_weights: Sequence[float] = (),
    start: Floats | None = None,
) -> tuple[dict[str, Any], list[float]]:
    """Minimize the softmax loss of each group. Returns the trees as a pack stores them, and the
    weights of the costs. With `start`, the scores of earlier trees, those weights stay fixed."""
    starts = groups.starts
    is_right = np.zeros(len(groups.rows))
    is_right[starts + groups.right] = 1
    row_weights = np.repeat(groups.weights, groups.sizes)
    weights = np.array(cost_weights, np.float64)
    rounds_done = 0

    def gradients(scores: Floats, _: lightgbm.Dataset) -> tuple[Floats, Floats]:
        nonlocal rounds_done, weights
        shares = groups.shares(scores - groups.costs @ weights + (0 if start is None else start))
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


def telling_groups(
    groups: Groups, columns: Sequence[str], cost_weights: Sequence[float], seed: int
) -> NDArray[np.float64]:
    """New weights, which are 0 for most of the groups that a few quick trees already get right.

    Nine words in ten are plainly right, and would take nine tenths of the time.
    """
    rng = np.random.default_rng(seed)
    some = groups.among(groups.weights * (rng.random(len(groups.sizes)) < _QUICK_SHARE))
    trees, weights = fit_forest(some, columns, _QUICK._replace(seed=seed), cost_weights)
    scores = scores_of(trees, columns, groups.rows) - groups.costs @ weights
    doubt = 1 - groups.shares(scores)[groups.starts + groups.right]
    chance = np.clip(doubt / _TELLING_DOUBT, _LEAST_CHANCE, 1)
    return np.where(rng.random(len(chance)) < chance, groups.weights / chance, 0)


def scores_of(trees: Trees, columns: Sequence[str], rows: Rows) -> Floats:
    return np.array(Forest(json.dumps(trees), columns).scores(rows) if len(rows) else [])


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
    leaves, damping = (31, 25.0) if len(rows) > _ROWS_FOR_LARGE_TREES else (16, 10.0)
    settings = {
        "objective": "binary",
        "learning_rate": 0.06,
        "num_leaves": leaves,
        "min_data_in_leaf": 30,
        "lambda_l2": damping,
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
        splits[number] = (node["split_feature"], _shortest(node["threshold"]), *children)
        return number

    add(root)
    return splits, leaves


def _shortest(threshold: float) -> float:
    """The 32-bit float that parts all such floats as `threshold` does, in the fewest digits."""
    nearest = np.float32(threshold)
    return float(
        str(nearest if float(nearest) <= threshold else np.nextafter(nearest, np.float32("-inf")))
    )
