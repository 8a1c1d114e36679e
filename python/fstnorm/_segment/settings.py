"""The little that the weighing stage is told about a word's surroundings.

It is coarse, so that the same few settings recur and a word's costs can be cached under them.
"""

from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

from fstnorm._cache import Cache
from fstnorm._segment.tokens import STOP, Shape, Token

_NOISE_STEPS = (0.0, 0.12, 0.3)
_CLOSING_MARKS = (".", "!", "?", "»", '"', "”", "’", "'", ")")


class Setting(NamedTuple):
    shape: int
    opens_sentence: bool
    hyphenated: bool
    beside_foreign_word: bool
    # From 0, if the other words of the line are all standard, to 3 if a third of them are not.
    line_noise: int
    # The line starts with a capital, ends with a stop, and has no slang, laughter or mention.
    line_is_tidy: bool
    # This word has no accent but another has, so its writer does not simply leave them out.
    line_has_accents: bool


# Looking one up is several times faster than making it.
_SETTINGS: Cache[tuple[int, ...], Setting] = Cache(Setting._make)

# What the weighing stage is asked: a word's key, or a pair of keys, in its setting.
Question = tuple[str, Setting]


def questions_of(
    line: str, tokens: list[Token], might_merge: Callable[[str, str], bool]
) -> list[tuple[int, Question]]:
    """By position, each word that may be edited, and after it the pair that it may open."""
    questions = []
    previous = None
    for position, setting in enumerate(_settings_of(tokens)):
        if setting:
            start, piece = tokens[position]
            if previous and might_merge(previous[0], piece.key):
                # Only a plain space may vanish, and a capital shows that a word starts.
                spaced = line[tokens[position - 1].end : start] == " "
                if spaced and setting.shape in (Shape.LOWER, Shape.SHOUTED):
                    questions.append((position - 1, (f"{previous[0]} {piece.key}", previous[1])))
            previous = piece.key, setting
            questions.append((position, previous))
        else:
            previous = None
    return questions


def is_shouting(tokens: list[Token]) -> bool:
    shapes = [piece.shape for _, piece in tokens if piece.is_word and len(piece.key) > 1]
    return shapes.count(Shape.UPPER) >= max(2, 0.6 * len(shapes))


def _settings_of(tokens: list[Token]) -> list[Setting | None]:
    """A setting for each token that may be edited, and None for the others."""
    pieces = [piece for _, piece in tokens]
    words = [piece for piece in pieces if piece.is_word]
    if not words:
        return [None] * len(tokens)
    shouting = is_shouting(tokens)
    plain = Shape.UPPER if shouting else Shape.LOWER
    suspect = [
        p.editable and not (p.standard or p.foreign or p.key.isdigit())
        and (p.shape == plain or p is words[0])
        for p in pieces
    ]  # fmt: skip
    suspects = sum(suspect)
    noise = [bisect_left(_NOISE_STEPS, (suspects - own) / (len(words) + 1)) for own in (0, 1)]
    tidy = (
        words[0].shape != Shape.LOWER
        and pieces[-2].text in _CLOSING_MARKS
        and not any(piece.informal or piece.text.startswith(("@", "#")) for piece in pieces)
    )
    accented = not all(piece.key.isascii() for piece in words)
    foreign = [False, *(piece.foreign for piece in pieces), False]

    settings: list[Setting | None] = []
    opens = True
    for position, piece in enumerate(pieces):
        if piece.editable:
            shape = Shape.SHOUTED if shouting and piece.shape != Shape.LOWER else piece.shape
            beside_foreign = foreign[position] or foreign[position + 2]
            accents = accented and piece.key.isascii()
            line_noise = noise[suspect[position]]
            settings.append(
                _SETTINGS[shape, opens, piece.hyphenated, beside_foreign, line_noise, tidy, accents]
            )
            opens = False
        else:
            settings.append(None)
            if piece.key and piece.key != "," and not piece.text.startswith("@"):
                opens = piece.key.endswith(STOP)
    return settings
