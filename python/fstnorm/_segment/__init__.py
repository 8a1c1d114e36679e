"""Stage 1: cut a line into tokens with offsets, and decide which of them may be edited."""

import re
import unicodedata
from collections.abc import Iterator

from fstnorm._cache import Cache
from fstnorm._core import Table
from fstnorm._evidence import INFORMAL, NAME, Evidence
from fstnorm._language import APOSTROPHES, Language, word_key
from fstnorm._segment.neighbours import Neighbours
from fstnorm._segment.patterns import CHUNK, piece_pattern
from fstnorm._segment.tokens import NUMBER, OTHER, QUESTION, STOP, Piece, Shape, Token, shape_of

# Longer words and chunks are left as they are, which keeps the time linear in the line's length.
MAX_WORD_CHARS = 60
_MAX_CHUNK_CHARS = 400
_LINE_END = Piece("", STOP)


class Segmenter:
    def __init__(self, language: Language, evidence: Table) -> None:
        self._language = language
        self._evidence = evidence
        self._pattern = piece_pattern(language)
        self._laughter = re.compile(language.laughter)
        self._own_characters = language.letters + "0123456789'-"
        self._neighbours = Neighbours(language, evidence)
        self._unstressed = str.maketrans(
            {mark: unicodedata.normalize("NFD", mark)[0] for mark in language.stress_marks}
        )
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
        for position in self._neighbours.protected(line, tokens):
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
        if not key.isascii() and (plain := key.translate(self._unstressed)) != key:
            protected |= Evidence.of(self._evidence, plain).is_standard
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
