"""Stage 1: cut a line into tokens with offsets, and decide which of them may be edited."""

import re
from collections.abc import Iterator

from fstnorm._cache import Cache
from fstnorm._core import Table
from fstnorm._evidence import INFORMAL, NAME, Evidence
from fstnorm._language import APOSTROPHES, Language, word_key
from fstnorm._segment.patterns import CHUNK, piece_pattern
from fstnorm._segment.tokens import NUMBER, OTHER, QUESTION, STOP, Piece, Shape, Token, shape_of

# Longer words and chunks are left as they are, which keeps the time linear in the line's length.
MAX_WORD_CHARS = 60
_MAX_CHUNK_CHARS = 400
# Platforms that cut a message off with three dots did so at about 140 characters.
_CUT_OFF_LINE_CHARS = 130
_CUT_OFF = re.compile(r"(?<=\w)(…|\.\.\.)(?:\s+(?:https?://\S+|\w+_\w+))?\s*$")
_LINE_END = Piece("", STOP)
_LOOSE_APOSTROPHES = {*APOSTROPHES, "&apos;", "&#39;", "&#x27;"}


class Segmenter:
    def __init__(self, language: Language, evidence: Table) -> None:
        self._language = language
        self._evidence = evidence
        self._pattern = piece_pattern(language)
        self._laughter = re.compile(language.laughter)
        self._own_characters = language.letters + "0123456789'-"
        self._bound_keys = {*language.units, *language.detached_endings}
        self._chunks: Cache[str, tuple[Piece, ...]] = Cache(lambda chunk: tuple(self._cut(chunk)))

    def segment(self, line: str) -> list[Token]:
        tokens = []
        for chunk in CHUNK.finditer(line):
            start, text = chunk.start(), chunk[0]
            if len(text) > _MAX_CHUNK_CHARS:
                tokens.append(Token(start, Piece(text, OTHER)))
                continue
            for piece in self._chunks[text]:
                # Skips the Python-level constructor, which would take a third of this loop's time.
                tokens.append(tuple.__new__(Token, (start, piece)))
                start += len(piece.text)
        # An empty token closes the last sentence, so that the model sees where the line ends.
        tokens.append(Token(len(line), _LINE_END))
        for position in self._protected_by_neighbours(line, tokens):
            start, piece = tokens[position]
            tokens[position] = Token(start, piece._replace(editable=False))
        return tokens

    def _cut(self, chunk: str) -> Iterator[Piece]:
        # Most chunks are plain words, which none of the patterns but `xddd` could claim.
        if chunk.isalpha() and chunk.islower() and chunk[0] != "x":
            yield self._word(chunk)
            return
        for match in self._pattern.finditer(chunk):
            text = match.group()
            match match.lastgroup:
                case "word":
                    yield from self._words(text)
                case "opaque":
                    yield Piece(text, OTHER)
                case "number":
                    yield Piece(text, NUMBER)
                case "stop":
                    yield Piece(text, QUESTION if "?" in text else STOP)
                case _:
                    yield Piece(text, "," if text in ",;:" else "")

    def _words(self, text: str, hyphenated: bool = False) -> Iterator[Piece]:
        """Part elided words from their hosts, and cut compounds that no word list has."""
        while self._language.elision.match(word_key(text)):
            end = next(i for i, char in enumerate(text, 1) if char in APOSTROPHES)
            yield self._word(text[:end])
            text = text[end:]
        if "-" not in text or Evidence.of(self._evidence, word_key(text)).flags:
            yield self._word(text, hyphenated)
            return
        for position, part in enumerate(text.split("-")):
            if position:
                yield Piece("-", "")
            yield from self._words(part, hyphenated=True)

    def _word(self, text: str, hyphenated: bool = False) -> Piece:
        key, shape = word_key(text), shape_of(text)
        if key.startswith(self._language.capital_digraphs) and text[2:].islower():
            shape = shape_of(text[0] + text[2:])
        has_other_characters = key.strip(self._own_characters) and key not in self._language.signs
        if len(key) > MAX_WORD_CHARS or has_other_characters:
            return Piece(text, OTHER)
        evidence = Evidence.of(self._evidence, key)
        laughter = bool(self._laughter.fullmatch(key))
        protected = laughter or shape == Shape.MIXED or "-" in key or (hyphenated and len(key) == 1)
        named = shape != Shape.LOWER and bool(evidence.flags & NAME)
        return Piece(
            text,
            key,
            is_word=True,
            editable=not protected,
            shape=shape,
            hyphenated=hyphenated,
            standard=evidence.is_standard or named or protected,
            foreign=evidence.is_foreign,
            informal=laughter or evidence.flags == INFORMAL,
        )

    def _protected_by_neighbours(self, line: str, tokens: list[Token]) -> Iterator[int]:
        """The positions of units, of words that are cut off, and of text already tokenized."""
        language = self._language
        last = len(tokens) - 1
        for position, (start, piece) in enumerate(tokens):
            key = piece.key
            if key.isalpha() and key not in self._bound_keys:
                continue
            before = tokens[position - 1].piece.key
            is_unit = key in language.units and (before == NUMBER or before.isdigit())
            if is_unit or (key in language.detached_endings and position):
                yield from (position - 1, position)
            elif key in language.signs:
                if not piece.text[0].isalpha() and _is_operator(tokens, position):
                    yield position
            elif piece.text in _LOOSE_APOSTROPHES and 0 < position < last:
                head, tail = tokens[position - 1].piece.key + "'", tokens[position + 1].piece.key
                if head in language.elisions:
                    yield position - 1
                elif Evidence.of(self._evidence, head + tail).flags:
                    yield from (position - 1, position + 1)
            elif key[-1:] == "'" and not line[(end := start + len(piece.text)) : end + 1].isalpha():
                yield position
        if "…" not in line and "..." not in line:
            return
        cut_off = _CUT_OFF.search(line, max(0, len(line) - _MAX_CHUNK_CHARS))
        if cut_off and (cut_off.group(1) == "…" or len(line) >= _CUT_OFF_LINE_CHARS):
            yield from (i for i, token in enumerate(tokens) if token.end == cut_off.start())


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
