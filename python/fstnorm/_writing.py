"""Writes a chosen word the way its writer would have: same capitals, apostrophes and spacing."""

import re
import unicodedata
from collections.abc import Callable
from functools import cached_property

from fstnorm._pack.language import APOSTROPHES, Language
from fstnorm._segment.tokens import Shape, Token, is_shouting

_APOSTROPHE_IN_WORD = re.compile(rf"(?<=\w)[{APOSTROPHES}](?=\w)")


def capitalize(text: str, language: Language) -> str:
    """Upper-case the first letter, or both letters of a digraph such as Dutch `ij`."""
    first = next((i for i, char in enumerate(text) if char.isalnum()), 0)
    end = first + (2 if text.startswith(language.capital_digraphs, first) else 1)
    return text[:first] + text[first:end].upper() + text[end:]


def in_shape(text: str, shape: Shape, language: Language) -> str:
    if shape == Shape.UPPER:
        return text.upper()
    return capitalize(text.lower(), language) if shape == Shape.CAPITALIZED else text.lower()


class Writer:
    def __init__(self, line: str, tokens: list[Token], language: Language) -> None:
        self._line = line
        self._tokens = tokens
        self._language = language

    @cached_property
    def _apostrophe(self) -> str:
        first = _APOSTROPHE_IN_WORD.search(self._line)
        return first.group() if first else "'"

    @cached_property
    def _shouting(self) -> bool:
        """Unlike a longer word, `C` may be in capitals or only capitalized: `C BON`, `C bon`."""
        shapes = {piece.shape for _, piece in self._tokens if piece.is_word and len(piece.key) > 1}
        return shapes == {Shape.UPPER} or is_shouting(self._tokens)

    @cached_property
    def _decomposed(self) -> bool:
        line = self._line
        return unicodedata.is_normalized("NFD", line) and not unicodedata.is_normalized("NFC", line)

    def write(self, position: int, span: int, key: str) -> tuple[int, int, str]:
        """The start, end and replacement that put `key` in place of `span` tokens."""
        first, after = self._tokens[position], position + span
        start, end = first.start, self._tokens[after - 1].end
        key = self._in_shape(key, first.piece.shape)
        # An elided word takes the space after it along: `j ai` becomes `j'ai`.
        if key.endswith("'") and after < len(self._tokens) and self._tokens[after].piece.is_word:
            gap = self._line[end : self._tokens[after].start]
            end += len(gap) - len(gap.lstrip(" "))
        own = next((char for char in first.piece.text if char in APOSTROPHES), None)
        key = key.replace("'", own or self._apostrophe)
        return start, end, unicodedata.normalize("NFD", key) if self._decomposed else key

    def write_listed(
        self, position: int, span: int, entry_for: Callable[[str], tuple[str, str]]
    ) -> tuple[int, int, str]:
        """A user's replacement is written as given. Only one in lower case, for a source listed in
        lower case, follows the writer's capitals."""
        first = self._tokens[position]
        end = self._tokens[position + span - 1].end
        source, replacement = entry_for(self._line[first.start : end])
        if source == source.lower() and replacement.islower():
            replacement = self._in_shape(replacement, first.piece.shape)
        return first.start, end, replacement

    def _in_shape(self, key: str, shape: Shape) -> str:
        if shape == Shape.UPPER or (shape != Shape.LOWER and self._shouting):
            return key.upper()
        return key if shape == Shape.LOWER else capitalize(key, self._language)
