"""Trains a pack's trees out of fold, and its judge, and writes the pack."""

import json
import logging
import random
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from fstnorm import _core
from fstnorm._lattice.search import Weights
from fstnorm._pack import Pack, write_manifest
from fstnorm._pack.files import FILES
from fstnorm._training.assemble import Materials, Sample, assemble
from fstnorm._training.ranker.boosting import (
    DAMPING,
    Groups,
    Schedule,
    Trees,
    View,
    fit_forest,
    scores_of,
    stacked,
    telling_groups,
)
from fstnorm._training.ranker.case_examples import case_examples
from fstnorm._training.ranker.judge import Outcomes, fit_judge, outcomes_of
from fstnorm._training.ranker.ranker_examples import ranker_examples
from fstnorm._training.ranker.shortlists import add_shortlists
from fstnorm._training.ranker.views import VIEWS

_LOG = logging.getLogger(__name__)
FOLDS = 5
_FIRST_MODEL_WEIGHTS = np.array(Weights(words=0.6, classes=0.3, context=0.5))
# Neighbouring messages often share a writer, whose habits would leak from fold to fold.
_MESSAGES_KEPT_TOGETHER = 20
_CASE_ROUNDS = 80
_MANY_GROUPS = 60_000


@dataclass
class Plan:
    rounds: int = 250
    learning_rate: float = 0.1
    leaves: int = 31
    seed: int = 0
    damping: float = DAMPING
    # Taken off the cost of each change, so that the judge also hears those that nearly win.
    boldness: float = 0.0
    # By a sample's source, how many times more it counts for the judge than for the ranker.
    judge_weights: Mapping[str, float] = field(default_factory=dict)
    shortlisted_words: Sequence[str] | None = None
    kenlm_tools: Path | None = None
    # The pack whose trees are the starting point, if one is being adapted.
    base: Pack | None = None
    # Another language's pack, for the same. No feature names a word or a letter.
    lender: Pack | None = None


def fit_pack(folder: Path, materials: Materials, samples: list[Sample], plan: Plan) -> None:
    folds = split_into_folds(samples, plan.seed)
    with tempfile.TemporaryDirectory(dir=materials.folder.parent) as scratch:
        ranked, cased = [], []
        for pack, held_out in _packs_without_each(folds, materials, Path(scratch)):
            ranked.append(ranker_examples(pack, held_out, plan.seed))
            cased.append(case_examples(pack, held_out))
        outcomes = judge_examples(Path(scratch), folds, ranked := thinned(ranked, plan), plan)

    _LOG.info("training the ranker, the judge, and the trees that restore capitals")
    curve, judge = fit_judge(outcomes, plan.base, plan.seed)
    trees = {
        FILES.RANKER: fit_ranker(Groups.join(ranked), plan),
        FILES.JUDGE: judge,
        FILES.CASE: _fit_case(Groups.join(cased), plan),
    }
    _LOG.info("writing the pack")
    assemble(folder, materials, samples, plan.kenlm_tools)
    add_trees(folder, trees, curve)
    add_shortlists(folder, plan.shortlisted_words)


def judge_examples(
    scratch: Path, folds: list[list[Sample]], ranked: list[Groups], plan: Plan
) -> Outcomes:
    """Each half of the folds is normalized with a ranker that was trained on the other."""
    found = []
    for half in range(2):
        _LOG.info("half %d of 2: training a ranker, for the judge to hear", half + 1)
        ranker = fit_ranker(Groups.join(ranked[1 - half :: 2]), plan)
        for number in range(half, FOLDS, 2):
            add_trees(scratch / str(number), {FILES.RANKER: ranker}, [])
            heard = [
                sample._replace(weight=sample.weight * plan.judge_weights.get(sample.source, 1))
                for sample in folds[number]
            ]
            found.append(outcomes_of(Pack(scratch / str(number)), heard))
    return Outcomes.join(found)


def thinned(ranked: list[Groups], plan: Plan) -> list[Groups]:
    counts = np.cumsum([len(groups.sizes) for groups in ranked])
    if plan.base or plan.lender or counts[-1] < _MANY_GROUPS:
        return ranked
    _LOG.info("picking the examples that have most to teach")
    whole = Groups.join(ranked)
    first = _FIRST_MODEL_WEIGHTS * whole.costs.any(axis=0)
    weights = np.split(
        telling_groups(whole, _core.RANKER_COLUMNS, first.tolist(), plan.seed), counts[:-1]
    )
    return list(map(Groups.among, ranked, weights))


def _packs_without_each(
    folds: list[list[Sample]], materials: Materials, scratch: Path
) -> Iterator[tuple[Pack, list[Sample]]]:
    for number, held_out in enumerate(folds):
        _LOG.info("fold %d of %d: learning tables, gathering candidates", number + 1, FOLDS)
        others = [sample for fold in folds if fold is not held_out for sample in fold]
        assemble(scratch / str(number), materials, others, tools=None)
        yield Pack(scratch / str(number)), held_out


def split_into_folds(samples: list[Sample], seed: int) -> list[list[Sample]]:
    size = max(1, min(_MESSAGES_KEPT_TOGETHER, len(samples) // (4 * FOLDS)))
    blocks = [samples[start : start + size] for start in range(0, len(samples), size)]
    random.Random(seed).shuffle(blocks)
    return [[sample for block in blocks[n::FOLDS] for sample in block] for n in range(FOLDS)]


def fit_ranker(groups: Groups, plan: Plan) -> Trees:
    names = ("word_weight", "class_weight", "context_weight")
    stored = earlier.read_json(FILES.RANKER) if (earlier := plan.base or plan.lender) else {}
    # A model that the pack lacks gives no costs.
    first = _FIRST_MODEL_WEIGHTS * groups.costs.any(axis=0)
    weights = [
        weight and (stored.get(name) or weight)
        for name, weight in zip(names, first.tolist(), strict=True)
    ]
    schedule = Schedule(plan.rounds, plan.learning_rate, plan.leaves, plan.seed, plan.damping)
    trees, weights = _grow(groups, _core.RANKER_COLUMNS, schedule, stored, weights, VIEWS)
    return {
        **dict(zip(names, weights, strict=True)),
        "boldness": stored.get("boldness", plan.boldness),
        **trees,
    }


def add_trees(folder: Path, trees_by_file: dict[str, Trees], curve: list[float]) -> None:
    for name, trees in trees_by_file.items():
        (folder / name).write_text(json.dumps(trees, separators=(",", ":")), encoding="utf-8")
    write_manifest(folder, Pack(folder).manifest | {"calibration": curve})


def _fit_case(groups: Groups, plan: Plan) -> Trees:
    earlier = plan.base.read_json(FILES.CASE) if plan.base else {}
    schedule = Schedule(min(_CASE_ROUNDS, plan.rounds), 0.15, 24, plan.seed, randomized=False)
    return _grow(groups, _core.CASE_COLUMNS, schedule, earlier, ())[0]


def _grow(
    groups: Groups,
    columns: Sequence[str],
    schedule: Schedule,
    earlier: Trees,
    cost_weights: Sequence[float],
    views: Sequence[View] = (),
) -> tuple[Trees, list[float]]:
    """New trees, after the earlier ones if there are any."""
    if not len(groups.sizes):
        return {key: earlier.get(key, []) for key in ("columns", "trees")}, list(cost_weights)
    if not earlier:
        return fit_forest(groups, columns, schedule, cost_weights, views=views)
    start = scores_of(earlier, columns, groups.rows)
    grown, weights = fit_forest(groups, columns, schedule, cost_weights, start, views)
    return stacked(earlier, grown), weights
