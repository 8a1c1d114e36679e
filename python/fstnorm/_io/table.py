"""CSV and TSV. New cells are appended to each row's own text, so nothing else in it can change."""

import unicodedata
from collections.abc import Iterator
from functools import partial

from fstnorm._edit import Edit, apply_edits
from fstnorm._io.header import find_layout
from fstnorm._io.record import (
    EDITS_FIELD,
    RESULT_FIELD,
    Record,
    Request,
    as_json,
    edits_as_data,
    unused_name,
    verbatim,
)
from fstnorm._io.rows import Row, read_rows
from fstnorm._io.source import Source

_FORMULA_STARTS = ("=", "+", "-", "@")


def records(source: Source, request: Request, delimiters: str) -> Iterator[Record]:
    """`delimiters` are those that the table may have, likeliest first."""
    if not (layout := find_layout(source, request.field, delimiters)):
        yield from map(verbatim, source)
        return
    delimiter, column, title = layout
    yield from map(verbatim, title or ())

    def written(row: Row, text: str, edits: list[Edit]) -> str:
        added = [apply_edits(text, edits)]
        if request.with_edits:
            added.append(as_json(edits_as_data(edits), source.encoding))
        return _extended(row, width, added, delimiter)

    width = 0
    for row in read_rows(source, delimiter):
        if not row.filled:
            yield verbatim(row.written + row.ending)
            continue
        is_header = not width and title is not None
        width = width or len(row.cells)
        if any(row.cells[width:]):
            raise source.error(
                f"expected {width} cell(s) as in the first row, found {len(row.cells)};"
                f" a cell with {delimiter!r} in it needs quotes",
                row.line_number,
            )
        if column >= width:
            raise source.error(f"there is no column {column + 1}, only {width}", row.line_number)
        if is_header:
            names = [RESULT_FIELD, EDITS_FIELD][: 1 + request.with_edits]
            yield verbatim(
                _extended(row, width, [unused_name(n, row.cells) for n in names], delimiter)
            )
        else:
            text = row.cells[column] if column < len(row.cells) else ""
            yield Record(text, partial(written, row, text), row.line_number)


def _extended(row: Row, width: int, added: list[str], delimiter: str) -> str:
    """A short row is filled out, and a long one loses its empty cells, so that columns line up."""
    own = row.written + delimiter * (width - len(row.cells))
    for _ in range(len(row.cells) - width):
        own = own.removesuffix('""').removesuffix(delimiter)
    return delimiter.join([own, *(_cell(text, row, delimiter) for text in added)]) + row.ending


def _cell(text: str, row: Row, delimiter: str) -> str:
    # A spreadsheet that takes the quotes off a cell would then see what follows them.
    start = unicodedata.normalize(
        "NFKC", text.lstrip(' \t\r\n"' if not row.follows_quoting else None)[:1]
    )
    if start.startswith(_FORMULA_STARTS) or text.startswith(("\t", "\r")):
        text = "'" + text
    if delimiter == "\t":
        is_special = row.follows_quoting and text.startswith('"')
    else:
        # The reader may take the table for one with another delimiter.
        is_special = any(mark in text for mark in '",;\t')
    if is_special or any(mark in text for mark in (delimiter, "\r", "\n")):
        return '"' + text.replace('"', '""') + '"'
    return text
