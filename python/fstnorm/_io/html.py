"""HTML: the text between tags, outside of code and formulas."""

import html
import re
from collections.abc import Iterator
from functools import partial
from html.parser import HTMLParser

from fstnorm._io import document
from fstnorm._io.document import Paragraph
from fstnorm._io.record import Record, Request
from fstnorm._io.source import Source

NOT_PROSE = frozenset(
    [
        "code",
        "kbd",
        "math",
        "pre",
        "samp",
        "script",
        "style",
        "svg",
        "template",
        "textarea",
        "tt",
        "var",
    ]
)
_INLINE = frozenset(
    [
        "a",
        "abbr",
        "b",
        "bdi",
        "bdo",
        "br",
        "cite",
        "code",
        "data",
        "del",
        "dfn",
        "em",
        "font",
        "i",
        "img",
        "ins",
        "kbd",
        "mark",
        "math",
        "q",
        "s",
        "samp",
        "small",
        "span",
        "strong",
        "sub",
        "sup",
        "time",
        "tt",
        "u",
        "var",
        "wbr",
    ]
)


def records(source: Source, request: Request) -> Iterator[Record]:
    return document.records(source, paragraphs, partial(html.escape, quote=False))


def paragraphs(text: str) -> list[Paragraph]:
    parser = _Parser(text)
    parser.feed(text)
    # Not closed: what the parser still holds is the inside of a tag that never ends.
    return parser.paragraphs


class _Parser(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__(convert_charrefs=False)
        self.paragraphs: list[Paragraph] = [[]]
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self._open = dict.fromkeys(NOT_PROSE, 0)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._pass(tag, 1)

    def handle_endtag(self, tag: str) -> None:
        self._pass(tag, -1)

    def _pass(self, tag: str, depth: int) -> None:
        if tag in self._open:
            self._open[tag] = max(0, self._open[tag] + depth)
        if tag not in _INLINE and self.paragraphs[-1]:
            self.paragraphs.append([])

    def handle_data(self, data: str) -> None:
        if not any(self._open.values()):
            line, column = self.getpos()
            start = self._line_starts[line - 1] + column
            self.paragraphs[-1].append(range(start, start + len(data)))
