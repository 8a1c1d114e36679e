"""What every format is cut into: a text to normalize, and how to write the result back."""

import json
import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from itertools import count
from typing import Any, NamedTuple

from fstnorm._edit import Edit

# The names of the column or key that is read if none is given, and of those that are added.
USUAL_FIELDS = ("text", "message", "texte", "tekst", "bericht")
RESULT_FIELD = "normalized"
EDITS_FIELD = "edits"
_SURROGATE = re.compile("[\ud800-\udfff]")
_MOST_NAMES_SHOWN = 12


class Request(NamedTuple):
    field: str | None = None
    with_edits: bool = False


class Record(NamedTuple):
    # None for what only passes through, such as a header.
    text: str | None
    write: Callable[[list[Edit]], str]
    line_number: int = 0


def verbatim(output: str) -> Record:
    return Record(None, lambda _: output)


def position_of(field: str | None, names: Sequence[str]) -> int | None:
    """The name that is exactly `field`, else the first that differs from it only in case."""
    if field in names:
        return names.index(field)
    folded = list(map(_folded, names))
    wanted = USUAL_FIELDS if field is None else [_folded(field)]
    return next((folded.index(name) for name in wanted if name in folded), None)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()).casefold())


def missing_field(field: str | None, sort: str, names: Sequence[str]) -> str:
    shown = ", ".join(repr(name[:40]) for name in names[:_MOST_NAMES_SHOWN]) or "none"
    if field is None:
        return f"name the {sort} to normalize with --field; found {shown}"
    return f"no {sort} is named {field!r}; found {shown}"


def unused_name(name: str, taken: Collection[str]) -> str:
    """So that normalizing a result again adds to it, and replaces nothing."""
    folded = set(map(_folded, taken))
    names = (f"{name}_{number}" if number > 1 else name for number in count(1))
    return next(each for each in names if each not in folded)


def edits_as_data(edits: list[Edit]) -> list[dict[str, Any]]:
    return [
        {
            "start": edit.start,
            "end": edit.end,
            "source": edit.source,
            "replacement": edit.replacement,
            "kinds": sorted(edit.kinds),
            "confidence": round(edit.confidence, 4),
        }
        for edit in edits
    ]


def as_json(value: Any, encoding: str) -> str:
    """Readable where the encoding allows. Half of an emoji, as cut-off tweets have, is escaped."""
    text = json.dumps(value, ensure_ascii=not encoding.startswith("utf"))
    return _SURROGATE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
