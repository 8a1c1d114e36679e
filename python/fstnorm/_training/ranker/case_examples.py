"""The training data of the trees that restore capitals."""

import numpy as np

from fstnorm._core import CASE_COLUMNS
from fstnorm._pack import Pack
from fstnorm._pack.files import FILES
from fstnorm._pack.language import word_key
from fstnorm._segment import Segmenter
from fstnorm._training.assemble import Sample
from fstnorm._training.ranker.boosting import Groups


def case_examples(pack: Pack, samples: list[Sample]) -> Groups:
    segmenter = Segmenter(pack.language, pack.evidence)
    capitals = pack.table(FILES.CAPITALS)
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
        for position, _, rows in segmenter.native.case_rows(sample.aligned.raw, changes, capitals):
            gold, typed = golds[position], tokens[position].piece.shape
            if gold and (fitting := pack.language.shapes_of(gold)):
                found.append(np.array(rows, np.float32))
                # A lone capital fits two shapes, and the typed one needs no edit.
                right.append(typed if typed in fitting else fitting[0])
                weights.append(sample.weight)
    table = np.concatenate([np.empty((0, len(CASE_COLUMNS)), np.float32), *found])
    sizes = np.array(list(map(len, found)), np.int64)
    return Groups(
        table, np.zeros((len(table), 0)), sizes, np.array(right, np.int64), np.array(weights)
    )
