"""The measured tables of a docs page, each between `<!-- table: NAME -->` and `<!-- end -->`."""

import re
from pathlib import Path
from typing import Any

# The first row is the header.
Table = list[list[Any]]

_MARKED = re.compile(r"(<!-- table: ([^\n]+?) -->\n).*?(<!-- end -->)", re.DOTALL)


def rewrite_tables(page: Path, tables: dict[str, Table]) -> None:
    """The page's other tables are left alone, so that several commands can share it."""
    text = page.read_text(encoding="utf-8")
    if unmarked := tables.keys() - {found[2] for found in _MARKED.finditer(text)}:
        raise ValueError(f"{page} has no markers for: {', '.join(sorted(unmarked))}")

    def rewritten(found: re.Match[str]) -> str:
        opening, name, closing = found.groups()
        return opening + _markdown(tables[name]) + closing if name in tables else found[0]

    page.write_text(_MARKED.sub(rewritten, text), encoding="utf-8")


def _markdown(table: Table) -> str:
    header, *rows = (f"| {' | '.join(map(str, row))} |\n" for row in table)
    return "".join([header, "|---" * len(table[0]) + "|\n", *rows])


def three_figures(rate: float) -> str:
    """Timings are not steady enough for more."""
    return f"{float(f'{rate:.3g}'):,.0f}"
