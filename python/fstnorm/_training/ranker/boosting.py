"""Boosted trees that pick one row out of each group, on top of scores that are already there."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import cycle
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


class View(NamedTuple):
    """The columns that some of the trees may read, and how many of those are grown in a row."""

    columns: tuple[str, ...]
    turns: int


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
    views: Sequence[View] = (),
) -> tuple[dict[str, Any], list[float]]:
    """Minimize the softmax loss of each group. Returns the trees as a pack stores them, and the
    weights of the costs. With `start`, the scores of earlier trees, those weights stay fixed.
    The `views` take turns; by default every tree may read every column."""
    starts = groups.starts
    is_right = np.zeros(len(groups.rows))
    is_right[starts + groups.right] = 1
    row_weights = np.repeat(groups.weights, groups.sizes)
    weights = np.array(cost_weights, np.float64)
    settings = {
        "objective": "none",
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
    views = views or [View(tuple(columns), 1)]
    boosters = [
        _booster(settings, data=groups.rows[:, list(map(columns.index, view.columns))])
        for view in views
    ]
    turns = cycle(number for number, view in enumerate(views) for _ in range(view.turns))
    by_view = [np.zeros(len(groups.rows)) for _ in views]
    for done, number in zip(range(1, schedule.rounds + 1), turns, strict=False):
        scores = sum(by_view, -groups.costs @ weights) + (0 if start is None else start)
        shares = groups.shares(scores)
        slope = row_weights * (shares - is_right)
        if len(weights) and start is None and done > _ROUNDS_BEFORE_WEIGHTS_MOVE and done % 5 == 0:
            weights = _newton_step(weights, groups, starts, shares, slope, row_weights)
        curvature = row_weights * np.maximum(shares * (1 - shares), 1e-6)
        by_view[number] = _grown(boosters[number], slope, curvature)
    trees = reduce(stacked, map(_trees_of, boosters, (view.columns for view in views)))
    return trees, [round(weight, 4) for weight in weights.tolist()]


def _grown(booster: lightgbm.Booster, slope: Floats, curvature: Floats) -> Floats:
    """Adds a tree, and returns the scores of the rows, which LightGBM shows only to a metric."""
    booster.update(fobj=lambda *_: (slope, curvature))
    scores: Any = booster.eval_train(lambda own, _: ("scores", own.copy(), True))[0][2]
    return np.asarray(scores)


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
    booster = _booster(settings, data=rows, label=right, weight=weights, init_score=start)
    for _ in range(rounds):
        booster.update()
    return _trees_of(booster, list(directions))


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


def _booster(settings: dict[str, Any], **examples: Any) -> lightgbm.Booster:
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
    return lightgbm.Booster(settings, lightgbm.Dataset(params=settings, **examples))


def _trees_of(booster: lightgbm.Booster, columns: Sequence[str]) -> Trees:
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
    """A tree as `rust/core/src/forest/mod.rs` takes it."""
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
