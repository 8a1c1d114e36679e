"""Finds a table's header under its title, and from it the delimiter and the column to read."""

import csv
from typing import NamedTuple

from fstnorm._io.record import missing_field, position_of
from fstnorm._io.rows import next_line
from fstnorm._io.source import Source

_MOST_LINES_ABOVE = 30
_LINES_LOOKED_AHEAD = 200
_MOST_HEADER_CHARS = 100_000


class Layout(NamedTuple):
    delimiter: str
    column: int
    # The lines above the header, which have been read. None if there is no header.
    title: list[str] | None


def find_layout(source: Source, field: str | None, delimiters: str) -> Layout | None:
    """Leaves `source` at the header. None for a file with nothing in it."""
    lines: list[str] = []
    # Past the header, only lines that have already arrived are looked at.
    while (source.arrived or not _best_header(lines, field, delimiters)) and (
        len(lines) < _LINES_LOOKED_AHEAD and (line := next_line(source))
    ):
        lines.append(line)
        if not source.arrived and line.strip() and (field is None or field.isdecimal()):
            break
    source.put_back(lines)
    filled = [line for line in lines if line.strip(delimiters + ' "\r\n')]
    if not filled:
        return None

    if found := _best_header(lines, field, delimiters):
        above, delimiter, column = found
        if len(_cells(lines[above], delimiter)) == 1:
            delimiter = _unused_delimiter(lines[above:], delimiters) or delimiter
        return Layout(delimiter, column, [next(source) for _ in range(above)])
    delimiter = max(delimiters, key=lambda d: sum(len(_cells(line, d)) > 1 for line in filled))
    if field and field.isdecimal() and int(field):
        return Layout(delimiter, int(field) - 1, None)
    rows = [_cells(line, delimiter) for line in filled[:_MOST_LINES_ABOVE]]
    names = max(rows[:5], key=lambda cells: sum(map(bool, cells)))
    problem = missing_field(field, "column", names)
    raise source.error(f"{problem}. Without a header, give the column's number", 1)


def _best_header(
    lines: list[str], field: str | None, delimiters: str
) -> tuple[int, str, int] | None:
    """The first line that names the field. One that has nothing else on it may be a title."""
    alone = None
    for above, line in enumerate(lines[:_MOST_LINES_ABOVE]):
        matches = [
            (len(cells), -order, delimiter, column, sum(map(bool, cells)))
            for order, delimiter in enumerate(delimiters)
            if (column := position_of(field, cells := _cells(line, delimiter))) is not None
        ]
        if matches and not (field and field.isdecimal() and above):
            *_, delimiter, column, filled = max(matches)
            if filled > 1:
                return above, delimiter, column
            alone = alone or (above, delimiter, column)
    return alone


def _unused_delimiter(lines: list[str], delimiters: str) -> str | None:
    """A table of one column shows its delimiter only by quoting the cells that contain it."""
    for delimiter in delimiters:
        try:
            if all(len(cells) <= 1 for cells in csv.reader(lines, delimiter=delimiter)):
                return delimiter
        except csv.Error:
            continue
    return None


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[:_MOST_HEADER_CHARS].rstrip("\r\n")], delimiter=delimiter), [])
