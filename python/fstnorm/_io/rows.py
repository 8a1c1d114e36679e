"""The rows of a delimited table, each with the text that it was read from."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from fstnorm._io.source import MAX_RECORD_BYTES, Source, byte_length, split_ending

# Some spreadsheets on macOS end their rows in a carriage return alone.
_AFTER_LONE_RETURN = re.compile(r"(?<=\r)(?=[^\n])")


class Row(NamedTuple):
    cells: list[str]
    # As it stands in the file, without its ending.
    written: str
    ending: str
    line_number: int
    # False for a tab-separated row whose quotation marks are only text.
    follows_quoting: bool = True

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)


def next_line(source: Source) -> str | None:
    line = next(source, None)
    if line and "\r" in line[:-2]:
        line, *rest = _AFTER_LONE_RETURN.split(line)
        source.arrived.extendleft(reversed(rest))
    return line


def read_rows(source: Source, delimiter: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_RECORD_BYTES))
    while first := next_line(source):
        number, lines = source.line_number, [first]
        try:
            cells = next(csv.reader(_going_on(lines, source), delimiter=delimiter, strict=True))
        except (csv.Error, OverflowError) as error:
            if delimiter == "\t":
                # Most programs that write tabs quote nothing.
                source.put_back(lines[1:])
                written, ending = split_ending(first)
                yield Row(written.split("\t"), written, ending, number, follows_quoting=False)
                continue
            if isinstance(error, OverflowError):
                raise source.too_long("row, or one with an unclosed quote,", number) from None
            raise source.error(
                'a quoted cell is not closed, or has a quote inside it that is not doubled ("")',
                number,
            ) from None
        yield Row(cells, *split_ending("".join(lines)), number)


def _going_on(lines: list[str], source: Source) -> Iterator[str]:
    """The one line in `lines`, and then as many more as are asked for, which are added to it."""
    yield lines[0]
    size = byte_length(lines[0])
    while line := next_line(source):
        lines.append(line)
        if (size := size + byte_length(line)) > MAX_RECORD_BYTES:
            raise OverflowError
        yield line
