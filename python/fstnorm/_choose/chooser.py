"""What all engines have in common."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from fstnorm._cache import BatchCache
from fstnorm._search import Choice, Weights
from fstnorm._segment.settings import Question, questions_of
from fstnorm._segment.tokens import Token


class Line(NamedTuple):
    """A line's tokens, and for each the choices that start there. The first choice keeps it."""

    text: str
    tokens: list[Token]
    columns: list[tuple[Choice, ...]]


class Chooser(Protocol):
    weights: Weights
    # See `fstnorm._confidence`.
    calibration: Sequence[float]

    def choose(self, texts: list[str], tokenized: list[list[Token]]) -> list[Line]: ...


def lines_from_answers(
    texts: list[str],
    tokenized: list[list[Token]],
    choices: BatchCache[Question, tuple[Choice, ...]],
    might_merge: Callable[[str, str], bool],
) -> list[Line]:
    """For an engine that judges a word by its setting alone, and so answers a batch at once."""
    asked = [questions_of(*each, might_merge) for each in zip(texts, tokenized, strict=True)]
    answers = choices.fetch(question for each in asked for _, question in each)
    lines = []
    for text, tokens, questions in zip(texts, tokenized, asked, strict=True):
        columns: list[tuple[Choice, ...]] = [
            () if piece.editable else (Choice(piece.key, 0, 0.0),) for _, piece in tokens
        ]
        for position, question in questions:
            answer = answers[question]
            # A pair is kept by keeping each of its words, so it adds only its merges.
            columns[position] += answer if answer[0].span == 1 else answer[1:]
        lines.append(Line(text, tokens, columns))
    return lines
