"""The tab-separated tables of a grammar folder."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from fstnorm._errors import FstnormError
from fstnorm._io.lines import read_lines


@dataclass(frozen=True)
class Row:
    """One row of a table, which knows where it stands so that errors can point at it."""

    cells: tuple[str, ...]
    place: str

    def error(self, problem: str) -> FstnormError:
        return FstnormError(f"{self.place}: {problem}")


def read_table(path: Path, columns: tuple[str, ...], required: int) -> Iterator[Row]:
    """Yield rows padded to `columns`, without blank lines and `#` comments."""
    for number, line in enumerate(read_lines(path), 1):
        # Spreadsheets may put cells in quotes, which are part of no word.
        line = unicodedata.normalize("NFC", line).replace('"', "").rstrip()
        if not line or line.lstrip().startswith("#"):
            continue
        cells = [cell.strip() for cell in line.split("\t")]
        row = Row((*cells, *[""] * (len(columns) - len(cells))), f"{path}, line {number}")
        if not required <= len(cells) <= len(columns):
            raise row.error(f"expected {' TAB '.join(columns)}, found {len(cells)} column(s)")
        yield row
