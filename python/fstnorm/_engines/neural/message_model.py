"""Runs a model that rewrites a whole message, in words or in characters."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from fstnorm._engines.neural.beam_search import BeamSearch, Request
from fstnorm._engines.neural.units import Units
from fstnorm._segment.tokens import Token

# Stands for whatever may not be edited. It is one word, and one character.
PLACEHOLDER = "\ufffc"
_BEAM_WIDTH = 5
_BATCH_MESSAGES = 16


def message_words(tokens: list[Token]) -> list[str]:
    """What the model is shown for each token but the one that closes the line."""
    return [piece.key if piece.editable else PLACEHOLDER for _, piece in tokens[:-1]]


def units_of(words: Sequence[str], model: str) -> Sequence[str]:
    return words if model == "words" else " ".join(words)


class MessageModel:
    def __init__(self, encoder: Path, decoder: Path, settings: dict[str, Any]) -> None:
        self._model: str = settings["model"]
        self._source = Units(settings["source_units"])
        self._target = Units(settings["target_units"])
        self._search = BeamSearch(encoder, decoder, _BEAM_WIDTH, margin=0.0)

    def translate(self, messages: Sequence[Sequence[str]]) -> list[tuple[list[str], float] | None]:
        """Each message's likeliest rewriting with its cost in nats, or None if all run away."""
        found: list[tuple[list[str], float] | None] = []
        sources = (self._source.numbers(units_of(words, self._model)) for words in messages)
        while batch := [Request(s, 2 * len(s) + 10) for s in islice(sources, _BATCH_MESSAGES)]:
            for costs in self._search.run(batch):
                if costs:
                    best = min(costs, key=costs.__getitem__)
                    text = (" " if self._model == "words" else "").join(self._target.names(best))
                found.append((text.split(), costs[best]) if costs else None)
        return found
