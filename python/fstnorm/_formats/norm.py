"""MultiLexNorm's format: `raw TAB gold`, a token a line, and a blank line after each message."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby
from typing import NamedTuple

from fstnorm._edit import Edit
from fstnorm._errors import FstnormError


class Row(NamedTuple):
    raw: str
    # None without a gold column. Empty if the token merges into the one before it.
    gold: str | None
    line_number: int


def parse_row(line: str, name: str, number: int) -> Row:
    if "\r" in line:
        raise FstnormError(f"{name}, line {number}: expected lines to end in LF or CRLF, found CR")
    raw, *rest = line.split("\t")
    if not raw or any(rest[1:]):
        found = f"{1 + len(rest)} columns" if raw else "no raw token"
        raise FstnormError(f"{name}, line {number}: expected raw TAB gold, found {found}")
    return Row(raw, rest[0].strip() if rest else None, number)


def read_messages(lines: Iterable[str], name: str) -> Iterator[list[Row]]:
    for filled, group in groupby(enumerate(lines, 1), lambda each: bool(each[1].strip())):
        if filled:
            yield [parse_row(line, name, number) for number, line in group]


def token_starts(tokens: list[str]) -> list[int]:
    """Where each token starts in `" ".join(tokens)`."""
    return list(accumulate((len(token) + 1 for token in tokens[:-1]), initial=0))


def normalized_tokens(tokens: list[str], edits: list[Edit]) -> list[str]:
    """Apply edits of `" ".join(tokens)` token by token. A merge leaves its later tokens empty."""
    starts = token_starts(tokens)
    cells = list(tokens)
    # From the right, so that the offsets of the edits still to come stay true.
    for edit in reversed(edits):
        first, last = (bisect_right(starts, at) - 1 for at in (edit.start, edit.end - 1))
        head, tail = (
            cells[first][: edit.start - starts[first]],
            cells[last][edit.end - starts[last] :],
        )
        cells[first : last + 1] = [head + edit.replacement + tail, *[""] * (last - first)]
        # An elision that takes the space after it makes one word of two tokens.
        if edit.end - starts[last] > len(tokens[last]):
            cells[first], cells[last + 1] = cells[first] + cells[last + 1], ""
    return cells
