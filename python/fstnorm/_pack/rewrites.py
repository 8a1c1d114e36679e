"""The rows of a grammar's tables: `typed TAB standard TAB cost`."""

import math
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from fstnorm._io.grammar_tables import Row, read_table
from fstnorm._kinds import KINDS
from fstnorm._pack.language import word_key

# The rows of these tables are whole words, so they need no anchors.
TABLE_KINDS = ("abbreviation", "dialect")


class Rewrite(NamedTuple):
    """`typed` may start with `^` and end with `$`, which tie it to the edges of a word."""

    typed: str
    standard: str
    cost: float
    kind: str

    @property
    def letters(self) -> str:
        return self.typed.removeprefix("^").removesuffix("$")

    @property
    def place(self) -> str:
        """Where in a word it applies: one of `stack.PLACES`."""
        at_start, at_end = self.typed.startswith("^"), self.typed.endswith("$")
        if at_start and at_end:
            return "word"
        if at_start:
            return "proclitic" if self.standard.endswith((" ", "'")) and self.letters else "start"
        if at_end:
            return "enclitic" if self.standard.startswith(" ") and self.letters else "end"
        return "inside"


def read_rewrites(path: Path, kind: str) -> Iterator[Rewrite]:
    for row in read_table(path, ("typed", "standard", "cost", "kind"), required=2):
        typed_forms, standard_forms, _, own_kind = row.cells
        cost = _cost(row)
        if own_kind and own_kind not in KINDS:
            raise row.error(f"expected a kind, one of {', '.join(KINDS)}; found {own_kind!r}")
        for typed, standard in product(
            word_key(typed_forms).split("|"), word_key(standard_forms).replace("_", " ").split("|")
        ):
            anchored = f"^{typed}$" if kind in TABLE_KINDS else typed
            rewrite = Rewrite(anchored, standard, cost, own_kind or kind)
            if " " in typed:
                raise row.error(f"expected one typed word, found {typed!r}")
            if rewrite.place == "word" and not (rewrite.letters and standard):
                raise row.error("expected a typed word and its standard form; one is empty")
            if rewrite.letters != standard:
                yield rewrite


def _cost(row: Row) -> float:
    try:
        cost = float(row.cells[2] or 0)
    except ValueError:
        cost = math.nan
    if not 0 <= cost < math.inf:
        raise row.error(f"expected a cost of 0 or more, such as 1.5; found {row.cells[2]!r}")
    return cost


def write_rewrites(path: Path, rewrites: Iterable[Rewrite], origin: str) -> None:
    rows = [f"{r.typed}\t{r.standard.replace(' ', '_')}\t{r.cost:.2f}\t{r.kind}" for r in rewrites]
    header = f"# Rewrites {origin}: typed, standard, cost, kind."
    path.write_text("\n".join([header, *rows, ""]), encoding="utf-8")
