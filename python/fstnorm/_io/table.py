"""CSV and TSV. New cells are appended to each row's own text, so nothing else in it can change."""

import unicodedata
from collections.abc import Iterator
from functools import partial

from fstnorm._edit import Edit
from fstnorm._io.fields import added_cells, added_names
from fstnorm._io.header import filled
from fstnorm._io.layout import DELIMITERS, find_layout
from fstnorm._io.record import Record, Request, verbatim
from fstnorm._io.rows import Row, read_rows
from fstnorm._io.source import Source

_FORMULA_STARTS = ("=", "+", "-", "@")


def csv_records(source: Source, request: Request) -> Iterator[Record]:
    return _records(source, request, DELIMITERS)


def tsv_records(source: Source, request: Request) -> Iterator[Record]:
    return _records(source, request, "\t")


def _records(source: Source, request: Request, delimiters: str) -> Iterator[Record]:
    """`delimiters` are those that the table may have, likeliest first."""
    if not (layout := find_layout(source, request.fields, delimiters)):
        yield from map(verbatim, source)
        return
    delimiter, columns, has_header, title_lines = layout
    yield from (verbatim(next(source)) for _ in range(title_lines))

    def written(row: Row, texts: list[str], *edits: list[Edit]) -> str:
        added = added_cells(request, texts, edits, source.encoding)
        if request.guards_formulas:
            added = [_guarded(text, row) for text in added]
        return _extended(row, width, added, delimiter)

    width = 0
    for row in read_rows(source, delimiter, may_be_unquoted=delimiters == "\t"):
        if not filled(row.cells):
            yield verbatim(row.written + row.ending)
            continue
        is_header = not width and has_header
        width = width or len(row.cells)
        if any(row.cells[width:]):
            raise source.error(
                f"expected {width} cell(s) as in the first row, found {len(row.cells)};"
                f" a cell with {delimiter!r} in it needs quotes",
                row.line_number,
            )
        if (last := max(columns) + 1) > width:
            raise source.error(f"there is no column {last}, only {width}", row.line_number)
        if is_header:
            yield verbatim(_extended(row, width, added_names(request, row.cells), delimiter))
        else:
            texts = [row.cells[column] if column < len(row.cells) else "" for column in columns]
            yield Record(texts, partial(written, row, texts), row.line_number)


def _extended(row: Row, width: int, added: list[str], delimiter: str) -> str:
    """A short row is filled out, and a long one loses its empty cells, so that columns line up."""
    own = row.written + delimiter * (width - len(row.cells))
    for _ in range(len(row.cells) - width):
        own = own.removesuffix('""').removesuffix(delimiter)
    return delimiter.join([own, *(_cell(text, row, delimiter) for text in added)]) + row.ending


def _guarded(text: str, row: Row) -> str:
    # A spreadsheet that takes the quotes off a cell would then see what follows them.
    start = unicodedata.normalize(
        "NFKC", text.lstrip(' \t\r\n"' if not row.follows_quoting else None)[:1]
    )
    is_formula = start.startswith(_FORMULA_STARTS) or text.startswith(("\t", "\r"))
    return "'" * is_formula + text


def _cell(text: str, row: Row, delimiter: str) -> str:
    if delimiter == "\t":
        is_special = row.follows_quoting and text.startswith('"')
    else:
        # The reader may take the table for one with another delimiter.
        is_special = any(mark in text for mark in '",;\t')
    if is_special or any(mark in text for mark in (delimiter, "\r", "\n")):
        return '"' + text.replace('"', '""') + '"'
    return text
