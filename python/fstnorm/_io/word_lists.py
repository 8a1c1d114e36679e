"""A user's words to keep and replacements to make, from a file or from Python's own collections."""

import csv
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from fstnorm._errors import FstnormError
from fstnorm._io.fields import names_a_pair
from fstnorm._io.lines import read_lines
from fstnorm._pack.language import word_key

_SECOND_COLUMN = re.compile(r'[\w"] ?[;|] ?[\w"]|[^\W\d],[\w"]|\d,[^\W\d]|",')
File = str | os.PathLike[str]
Replacements = File | Mapping[str, str] | Sequence[Sequence[str]]


def phrase_key(text: str) -> str:
    return " ".join(word_key(text).split())


def read_keep(keep: File | Iterable[str]) -> tuple[str, ...]:
    if isinstance(keep, str | os.PathLike):
        keep = _words_to_keep(Path(keep))
    return tuple(sorted({phrase_key(_text(word, "keep")) for word in keep} - {""}))


def read_replace(*tables: Replacements) -> tuple[tuple[str, str], ...]:
    """Each source as it was given, and its replacement."""
    rows: list[tuple[str, list[str]]] = []
    for table in tables:
        if isinstance(table, str | os.PathLike):
            own = list(_rows(Path(table), "source TAB replacement"))
            rows += own[bool(own) and names_a_pair(own[0][1]) :]
            continue
        pairs = table.items() if isinstance(table, Mapping) else table
        if not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs):
            raise TypeError(
                f"expected a file, a mapping or pairs for replace, found {type(table).__name__}"
            )
        rows += (("replace", [_text(cell, "replace") for cell in pair]) for pair in pairs)
    found: dict[str, tuple[str, str]] = {}
    for place, (source, replacement) in rows:
        if not (source and replacement) or not replacement.replace("\xa0", "").isprintable():
            raise FstnormError(f"{place}: expected a word and a replacement of one line for it")
        if found.setdefault(phrase_key(source), (source, replacement))[1] != replacement:
            raise FstnormError(f"{place}: {source!r} has another replacement already")
    return tuple(sorted(found.values()))


def _words_to_keep(path: Path) -> Iterator[str]:
    # A spreadsheet ends each line with a delimiter for each of its empty columns.
    rows = [(place, word.rstrip(",;")) for place, (word,) in _rows(path, "one word")]
    all_have_commas = len(rows) > 1 and all(", " in word for _, word in rows)
    for place, word in rows:
        if all_have_commas or _SECOND_COLUMN.search(word):
            raise FstnormError(f"{place}: expected one word or phrase, found a second column")
        yield word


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
