"""Runs the model that rewrites one word in its context."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fstnorm._engines.neural import DECODER_FILE, ENCODER_FILE, READER_FILE
from fstnorm._engines.neural.beam_search import BeamSearch, Request
from fstnorm._engines.neural.features import TokenFeatures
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
    """For each token of a line: the log odds that it should change, and its context."""

    tokens: list[Token]
    doubts: list[float]
    contexts: NDArray[np.float32]


class ContextModel:
    """A line is run by itself, so that its result cannot depend on any other's."""

    def __init__(self, pack: Pack, settings: dict[str, Any]) -> None:
        self._features = TokenFeatures(pack.evidence, settings["feature_rows"])
        self._units = Units(settings["source_units"])
        self._reader = open_session(pack.file(READER_FILE))
        files = pack.file(ENCODER_FILE), pack.file(DECODER_FILE)
        self._search = BeamSearch(*files, _BEAM_WIDTH, _MARGIN_NATS)

    def read(self, tokens: list[Token]) -> Reading:
        doubts, contexts = self._reader.run(None, {"features": self._features.of(tokens)})
        return Reading(tokens, doubts.tolist(), contexts)

    def rewrite(
        self, reading: Reading, asked: Mapping[int, Sequence[str]]
    ) -> dict[int, dict[str, float]]:
        """For each position asked, the model's own rewrites and the given ones, each with its cost
        in nats relative to keeping the word."""
        found: dict[int, dict[str, float]] = {}
        waiting = iter(asked)
        while positions := list(islice(waiting, _BATCH_WORDS)):
            keys = [reading.tokens[at].piece.key for at in positions]
            requests = list(map(self._request, keys, (asked[at] for at in positions)))
            results = self._search.run(requests, reading.contexts[positions])
            for at, key, costs in zip(positions, keys, results, strict=True):
                found[at] = {
                    text: cost - reading.doubts[at]
                    for units, cost in costs.items()
                    if min(units[:-1], default=UNKNOWN) > UNKNOWN
                    if (text := "".join(self._units.names(units))) != key
                }
        return found

    def _request(self, key: str, texts: Sequence[str]) -> Request:
        numbers = self._units.numbers
        longest = len(key) + _MOST_ADDED_CHARS
        return Request(numbers(key), longest, _DEAREST_NATS, list(map(numbers, texts)))
