"""Stage 3: give each candidate its learned cost, and drop the hopeless ones."""

import numpy as np

from fstnorm._cache import BatchCache
from fstnorm._core import Models
from fstnorm._features import COLUMNS, COST_ALONE, Described, Describer, with_settings
from fstnorm._forest import read_forest
from fstnorm._pack import Pack
from fstnorm._propose import Proposer
from fstnorm._search import Choice, Weights
from fstnorm._segment.settings import Question

# Context seldom makes up for more than this many nats, out of context, behind a word's best choice.
_BEAM = 5.5
_MOST_CHANGES = 6
_CACHED_WORDS = 30_000


class Weigher:
    def __init__(self, pack: Pack, proposer: Proposer, models: Models) -> None:
        ranker = pack.read_json("ranker.json")
        self._forest = read_forest(ranker, COLUMNS)
        self.weights = Weights(ranker["word_weight"], ranker["class_weight"])
        describer = Describer(pack, models)
        self.described: BatchCache[str, Described] = BatchCache(
            lambda keys: describer.describe(proposer.propose(keys)), _CACHED_WORDS
        )
        self.choices: BatchCache[Question, tuple[Choice, ...]] = BatchCache(self._weigh)

    def _weigh(self, questions: list[Question]) -> list[tuple[Choice, ...]]:
        """Each word's choices. The first keeps it, and costs nothing."""
        by_key = self.described.fetch(key for key, _ in questions)
        described = [by_key[key] for key, _ in questions]
        rows = with_settings(described, [setting for _, setting in questions])
        sizes = np.array([len(each.texts) for each in described])
        starts = sizes.cumsum() - sizes

        scores = self._forest.scores(rows)
        costs = np.repeat(scores[starts], sizes) - scores
        outlook = costs + self.weights.words * rows[:, COST_ALONE]
        hopeful = outlook <= np.repeat(np.minimum.reduceat(outlook, starts), sizes) + _BEAM
        hopeful[starts] = False
        word_of = np.repeat(np.arange(len(sizes)), sizes)
        survivors = np.flatnonzero(hopeful)
        survivors = survivors[np.argsort(outlook[survivors], kind="stable")]

        choices = [[Choice(key, 0, 0.0, 1 + key.count(" "))] for key, _ in questions]
        words = word_of[survivors]
        for word, number, cost in zip(
            words.tolist(), (survivors - starts[words]).tolist(), costs[survivors].tolist(),
            strict=True,
        ):  # fmt: skip
            if len(found := choices[word]) <= _MOST_CHANGES:
                text, kinds = described[word].texts[number], described[word].kinds[number]
                found.append(Choice(text, kinds, cost, found[0].span))
        return list(map(tuple, choices))
