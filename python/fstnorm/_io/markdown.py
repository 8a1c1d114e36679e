"""Markdown: CommonMark, with tables, footnotes, front matter and formulas."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.utils import EnvType
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from fstnorm._io import document, html
from fstnorm._io.document import Paragraph
from fstnorm._io.record import Record, Request
from fstnorm._io.source import Source

_LINE_END = re.compile(r"\r\n?|\n")
# YAML or TOML.
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*[\r\n].*?^(?:\1|\.\.\.)[ \t]*\r?$", re.S | re.M)
_TAG = re.compile(r"<(/?)(\w+)")


def records(source: Source, request: Request) -> Iterator[Record]:
    return document.records(source, _paragraphs, lambda text: text.replace("<", r"\<"))


def _paragraphs(text: str) -> Iterator[Paragraph]:
    cursor = found.end() if (found := _FRONT_MATTER.match(text)) else 0
    line_starts = [cursor, *(end.end() for end in _LINE_END.finditer(text, cursor)), len(text)]
    definitions: EnvType = {}
    for token in _parser().parse(text[cursor:], definitions):
        if not token.map:
            continue
        start, end = (line_starts[line] for line in token.map)
        if token.type == "html_block":
            for prose in html.paragraphs(text[start:end]):
                yield [range(start + span.start, start + span.stop) for span in prose]
        elif token.type == "inline":
            # The content lacks its lines' indents and marks, and a row has a token for each cell.
            cursor, starts, shifts = max(cursor, start), [], []
            for line in re.finditer(r"\S.*", token.content):
                if (at := text.find(line[0], cursor, end)) < 0:
                    break
                starts.append(line.start())
                shifts.append(at - line.start())
                cursor = at + len(line[0])
            else:
                spans = _prose_in(token.content, definitions)
                moved = [(span, shifts[bisect_right(starts, span.start) - 1]) for span in spans]
                yield [range(span.start + shift, span.stop + shift) for span, shift in moved]


def _prose_in(content: str, definitions: EnvType) -> list[range]:
    """The parser's tokens have no offsets, so its rules are made to note where they match."""
    prose: list[range] = []
    notes = {"content": content, "prose": prose, "in_code": 0}
    _parser().inline.parse(content, _parser(), {**definitions, **notes}, [])
    return prose


def _text(state: StateInline, silent: bool) -> bool:
    start = state.pos
    matched = rules_inline.text(state, silent)
    # An image's description is parsed as a text of its own.
    if matched and not (silent or state.env["in_code"]) and state.src is state.env["content"]:
        state.env["prose"].append(range(start, state.pos))
    return matched


def _link(state: StateInline, silent: bool) -> bool:
    start, noted = state.pos, len(state.env["prose"])
    matched = rules_inline.link(state, silent)
    # In `[name]` and `[name][]`, the text is also the key of the link's address.
    if matched and not re.search(r"\)$|\]\[[^\]]+\]$", state.src[start : state.pos]):
        del state.env["prose"][noted:]
    return matched


def _tag(state: StateInline, silent: bool) -> bool:
    start = state.pos
    matched = rules_inline.html_inline(state, silent)
    tag = _TAG.match(state.src, start) if matched and not silent else None
    if tag and tag[2].lower() in html.NOT_PROSE:
        state.env["in_code"] = max(0, state.env["in_code"] + (-1 if tag[1] else 1))
    return matched


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable("table").use(amsmath_plugin)
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    parser.core.ruler.enableOnly(["normalize", "block"])
    for name, rule in (("text", _text), ("link", _link), ("html_inline", _tag)):
        parser.inline.ruler.at(name, rule)
    return parser
