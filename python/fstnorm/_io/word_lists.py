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


def read_keep(keep: File | Iterable[str], is_exact: bool = False) -> tuple[str, ...]:
    if isinstance(keep, str | os.PathLike):
        keep = _words_to_keep(Path(keep))
    words = (_text(word, "keep") for word in keep)
    return tuple(sorted({word if is_exact else phrase_key(word) for word in words} - {""}))


def read_replace(*tables: Replacements) -> tuple[tuple[str, str], ...]:
    """Each source as it was given, and its replacement."""
    found: dict[str, tuple[str, str]] = {}
    for place, source, replacement in (row for each in tables for row in _pairs(each, "replace")):
        if found.setdefault(phrase_key(source), (source, replacement))[1] != replacement:
            raise FstnormError(f"{place}: {source!r} has another replacement already")
    return tuple(sorted(found.values()))


def read_reject(*tables: Replacements) -> tuple[tuple[str, str], ...]:
    return tuple(sorted({row[1:] for each in tables for row in _pairs(each, "reject")}))


def _pairs(table: Replacements, option: str) -> Iterator[tuple[str, str, str]]:
    """Where each pair stands, its source and its replacement."""
    if isinstance(table, str | os.PathLike):
        rows = list(_rows(Path(table), "source TAB replacement"))
        rows = rows[bool(rows) and names_a_pair(rows[0][1]) :]
    else:
        pairs = list(table.items() if isinstance(table, Mapping) else table)
        if not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs):
            raise TypeError(
                f"expected a file, a mapping or pairs for {option}, found {type(table).__name__}"
            )
        rows = [(option, [_text(cell, option) for cell in pair]) for pair in pairs]
    for place, (source, replacement) in rows:
        if not (source and replacement) or not replacement.replace("\xa0", "").isprintable():
            raise FstnormError(f"{place}: expected a word and a replacement of one line for it")
        yield place, source, replacement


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
