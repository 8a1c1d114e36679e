"""`fstnorm evaluate`."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fstnorm._cli import flags
from fstnorm._cli.console import write_lines

ABOUT = "measure against gold files, as JSON"


def add_arguments(parser: ArgumentParser) -> None:
    about = "a .norm file, or raw TAB gold lines"
    parser.add_argument("gold", type=Path, nargs="+", metavar="GOLD", help=about)
    parser.add_argument("--clean", action="store_true", help="GOLD is standard text, to be kept")
    about = "print a table with the files side by side"
    parser.add_argument("--table", action="store_true", help=about)
    flags.add_normalizer_options(parser)


def run(arguments: Namespace) -> None:
    from fstnorm import _evaluate

    measure = _evaluate.evaluate_clean if arguments.clean else _evaluate.evaluate
    normalizer = flags.normalizer_of(arguments)
    by_file = {str(path): measure(normalizer, path) for path in arguments.gold}
    if arguments.table:
        write_lines(_side_by_side(by_file))
    else:
        figures = by_file if len(arguments.gold) > 1 else by_file[str(arguments.gold[0])]
        write_lines([json.dumps(figures, indent=2)])


def _side_by_side(by_file: dict[str, dict[str, Any]]) -> Iterator[str]:
    columns = [dict(_flattened(figures, "")) for figures in by_file.values()]
    names = dict.fromkeys(name for column in columns for name in column)
    rows = [["", *by_file], *([name, *(c.get(name, "") for c in columns)] for name in names)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *cells in rows:
        yield "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])


def _flattened(figures: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for name, value in figures.items():
        if not isinstance(value, dict):
            yield prefix + name, "" if value is None else str(value)
        elif name != "by_kind":
            yield from _flattened(value, f"{prefix}{name}.")
