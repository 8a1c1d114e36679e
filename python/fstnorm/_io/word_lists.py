"""A user's words to keep and replacements to make, from a file or from Python's own collections."""

import csv
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from fstnorm._errors import FstnormError
from fstnorm._io.lines import read_lines
from fstnorm._pack.language import word_key

File = str | os.PathLike[str]


def phrase_key(text: str) -> str:
    return " ".join(word_key(text).split())


def read_keep(keep: File | Iterable[str]) -> tuple[str, ...]:
    if isinstance(keep, str | os.PathLike):
        # A spreadsheet ends each line with a delimiter for each of its empty columns.
        keep = (word.rstrip(",;") for _, (word,) in _rows(Path(keep), "one word"))
    return tuple(sorted({phrase_key(_text(word, "keep")) for word in keep} - {""}))


def read_replace(*tables: File | Mapping[str, str]) -> tuple[tuple[str, str], ...]:
    """Each source as it was given, and its replacement."""
    rows: list[tuple[str, list[str]]] = []
    for table in tables:
        if isinstance(table, str | os.PathLike):
            rows += _rows(Path(table), "source TAB replacement")
        elif isinstance(table, Mapping):
            rows += (("replace", [_text(cell, "replace") for cell in row]) for row in table.items())
        else:
            raise TypeError(
                f"expected a file or a mapping for replace, found {type(table).__name__}"
            )
    found: dict[str, tuple[str, str]] = {}
    for place, (source, replacement) in rows:
        if not (source and replacement) or not replacement.replace("\xa0", "").isprintable():
            raise FstnormError(f"{place}: expected a word and a replacement of one line for it")
        if found.setdefault(phrase_key(source), (source, replacement))[1] != replacement:
            raise FstnormError(f"{place}: {source!r} has another replacement already")
    return tuple(sorted(found.values()))


def _text(word: object, option: str) -> str:
    if not isinstance(word, str):
        raise TypeError(f"expected strings in {option}, found {type(word).__name__}")
    return word.strip()


def _rows(path: Path, expected: str) -> Iterator[tuple[str, list[str]]]:
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip() or line.startswith("# "):
            continue
        try:
            cells = next(csv.reader([line.strip(" ").rstrip()], delimiter="\t", strict=True))
        except csv.Error:
            cells = line.rstrip().split("\t")
        if len(cells) != 1 + expected.count("TAB"):
            raise FstnormError(
                f"{path}, line {number}: expected {expected}, found {len(cells)} column(s)"
            )
        yield f"{path}, line {number}", [cell.strip() for cell in cells]
