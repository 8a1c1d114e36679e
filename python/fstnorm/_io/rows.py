"""The rows of a delimited table, each with the text that it was read from."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from fstnorm._io.source import MAX_RECORD_BYTES, Source, byte_length, split_ending

csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_RECORD_BYTES))
# Some spreadsheets on macOS end their rows in a carriage return alone.
_AFTER_LONE_RETURN = re.compile(r"(?<=\r)(?=[^\n])")
_BAD_QUOTE = 'a quoted cell is not closed, or has a quote inside it that is not doubled ("")'
_ONE_CELL_OR_SEVERAL = (
    "a quote opens here and closes on a later line; give --format csv if that is one cell,"
    " or --format text if each line is a message"
)


class Row(NamedTuple):
    cells: list[str]
    # As it stands in the file, without its ending.
    written: str
    ending: str
    line_number: int
    # False for a tab-separated row whose quotation marks are only text.
    follows_quoting: bool = True


def next_line(source: Source) -> str | None:
    line = next(source, None)
    if line and "\r" in line[:-2]:
        line, *rest = _AFTER_LONE_RETURN.split(line)
        source.arrived.extendleft(reversed(rest))
    return line


def read_rows(source: Source, delimiter: str, may_be_unquoted: bool) -> Iterator[Row]:
    width = 0
    while first := next_line(source):
        number, lines = source.line_number, [first]
        try:
            cells = next(csv.reader(_going_on(lines, source), delimiter=delimiter, strict=True))
        except OverflowError:
            if delimiter != "\t":
                raise source.too_long("row, or one with an unclosed quote,", number) from None
            cells = None
        except csv.Error:
            if delimiter != "\t":
                raise source.error(_BAD_QUOTE, number) from None
            cells = None
        if cells is None or (delimiter == "\t" and _joins_rows(cells, lines, width)):
            # Most programs that write tabs quote nothing.
            source.put_back(lines[1:])
            written, ending = split_ending(first)
            row = Row(written.split("\t"), written, ending, number, follows_quoting=False)
        elif may_be_unquoted and len(lines) > 1 and len(cells) == 1 >= width:
            raise source.error(_ONE_CELL_OR_SEVERAL, number)
        else:
            row = Row(cells, *split_ending("".join(lines)), number)
        width = width or len(row.cells)
        yield row


def _joins_rows(cells: list[str], lines: list[str], width: int) -> bool:
    """Whether quotes that open one message and close another have swallowed the tabs between."""
    counts = [line.count("\t") + 1 for line in lines if line.strip()]
    return any("\t" in cell for cell in cells) and all(
        1 < count <= (width or counts[0]) for count in counts
    )


def _going_on(lines: list[str], source: Source) -> Iterator[str]:
    """The one line in `lines`, and then as many more as are asked for, which are added to it."""
    yield lines[0]
    size = byte_length(lines[0])
    while line := next_line(source):
        lines.append(line)
        if (size := size + byte_length(line)) > MAX_RECORD_BYTES:
            raise OverflowError
        yield line
