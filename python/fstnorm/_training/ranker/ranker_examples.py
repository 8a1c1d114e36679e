"""The ranker's training data: each word's candidates, scored between its gold neighbours."""

import random
from collections import Counter

import numpy as np

from fstnorm._kinds import BIT
from fstnorm._lattice.search import Weights
from fstnorm._pack import Pack
from fstnorm._pack.language import Language
from fstnorm._segment import Segmenter
from fstnorm._training.assemble import Sample, gold_keys
from fstnorm._training.ranker.boosting import Groups
from fstnorm._training.ranker.rows import Described, describe, examiner_of, with_settings

# A word that is rightly kept teaches little after this many times, so the rest are only sampled.
_ENOUGH_TIMES_KEPT = 8
_LEAST_SAMPLING_RATE = 0.2
# Where no candidate is right, the word is best left alone, though a wrong edit adds no error.
_WEIGHT_WITHOUT_ANSWER = 0.3


def ranker_examples(pack: Pack, samples: list[Sample], seed: int) -> Groups:
    examiner, language = examiner_of(pack), pack.language
    segmenter = Segmenter(language, pack.evidence)
    asked = [examiner.questions(sample.aligned.raw) for sample in samples]
    by_key = dict(describe(examiner, (key for each in asked for _, key, _ in each)))

    rng = random.Random(seed)
    times_kept: Counter[tuple[str, str]] = Counter()
    described, settings, costs, right, weights = [], [], [], [], []
    for sample, questions in zip(samples, asked, strict=True):
        tokens, gaps = segmenter.segment(sample.aligned.raw), []
        golds = gold_keys(sample.aligned, tokens)
        for position, key, setting in questions:
            span = 1 + key.count(" ")
            gold = _gold_for(sample, golds, position, key)
            options = by_key[key] if sample.mends_dialect else _without_dialect(by_key[key])
            number = _number_of(gold, options, language)
            if gold is None or len(options.texts) == 1:
                continue
            weight = sample.weight
            if number is None:
                if " " in key:
                    continue
                number, weight = 0, weight * _WEIGHT_WITHOUT_ANSWER
            elif number == 0:
                times_kept[key, sample.source] += 1
                rate = max(
                    _LEAST_SAMPLING_RATE,
                    min(1, _ENOUGH_TIMES_KEPT / times_kept[key, sample.source]),
                )
                if rng.random() > rate:
                    continue
                weight /= rate
            gaps.append((position, span, options.texts))
            described.append(options)
            settings.append(setting)
            right.append(number)
            weights.append(weight)
        # Out of context, a standard word is its own best guess.
        pieces = zip((piece for _, piece in tokens), golds, strict=True)
        guessed = [piece.key if piece.standard or not gold else gold for piece, gold in pieces]
        costs.append(
            np.array(examiner.costs_in(golds, guessed, gaps)).reshape(-1, len(Weights._fields))
        )
    return Groups(
        with_settings(described, settings),
        np.concatenate([np.empty((0, len(Weights._fields))), *costs]),
        np.array([len(options.texts) for options in described], np.int64),
        np.array(right, np.int64),
        np.array(weights),
    )


def _gold_for(sample: Sample, golds: list[str], position: int, key: str) -> str | None:
    """None where the gold does not answer the question as it is put."""
    aligned = sample.aligned
    if not aligned.golds[position]:
        return None
    if aligned.span(position) == 2:
        return golds[position] if " " in key else None
    if " " in key:
        return key if key == f"{golds[position]} {golds[position + 1]}" else None
    return golds[position]


def _number_of(gold: str | None, options: Described, language: Language) -> int | None:
    if gold is None:
        return None
    if gold in options.texts:
        return options.texts.index(gold)
    words = language.split(gold)
    return next((n for n, text in enumerate(options.texts) if language.split(text) == words), None)


def _without_dialect(options: Described) -> Described:
    """A gold that leaves dialect alone says nothing for or against replacing it."""
    numbers = [n for n, kinds in enumerate(options.kinds) if not kinds & BIT["dialect"]]
    if len(numbers) == len(options.kinds):
        return options
    texts, kinds = (tuple(each[n] for n in numbers) for each in (options.texts, options.kinds))
    return Described(texts, kinds, options.rows[numbers])  # type: ignore[arg-type]
