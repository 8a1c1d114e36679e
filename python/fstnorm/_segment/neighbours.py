"""Words that could be edited by themselves, but that what stands around them protects."""

import re
from collections.abc import Iterator

from fstnorm._core import Table
from fstnorm._evidence import Evidence
from fstnorm._language import APOSTROPHES, Language
from fstnorm._segment.tokens import NUMBER, OTHER, Shape, Token

# Platforms that cut a message off with three dots did so at about 140 characters.
_CUT_OFF_LINE_CHARS = 130
_CUT_OFF_REACH_CHARS = 400
_CUT_OFF = re.compile(r"(?<=\w)(…|\.\.\.)(?:\s+(?:https?://\S+|\w+_\w+))?\s*$")
_LOOSE_APOSTROPHES = {*APOSTROPHES, "&apos;", "&#39;", "&#x27;"}

_LETTER = r"\b[^\W\d_]\b"
# t/m, u/name, a list's c), the arguments of f(x, y), and rock 'n' roll.
_LETTER_AS_SYMBOL = re.compile(
    rf"{_LETTER}(?=[/)]|[{APOSTROPHES}](?!\w))|(?<=\w/){_LETTER}|(?<=\w\(){_LETTER}(?=,)"
    rf"|(?<=, ){_LETTER}(?=, \w\w?[,)])"
)
_OPENING_QUOTE = re.compile(rf"(?<!\w)[‘{APOSTROPHES}]\w")
_CLIPPED = re.compile(rf"[{APOSTROPHES}](?<=\w.)(?!\w)")
# No sentence ends so.
_DOT_OF_ABBREVIATION = re.compile(r"\.(?=[,;]|-\w)")
_DOT_BEFORE_MORE = re.compile(r"\.(?= (\w))")


class Neighbours:
    def __init__(self, language: Language, evidence: Table) -> None:
        self._language = language
        self._evidence = evidence
        self._bound_keys = {*language.units, *language.detached_endings}

    def protected(self, line: str, tokens: list[Token]) -> Iterator[int]:
        """The positions of the tokens to leave alone."""
        yield from self._bound(line, tokens)
        if ends := set(_protected_ends(line)):
            yield from (position for position, token in enumerate(tokens) if token.end in ends)

    def _bound(self, line: str, tokens: list[Token]) -> Iterator[int]:
        """Units, operators, and the parts of a word in text that is already tokenized."""
        language = self._language
        last = len(tokens) - 1
        for position, (start, piece) in enumerate(tokens):
            key = piece.key
            if key.isalpha() and key not in self._bound_keys:
                continue
            before = tokens[position - 1].piece.key
            is_unit = key in language.units and (before == NUMBER or before.isdigit())
            is_ending = key in language.detached_endings or (
                key in language.clipped and len(before) == 1 and self._is_listed(before + key)
            )
            if is_unit or (is_ending and position):
                yield from (position - 1, position)
            elif key in language.signs:
                if not piece.text[0].isalpha() and _is_operator(tokens, position):
                    yield position
            elif piece.text in _LOOSE_APOSTROPHES and 0 < position < last:
                if before + "'" in language.elisions:
                    yield position - 1
                elif self._is_listed(f"{before}'{tokens[position + 1].piece.key}"):
                    yield from (position - 1, position + 1)
            elif key[-1:] == "'" and not line[(end := start + len(piece.text)) : end + 1].isalpha():
                yield position

    def _is_listed(self, word: str) -> bool:
        return bool(Evidence.of(self._evidence, word).flags)


def _protected_ends(line: str) -> Iterator[int]:
    """Where the words end that the punctuation beside them protects."""
    clipped = [found.start() for found in _CLIPPED.finditer(line)]
    if clipped or "/" in line or ")" in line:
        yield from (found.end() for found in _LETTER_AS_SYMBOL.finditer(line))
    yield from (found.start() for found in _DOT_OF_ABBREVIATION.finditer(line))
    # A writer who takes care over both ends of a line would put a capital after a full stop.
    if line[:1].isupper() and line.rstrip().endswith("."):
        yield from (f.start() for f in _DOT_BEFORE_MORE.finditer(line) if not f[1].isupper())
    # The apostrophe of goin' stands for the missing letters, unless it closes a quotation.
    if clipped:
        quote = _OPENING_QUOTE.search(line)
        yield from (end for end in clipped if not quote or end < quote.start())
    if "…" in line or "..." in line:
        cut_off = _CUT_OFF.search(line, max(0, len(line) - _CUT_OFF_REACH_CHARS))
        if cut_off and (cut_off.group(1) == "…" or len(line) >= _CUT_OFF_LINE_CHARS):
            yield cut_off.start()


def _is_operator(tokens: list[Token], position: int) -> bool:
    """Whether a sign has a number, a name, a lone letter or a placeholder on either side."""
    neighbours = (tokens[position - 1].piece, tokens[position + 1].piece)
    return any(
        piece.key in (NUMBER, OTHER)
        or piece.key.isdigit()
        or (piece.is_word and len(piece.key) == 1 and not piece.standard)
        or (piece.shape != Shape.LOWER and piece is not tokens[0].piece)
        for piece in neighbours
    )
