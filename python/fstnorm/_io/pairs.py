"""Files of messages with their corrections, in three formats told apart by their extension."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from fstnorm._errors import FstnormError
from fstnorm._io import norm
from fstnorm._io.fields import names_a_pair
from fstnorm._io.lines import read_lines
from fstnorm._io.tokenized import Tokenized

_INLINE = re.compile(r"\{([^{}|]+)\|([^{}]*)\}")
INLINE_EXTENSION = ".inline"


class Correction(NamedTuple):
    start: int
    end: int
    gold: str
    # Other answers that are as right as `gold`.
    also: tuple[str, ...] = ()


class Pair(NamedTuple):
    raw: str
    corrections: tuple[Correction, ...] = ()

    @property
    def gold(self) -> str:
        parts = []
        copied = 0
        for start, end, gold, _ in self.corrections:
            parts += [self.raw[copied:start], gold]
            copied = end
        return "".join(parts) + self.raw[copied:]


def read_pairs(path: Path) -> list[Pair]:
    return list(stream_pairs(path))


def stream_pairs(path: Path) -> Iterator[Pair]:
    pairs = {".norm": _tokens, INLINE_EXTENSION: _inline}.get(path.suffix.lower(), _lines)(path)
    if not (first := next(pairs, None)):
        raise FstnormError(f"{path} has no pairs")
    yield first
    yield from pairs


def read_gold_tokens(path: Path) -> Iterator[list[norm.Row]]:
    has_gold = False
    for rows in norm.read_messages(read_lines(path), str(path)):
        first = rows[0]
        has_header = first.line_number == 1 and names_a_pair([first.raw, first.gold or ""])
        if not (rows := rows[has_header:]):
            continue
        if not (has_gold := has_gold or any(row.gold for row in rows)):
            raise FstnormError(f"{path}: expected raw TAB gold, found no gold column")
        # Taking a row without a tab for a merge would teach a pack to delete that word.
        if row := next((row for row in rows if row.gold is None), None):
            raise FstnormError(
                f"{path}, line {row.line_number}: expected raw TAB gold, found no tab;"
                " a merged row needs its tab too"
            )
        yield rows


def _tokens(path: Path) -> Iterator[Pair]:
    for rows in read_gold_tokens(path):
        message = Tokenized([row.raw for row in rows])
        corrections: list[Correction] = []
        for start, row in zip(message.starts, rows, strict=True):
            if row.gold or not corrections:
                corrections.append(Correction(start, start + len(row.raw), row.gold or ""))
            else:
                corrections[-1] = corrections[-1]._replace(end=start + len(row.raw))
        raw = message.text
        yield Pair(raw, tuple(c for c in corrections if raw[c.start : c.end] != c.gold))


def _lines(path: Path) -> Iterator[Pair]:
    filled = ((number, line) for number, line in enumerate(read_lines(path), 1) if line.strip())
    for count, (number, line) in enumerate(filled):
        cells = line.rstrip("\t").split("\t")
        if not count and names_a_pair(cells):
            continue
        if len(cells) != 2:
            raise FstnormError(
                f"{path}, line {number}: expected raw TAB gold, found {len(cells)} column(s)"
            )
        yield Pair(cells[0], (Correction(0, len(cells[0]), cells[1]),))


def _inline(path: Path) -> Iterator[Pair]:
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip() or line.startswith("# "):
            continue
        raw, *rest = _INLINE.split(line)
        corrections = []
        for typed, answers, plain in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            gold, *also = answers.split("|")
            corrections.append(Correction(len(raw), len(raw) + len(typed), gold, tuple(also)))
            raw += typed + plain
        if "{" in raw or "}" in raw:
            raise FstnormError(f"{path}, line {number}: expected braces only as {{typed|standard}}")
        yield Pair(raw, tuple(corrections))
