"""The ranker's training data: each word's candidates, scored between its gold neighbours."""

import random
from collections import Counter
from itertools import islice

import numpy as np

from fstnorm._kinds import BIT
from fstnorm._lattice.language_model import native_models
from fstnorm._pack import Pack
from fstnorm._pack.language import Language
from fstnorm._propose import open_proposer
from fstnorm._segment import Segmenter
from fstnorm._training.assemble import Sample, gold_keys
from fstnorm._training.ranker.boosting import Groups
from fstnorm._training.ranker.rows import Described, describe, with_settings

# A word that is rightly kept teaches little after this many times, so the rest are only sampled.
_ENOUGH_TIMES_KEPT = 8
_LEAST_SAMPLING_RATE = 0.2
# Where no candidate is right, the word is best left alone, though a wrong edit adds no error.
_WEIGHT_WITHOUT_ANSWER = 0.3
_BATCH_WORDS = 2000
# More than any model remembers, even if some of the tokens are punctuation that it does not see.
_CONTEXT_TOKENS = 8


def ranker_examples(pack: Pack, samples: list[Sample], seed: int) -> Groups:
    models, language = native_models(pack), pack.language
    segmenter, proposer = Segmenter(language, pack.evidence), open_proposer(pack, models)
    tokenized = [segmenter.segment(sample.aligned.raw) for sample in samples]
    asked = [proposer.questions(segmenter.native, sample.aligned.raw) for sample in samples]
    waiting = iter(dict.fromkeys(key for each in asked for _, key, _ in each))
    by_key: dict[str, Described] = {}
    while keys := list(islice(waiting, _BATCH_WORDS)):
        by_key.update(zip(keys, describe(proposer, keys), strict=True))

    rng = random.Random(seed)
    times_kept: Counter[tuple[str, str]] = Counter()
    described, settings, gaps, right, weights = [], [], [], [], []
    for sample, tokens, questions in zip(samples, tokenized, asked, strict=True):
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
            before = golds[max(0, position - _CONTEXT_TOKENS) : position]
            after = golds[position + span : position + span + _CONTEXT_TOKENS]
            gaps.append((" ".join(before), options.texts, " ".join(after)))
            described.append(options)
            settings.append(setting)
            right.append(number)
            weights.append(weight)
    return Groups(
        with_settings(described, settings),
        np.array(models.costs_between(gaps)).reshape(-1, 2),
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
    if gold in options.texts and language.split(gold) != language.split(options.texts[0]):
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
