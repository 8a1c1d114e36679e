"""Runs the model that rewrites one word in its context."""

from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fstnorm._engines.neural import DECODER_FILE, ENCODER_FILE, READER_FILE
from fstnorm._engines.neural.beam_search import BeamSearch, Request
from fstnorm._engines.neural.features import WHOLE, TokenFeatures
from fstnorm._engines.neural.units import UNKNOWN, Units
from fstnorm._onnx import open_session
from fstnorm._pack import Pack
from fstnorm._segment.tokens import Token

_BEAM_WIDTH = 4
_MARGIN_NATS = 4.0
_DEAREST_NATS = 6.0
# `jsp` becomes `je sais pas`. Much longer than that is a runaway.
_MOST_ADDED_CHARS = 18
_BATCH_WORDS = 64


class Reading(NamedTuple):
    """For each token that was read: the log odds that it should change, and its context."""

    tokens: list[Token]
    doubts: list[float]
    contexts: NDArray[np.float32]


class Question(NamedTuple):
    reading: Reading
    position: int
    # Rewrites that get a cost even if the model would not think of them.
    texts: Sequence[str] = ()


class ContextModel:
    def __init__(self, pack: Pack, settings: dict[str, Any]) -> None:
        self._features = TokenFeatures(pack.evidence, settings["feature_rows"])
        self._units = Units(settings["source_units"])
        self._reader = open_session(pack.file(READER_FILE))
        files = pack.file(ENCODER_FILE), pack.file(DECODER_FILE)
        self._search = BeamSearch(*files, _BEAM_WIDTH, _MARGIN_NATS)

    def read(self, tokens: list[Token], part: slice = WHOLE) -> Reading:
        doubts, contexts = self._reader.run(None, {"features": self._features.of(tokens, part)})
        return Reading(tokens[part], doubts.tolist(), contexts)

    def rewrite(self, questions: Sequence[Question]) -> list[dict[str, float]]:
        """For each, the model's own rewrites and the given ones, each with its cost in nats
        relative to keeping the word."""
        found: list[dict[str, float]] = [{} for _ in questions]
        keys = [reading.tokens[at].piece.key for reading, at, _ in questions]
        # Words of like length need little padding, and end at about the same step.
        waiting = iter(sorted(range(len(keys)), key=lambda number: len(keys[number])))
        while numbers := list(islice(waiting, _BATCH_WORDS)):
            batch = [questions[number] for number in numbers]
            requests = [self._request(keys[number], questions[number].texts) for number in numbers]
            contexts = np.stack([reading.contexts[at] for reading, at, _ in batch])
            results = self._search.run(requests, contexts)
            for number, (reading, at, _), costs in zip(numbers, batch, results, strict=True):
                found[number] = {
                    # The last digits of a product of matrices depend on its batch.
                    text: round(cost - reading.doubts[at], 1)
                    for units, cost in costs.items()
                    if min(units[:-1], default=UNKNOWN) > UNKNOWN
                    if (text := "".join(self._units.names(units))) != keys[number]
                }
        return found

    def _request(self, key: str, texts: Sequence[str]) -> Request:
        numbers = self._units.numbers
        longest = len(key) + _MOST_ADDED_CHARS
        return Request(numbers(key), longest, _DEAREST_NATS, list(map(numbers, texts)))
