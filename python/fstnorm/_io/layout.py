"""Finds a delimited table's delimiter and header, from its first lines."""

import csv
import re
from itertools import islice
from typing import NamedTuple

from fstnorm._io.header import MOST_ROWS_ABOVE, Fields, filled, find_header, why_no_header
from fstnorm._io.rows import next_line
from fstnorm._io.source import Source

DELIMITERS = ",;\t|"
_LINES_LOOKED_AHEAD = 200
# Excel's way to name the delimiter.
_DECLARATION = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*\r?\n?', re.IGNORECASE)


class Layout(NamedTuple):
    delimiter: str
    columns: list[int]
    has_header: bool
    # How many lines stand above the table.
    title_lines: int


def find_layout(source: Source, fields: Fields, delimiters: str) -> Layout | None:
    """Leaves `source` where it was. None for a file with nothing in it."""
    lines: list[str] = []
    while len(lines) < _LINES_LOOKED_AHEAD and (line := next_line(source)):
        lines.append(line)
        # Past the header, only lines that have already arrived are looked at.
        is_in_cell = sum(each.count('"') for each in lines) % 2
        if not (source.arrived or is_in_cell) and _layout(lines, fields, delimiters):
            break
    source.put_back(lines)
    if layout := _layout(lines, fields, delimiters):
        return layout
    skipped, delimiters = _declared(lines, delimiters)
    rows = max((_rows(lines[skipped:], each)[1] for each in delimiters), key=_divided)
    if not any(map(filled, rows)):
        return None
    raise source.error(why_no_header(rows, fields), 1)


def delimiter_of_table(lines: list[str]) -> str | None:
    """For lines that were to be read as plain text, and are plainly a table with a header."""
    lines = lines[: MOST_ROWS_ABOVE + 2]
    if not (layout := _layout(lines, [None], DELIMITERS)):
        return None
    header, *data = filter(filled, _rows(lines[layout.title_lines :], layout.delimiter)[1])
    # In prose, a space follows a comma, and the next line is divided otherwise.
    is_prose = any(cell.startswith(" ") for cell in header) and not data
    is_regular = len(data[0]) == len(header) if data else not layout.title_lines
    return layout.delimiter if len(header) > 1 and is_regular and not is_prose else None


def _declared(lines: list[str], delimiters: str) -> tuple[int, str]:
    found = _DECLARATION.fullmatch(lines[0]) if lines else None
    return (1, found[1]) if found else (0, delimiters)


def _layout(lines: list[str], fields: Fields, delimiters: str) -> Layout | None:
    skipped, delimiters = _declared(lines, delimiters)
    lines = lines[skipped:]
    readings = {delimiter: _rows(lines, delimiter) for delimiter in delimiters}
    headers = {
        d: found for d, (_, rows) in readings.items() if (found := find_header(rows, fields))
    }

    def merit(delimiter: str) -> tuple[int, ...]:
        (starts, rows), at = readings[delimiter], headers[delimiter].row
        if at is None:
            return True, 0, _divided(rows)
        return filled(rows[at]) > 1, -starts[at], len(rows[at])

    if not headers:
        return None
    delimiter = max(headers, key=merit)
    (starts, rows), header = readings[delimiter], headers[delimiter]
    above = 0 if header.row is None else starts[header.row]
    if header.row is not None and len(rows[header.row]) == 1:
        # A table of one column shows its delimiter only by quoting the cells that contain it.
        unused = (d for d in delimiters if not _divided(_rows(lines[above:], d)[1]))
        delimiter = next(unused, delimiter)
    return Layout(delimiter, header.columns, header.row is not None, skipped + above)


def _divided(rows: list[list[str]]) -> int:
    return sum(len(cells) > 1 for cells in rows)


def _rows(lines: list[str], delimiter: str) -> tuple[list[int], list[list[str]]]:
    """The line at which each row starts, and its cells."""
    starts, rows, at = [], [], 0
    while at < len(lines):
        starts.append(at)
        reader = csv.reader(islice(lines, at, None), delimiter=delimiter, strict=True)
        try:
            rows.append(next(reader))
            at += reader.line_num
        except csv.Error:
            # A title may have a stray quote. In the table, `read_rows` reports one.
            rows.append(lines[at].rstrip("\r\n").split(delimiter))
            at += 1
    return starts, rows
