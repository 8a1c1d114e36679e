"""Trains a pack's trees out of fold, calibrates its confidence, and writes the pack."""

import json
import logging
import random
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from fstnorm import _case, _core
from fstnorm._pack import Pack
from fstnorm._training.assemble import Materials, Sample, assemble, write_manifest
from fstnorm._training.ranker.boosting import DAMPING, Groups, Schedule, fit_forest
from fstnorm._training.ranker.calibration import edit_outcomes, fit_calibration
from fstnorm._training.ranker.case_examples import case_examples
from fstnorm._training.ranker.ranker_examples import ranker_examples
from fstnorm._training.ranker.shortlists import add_shortlists

_LOG = logging.getLogger(__name__)
FOLDS = 5
_FIRST_MODEL_WEIGHTS = (0.7, 0.3)
# Neighbouring messages often share a writer, whose habits would leak from fold to fold.
_MESSAGES_KEPT_TOGETHER = 20
_CASE_ROUNDS = 80

Trees = dict[str, Any]


@dataclass
class Plan:
    rounds: int = 250
    learning_rate: float = 0.1
    leaves: int = 31
    seed: int = 0
    damping: float = DAMPING
    shortlisted_words: Sequence[str] | None = None
    kenlm_tools: Path | None = None
    # The pack whose trees are the starting point, if one is being adapted.
    base: Pack | None = None
    # Other languages' examples. No feature names a word or a letter, so the trees can share them.
    borrowed: Sequence[Groups] = ()


def fit_pack(folder: Path, materials: Materials, samples: list[Sample], plan: Plan) -> None:
    folds = split_into_folds(samples, plan.seed)
    with tempfile.TemporaryDirectory(dir=materials.folder.parent) as scratch:
        ranked, cased = [], []
        for pack, held_out in _packs_without_each(folds, materials, Path(scratch)):
            ranked.append(ranker_examples(pack, held_out, plan.seed))
            cased.append(case_examples(pack, held_out))

        _LOG.info("training the trees that restore capitals")
        case_trees = _fit_case(Groups.join(cased), plan)
        _LOG.info("training a ranker without the first fold, to calibrate confidence on it")
        add_trees(Path(scratch, "0"), fit_ranker(Groups.join(ranked[1:]), plan), case_trees, [])
        real = [sample for sample in folds[0] if sample.trust]
        calibration = fit_calibration(edit_outcomes(Pack(Path(scratch, "0")), real))

    _LOG.info("training the ranker")
    ranker = fit_ranker(Groups.join(ranked), plan)
    _LOG.info("writing the pack")
    assemble(folder, materials, samples, plan.kenlm_tools)
    add_trees(folder, ranker, case_trees, calibration)
    add_shortlists(folder, plan.shortlisted_words)


def out_of_fold_examples(materials: Materials, samples: list[Sample], seed: int) -> Groups:
    with tempfile.TemporaryDirectory(dir=materials.folder.parent) as scratch:
        packs = _packs_without_each(split_into_folds(samples, seed), materials, Path(scratch))
        return Groups.join([ranker_examples(pack, held_out, seed) for pack, held_out in packs])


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
    earlier, weights = None, _FIRST_MODEL_WEIGHTS
    if plan.base:
        earlier, stored = plan.base.file("ranker.json"), plan.base.read_json("ranker.json")
        weights = stored["word_weight"], stored["class_weight"]
    schedule = Schedule(plan.rounds, plan.learning_rate, plan.leaves, plan.seed, plan.damping)
    trees, (word_weight, class_weight) = _grow(
        Groups.join([groups, *plan.borrowed]), _core.COLUMNS, schedule, earlier, weights
    )
    return {"word_weight": word_weight, "class_weight": class_weight, **trees}


def add_trees(folder: Path, ranker: Trees, case_trees: Trees, calibration: list[float]) -> None:
    for name, trees in (("ranker.json", ranker), ("case.json", case_trees)):
        (folder / name).write_text(json.dumps(trees, separators=(",", ":")), encoding="utf-8")
    write_manifest(folder, Pack(folder).manifest | {"calibration": calibration})


def _fit_case(groups: Groups, plan: Plan) -> Trees:
    earlier = plan.base.file("case.json") if plan.base else None
    schedule = Schedule(min(_CASE_ROUNDS, plan.rounds), 0.15, 24, plan.seed, randomized=False)
    return _grow(groups, _case.COLUMNS, schedule, earlier, ())[0]


def _grow(
    groups: Groups,
    columns: Sequence[str],
    schedule: Schedule,
    earlier_file: Path | None,
    cost_weights: Sequence[float],
) -> tuple[Trees, list[float]]:
    """New trees, after the earlier ones if there are any."""
    earlier = json.loads(earlier_file.read_bytes()) if earlier_file else None
    if not len(groups.sizes):
        kept = {key: earlier[key] for key in ("columns", "trees")} if earlier else None
        return kept or {"columns": [], "trees": []}, list(cost_weights)
    if not (earlier and earlier_file):
        return fit_forest(groups, columns, schedule, cost_weights)
    start = np.array(_core.Forest(earlier_file, columns).scores(groups.rows))
    grown, weights = fit_forest(groups, columns, schedule, cost_weights, start)
    # The new trees' columns are numbered after the earlier trees' own list.
    shift = len(earlier["columns"])
    trees = [
        ([(c + shift, *rest) for c, *rest in splits], leaves) for splits, leaves in grown["trees"]
    ]
    return {
        "columns": [*earlier["columns"], *columns],
        "trees": [*earlier["trees"], *trees],
    }, weights
