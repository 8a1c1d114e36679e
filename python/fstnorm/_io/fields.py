"""The columns or keys that are read, and those that are added beside them."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from itertools import count

from fstnorm._edit import Edit, apply_edits
from fstnorm._io.record import Request, as_json, edits_as_data

USUAL_FIELDS = ("text", "message", "texte", "tekst", "bericht")
RESULT_FIELD = "normalized"
EDITS_FIELD = "edits"
_MOST_NAMES_SHOWN = 12
# What people call the two columns of a list of corrections, in the built-in languages.
_BEFORE = frozenset(
    [
        "abbreviation",
        "abréviation",
        "afkorting",
        "avant",
        "before",
        "bron",
        "brut",
        "erreur",
        "error",
        "faute",
        "find",
        "fout",
        "from",
        "incorrect",
        "informal",
        "input",
        "message",
        "misspelling",
        "mot",
        "noisy",
        "old",
        "original",
        "origineel",
        "raw",
        "ruw",
        "search",
        "sms",
        "source",
        "src",
        "tekst",
        "term",
        "terme",
        "text",
        "texte",
        "token",
        "typed",
        "typo",
        "van",
        "woord",
        "word",
        "wrong",
    ]
)
_AFTER = frozenset(
    [
        "after",
        "après",
        "cible",
        "clean",
        "correct",
        "corrected",
        "correctie",
        "correction",
        "corrigé",
        "doel",
        "expansion",
        "formal",
        "gold",
        "goed",
        "label",
        "naar",
        "new",
        "norm",
        "normalisation",
        "normalisé",
        "normalization",
        "normalized",
        "output",
        "reference",
        "remplacement",
        "replace",
        "replacement",
        "right",
        "standaard",
        "standard",
        "target",
        "tgt",
        "to",
        "trg",
        "vervanging",
    ]
)


def position_of(field: str | None, names: Sequence[str]) -> int | None:
    """The name that is exactly `field`, else the first that differs from it only in case."""
    if field in names:
        return names.index(field)
    found = list(map(folded, names))
    wanted = USUAL_FIELDS if field is None else [folded(field)]
    return next((found.index(name) for name in wanted if name in found), None)


def names_a_pair(cells: Sequence[str]) -> bool:
    """Whether a first row of two cells is a header, such as `source` and `replacement`."""
    words = [re.split("[ _]", folded(cell)) for cell in cells]
    if len(words) != 2 or max(map(len, words)) > 2:
        return False
    return _BEFORE.issuperset(words[0]) and words[1][0] in _AFTER


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()).casefold())


def missing_field(field: str | None, sort: str, names: Sequence[str]) -> str:
    shown = ", ".join(repr(name[:40]) for name in names[:_MOST_NAMES_SHOWN]) or "none"
    if field is None:
        return f"name the {sort} to normalize with --field; found {shown}"
    return f"no {sort} is named {field!r}; found {shown}"


def added_names(request: Request, taken: Collection[str]) -> list[str]:
    """None is in use, so that normalizing a result again adds to it, and replaces nothing."""
    used, added = set(map(folded, taken)), []
    for field in request.fields:
        for stem in (RESULT_FIELD, EDITS_FIELD)[: 1 + request.with_edits]:
            name = f"{stem}_{field}" if len(request.fields) > 1 else stem
            numbered = (f"{name}_{number}" if number > 1 else name for number in count(1))
            added.append(next(each for each in numbered if folded(each) not in used))
            used.add(folded(added[-1]))
    return added


def added_cells(
    request: Request, texts: Sequence[str], edits: Sequence[list[Edit]], encoding: str = "utf-8"
) -> list[str]:
    """What goes under `added_names` in a table."""
    cells = []
    for text, own in zip(texts, edits, strict=True):
        cells.append(apply_edits(text, own))
        if request.with_edits:
            cells.append(as_json(edits_as_data(own), encoding))
    return cells
