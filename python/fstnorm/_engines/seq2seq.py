"""The neural model alone: no grammar, table of replacements or language model has a say."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from rapidfuzz.distance import LCSseq

from fstnorm._alignment import matches
from fstnorm._engines.engine import Engine
from fstnorm._engines.neural import DECODER_FILE, ENCODER_FILE, SETTINGS_FILE
from fstnorm._engines.neural.context_model import ContextModel, Question
from fstnorm._engines.neural.guard import Guard
from fstnorm._engines.neural.message_model import MessageModel, message_words
from fstnorm._engines.reviser import Columns, Draft, Reviser
from fstnorm._errors import FstnormError
from fstnorm._lattice.search import Choice
from fstnorm._pack import Pack
from fstnorm._segment.tokens import Token

# Log odds of a change, under which no rewrite could win.
_LEAST_DOUBT = -1.0
# The model learns from text that is far noisier than most. These nats are added to each change: to
# that of a standard word, and to any in a line whose other words the model does not doubt.
_CAUTION = {"standard": 0.5, "calm line": 1.5}
# Attention takes time by the square of a message's length.
_LONGEST_MESSAGE_CHARS = 500
_LONGEST_REPEAT_WORDS = 3


def neural_settings(pack: Pack) -> dict[str, Any]:
    if not pack.has(SETTINGS_FILE):
        raise FstnormError(
            f"the pack {pack.manifest['language']} has no neural model; use --engine lattice,"
            " or train one with fstnorm train --seq2seq context"
        )
    settings: dict[str, Any] = pack.read_json(SETTINGS_FILE)
    return settings


def seq2seq(engine: Engine) -> Reviser:
    settings = neural_settings(engine.pack)
    return (_WordByWord if settings["model"] == "context" else _WholeMessage)(engine, settings)


class _WordByWord:
    def __init__(self, engine: Engine, settings: dict[str, Any]) -> None:
        self._model = ContextModel(engine.pack, settings)
        self._guard = Guard(engine)

    def revise(self, drafts: list[Draft]) -> list[Columns]:
        questions, owners = [], []
        for _, tokens, columns, _ in drafts:
            reading = self._model.read(tokens)
            doubted = [
                Question(reading, at)
                for at, doubt in enumerate(reading.doubts)
                if doubt > _LEAST_DOUBT and tokens[at].piece.editable
            ]
            questions += doubted
            owners += [(columns, len(doubted) == 1)] * len(doubted)
        answers = zip(questions, owners, self._model.rewrite(questions), strict=True)
        for (reading, at, _), (columns, is_calm), costs in answers:
            piece = reading.tokens[at].piece
            caution = _CAUTION["standard"] * piece.standard + _CAUTION["calm line"] * is_calm
            columns[at] += tuple(
                Choice(text, self._guard.kinds(piece.key, text), cost + caution)
                for text, cost in costs.items()
                if self._guard.admits(reading.tokens, at, text)
            )
        return [draft.columns for draft in drafts]


class _WholeMessage:
    def __init__(self, engine: Engine, settings: dict[str, Any]) -> None:
        pack = engine.pack
        self._model = MessageModel(pack.file(ENCODER_FILE), pack.file(DECODER_FILE), settings)
        self._guard = Guard(engine)
        self._language = pack.language

    def revise(self, drafts: list[Draft]) -> list[Columns]:
        for text, tokens, columns, _ in drafts:
            if len(text) <= _LONGEST_MESSAGE_CHARS and any(p.editable for _, p in tokens):
                for at, choice in self._changes(tokens):
                    columns[at] += (choice,)
        return [draft.columns for draft in drafts]

    def _changes(self, tokens: list[Token]) -> Iterator[tuple[int, Choice]]:
        """The output is aligned with the tokens, and a word that it drops simply stays."""
        typed = message_words(tokens)
        (found,) = self._model.translate([typed])
        if not found or _repeats(found[0]) > _repeats(typed):
            return
        written, cost = found
        # The search must prefer each change, the more so the likelier the output's average word.
        odds = 1 / max(1e-3, 1 - math.exp(-cost / (len(written) + 1)))
        for ours, theirs in matches(typed, written):
            piece = tokens[at := ours[0]].piece
            text = self._language.join([written[n] for n in theirs])
            if (
                len(ours) == 1
                and piece.editable
                and text != piece.key
                and _resembles(piece.key, text)
                and self._guard.admits(tokens, at, text)
            ):
                yield at, Choice(text, self._guard.kinds(piece.key, text), -math.log(odds))


def _repeats(words: Sequence[str]) -> int:
    """How many times a word or a short phrase follows itself."""
    return sum(
        words[at : at + size] == words[at + size : at + 2 * size]
        for size in range(1, _LONGEST_REPEAT_WORDS + 1)
        for at in range(len(words) - size)
    )


def _resembles(key: str, text: str) -> bool:
    """Such a model puts any common word in place of a name that it has not seen."""
    return LCSseq.similarity(key, text) >= min(len(key), len(text)) / 2
