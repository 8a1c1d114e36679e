"""Pronunciation dictionaries, each read into lower-case words and IPA segments."""

import csv
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from fstnorm._io.grammar_tables import read_table
from fstnorm._io.lines import read_lines

Phones = tuple[str, ...]
Dictionary = dict[str, list[Phones]]

_LIAISON = "‿"
_LEXIQUE_TO_IPA = {
    "E": "ɛ", "O": "ɔ", "2": "ø", "9": "œ", "°": "ə", "5": "ɛ̃", "1": "œ̃", "@": "ɑ̃", "§": "ɔ̃",
    "8": "ɥ", "R": "ʁ", "S": "ʃ", "Z": "ʒ", "N": "ɲ", "G": "ŋ", "g": "ɡ",
}  # fmt: skip


def lexique_rows(path: Path) -> Iterator[dict[str, str]]:
    """Yield Lexique's rows, keyed by column names without their numbers."""
    with path.open(encoding="latin-1", newline="") as file:
        rows = csv.reader(file, delimiter="\t")
        names = [name.partition("_")[2] for name in next(rows)]
        for row in rows:
            yield dict(zip(names, row, strict=False))


def _wikipron(path: Path) -> Iterator[tuple[str, Phones]]:
    for row in read_table(path, ("word", "phones"), required=2):
        word, segments = row.cells
        # Acronyms are spelled out, and a liaison form is not how the word sounds by itself.
        if not word.isupper() and not segments.endswith(_LIAISON):
            yield word, tuple(phone for phone in segments.split() if phone != _LIAISON)


def _lexique(path: Path) -> Iterator[tuple[str, Phones]]:
    for row in lexique_rows(path):
        yield row["ortho"], tuple(_LEXIQUE_TO_IPA.get(sign, sign) for sign in row["phon"])


def _ipa_dict(path: Path) -> Iterator[tuple[str, Phones]]:
    for line in read_lines(path):
        word, _, transcriptions = line.partition("\t")
        for transcription in transcriptions.split(","):
            yield word, tuple(re.findall(r"[^\W\dːˈˌ_]ː?", transcription))


_READERS: dict[str, Callable[[Path], Iterator[tuple[str, Phones]]]] = {
    "wikipron": _wikipron,
    "lexique": _lexique,
    "ipa-dict": _ipa_dict,
}


def read_dictionary(path: Path, file_format: str) -> Dictionary:
    dictionary: Dictionary = {}
    for word, phones in _READERS[file_format](path):
        known = dictionary.setdefault(word.lower().replace("’", "'"), [])
        if phones and phones not in known:
            known.append(phones)
    return {word: known for word, known in dictionary.items() if known}
