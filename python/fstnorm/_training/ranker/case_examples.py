"""The training data of the trees that restore capitals."""

import numpy as np

from fstnorm._case import SHAPES, CaseDescriber, occurrences
from fstnorm._pack import Pack
from fstnorm._pack.language import word_key
from fstnorm._segment import Segmenter
from fstnorm._training.assemble import Sample
from fstnorm._training.ranker.boosting import Groups
from fstnorm._writing import in_shape


def case_examples(pack: Pack, samples: list[Sample]) -> Groups:
    segmenter = Segmenter(pack.language, pack.evidence)
    found, right, weights = [], [], []
    for sample in samples:
        if not sample.mends_case:
            continue
        tokens, golds = segmenter.segment(sample.aligned.raw), sample.aligned.golds
        changes = {
            position: word_key(gold)
            for position, ((_, piece), gold) in enumerate(zip(tokens, golds, strict=True))
            if gold and piece.editable and word_key(gold) != piece.key
        }
        for position, occurrence in occurrences(tokens, changes):
            gold = golds[position] or ""
            fitting = [shape for shape in SHAPES if gold == in_shape(gold, shape, pack.language)]
            if gold and fitting:
                found.append(occurrence)
                # A lone capital fits two shapes, and the typed one needs no edit.
                right.append(
                    occurrence.typed_shape if occurrence.typed_shape in fitting else fitting[0]
                )
                weights.append(sample.weight)
    rows = CaseDescriber(pack).describe(found)
    sizes = np.full(len(found), len(SHAPES), np.int64)
    return Groups(
        rows, np.zeros((len(rows), 0)), sizes, np.array(right, np.int64), np.array(weights)
    )
