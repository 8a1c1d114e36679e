"""MultiLexNorm's format: `raw TAB gold`, a token a line, and a blank line after each message."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple

from fstnorm._edit import Edit
from fstnorm._errors import FstnormError
from fstnorm._io.record import Record, Request, verbatim
from fstnorm._io.source import LONE_RETURN, Source, blocks, split_ending
from fstnorm._io.tokenized import Tokenized


class Row(NamedTuple):
    raw: str
    # None without a gold column. Empty if the token merges into the one before it.
    gold: str | None
    line_number: int


def parse_row(line: str, name: str, number: int) -> Row:
    if "\r" in line:
        raise FstnormError(f"{name}, line {number}: {LONE_RETURN}")
    raw, *rest = line.split("\t")
    if not raw or any(rest[1:]):
        found = f"{1 + len(rest)} columns" if raw else "no raw token"
        raise FstnormError(f"{name}, line {number}: expected raw TAB gold, found {found}")
    return Row(raw, rest[0].strip() if rest else None, number)


def read_messages(lines: Iterable[str], name: str) -> Iterator[list[Row]]:
    for filled, group in groupby(enumerate(lines, 1), lambda each: bool(each[1].strip())):
        if filled:
            yield [parse_row(line, name, number) for number, line in group]


def records(source: Source, request: Request) -> Iterator[Record]:
    for first, lines in blocks(source):
        if not lines[0].strip():
            yield verbatim(_ending_of(lines[0]))
            continue
        rows = [
            parse_row(split_ending(line)[0], source.name, n) for n, line in enumerate(lines, first)
        ]
        if request.in_place and any(row.gold for row in rows):
            raise source.error("the gold column would be lost; write to another file", first)
        message = Tokenized([row.raw for row in rows])
        yield Record([message.text], partial(_written, message, lines), first)


def _written(message: Tokenized, lines: list[str], edits: list[Edit]) -> str:
    rows = zip(message.tokens, message.normalized(edits), map(_ending_of, lines), strict=True)
    return "".join(f"{raw}\t{cell}{ending}" for raw, cell, ending in rows)


def _ending_of(line: str) -> str:
    return "\r\n" if line.endswith("\r\n") else "\n"
