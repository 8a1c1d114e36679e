"""Tells a table's header from the title above it and the data below it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from fstnorm._io.fields import missing_field, position_of

MOST_ROWS_ABOVE = 30
_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d.,:/ TZ+-]*")
Rows = Sequence[Sequence[str]]
Fields = Sequence[str | None]


class Header(NamedTuple):
    # None for a table without a header.
    row: int | None
    columns: list[int]


def find_header(rows: Rows, fields: Fields) -> Header | None:
    """The first row that names the fields. One that has nothing else in it may be a title."""
    width = max(map(len, rows), default=0)
    numbers = {field: n - 1 for field in fields if 0 < (n := _number(field)) <= width}
    if len(numbers) == len(fields):
        return Header(None, [numbers[field] for field in fields])
    alone = None
    for at, cells in enumerate(rows[: MOST_ROWS_ABOVE + 1]):
        found = [numbers.get(field, position_of(field, cells)) for field in fields]
        columns = [column for column in found if column is not None]
        if columns == found and not _is_data(rows, at, columns[0], is_guess=fields[0] is None):
            if filled(cells) > 1:
                return Header(at, columns)
            alone = alone or Header(at, columns)
    return alone


def why_no_header(rows: Rows, fields: Fields) -> str:
    names = max([cells for cells in rows if filled(cells)][:5], key=filled)
    width = max(map(len, rows))
    absent = (f for f in fields if position_of(f, names) is None and not 0 < _number(f) <= width)
    field = next(absent, fields[0])
    if _number(field):
        return f"there is no column {field}, only {width}"
    return f"{missing_field(field, 'column', names)}. Without a header, give the column's number"


def filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _number(field: str | None) -> int:
    return int(field) if field and field.isdecimal() else 0


def _is_data(rows: Rows, at: int, column: int, is_guess: bool) -> bool:
    """Whether a row that has a field's name in it has it as a value: `1,merci,text`."""
    own = rows[at]
    wide = [above for above in range(at) if filled(rows[above]) >= max(2, filled(own))]
    if not wide:
        return False
    recurs = any(row[column : column + 1] == own[column : column + 1] for row in rows[at + 1 :])
    follows_names = all(map(filled, rows[wide[0] : at])) and not _has_number(rows[wide[0]])
    return _has_number(own) or recurs or (is_guess and follows_names)


def _has_number(cells: Sequence[str]) -> bool:
    return any(_NUMBER_OR_DATE.fullmatch(cell.strip()) for cell in cells)
