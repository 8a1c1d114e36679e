"""What every format is cut into: the texts to normalize, and how to write the results back."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from fstnorm._edit import Edit

_SURROGATE = re.compile("[\ud800-\udfff]")


class Request(NamedTuple):
    # The columns or keys to normalize. None stands for one of the usual names.
    fields: Sequence[str | None] = (None,)
    with_edits: bool = False
    guards_formulas: bool = True
    sheet: str | None = None
    # Whether the output is to take the place of the input.
    in_place: bool = False
    # Whether edits are only applied, so that one may stand for many, and a record for many lines.
    joined: bool = False


class Record(NamedTuple):
    # Empty for what only passes through, such as a header.
    texts: Sequence[str]
    # Takes the edits of each text. Records are written once, and in order.
    write: Callable[..., str | bytes]
    line_number: int = 0
    # For texts that have markup in them.
    allows: Callable[[Edit], bool] | None = None

    def allowed(self, edits: list[list[Edit]]) -> list[list[Edit]]:
        return [list(filter(self.allows, own)) for own in edits] if self.allows else edits


def verbatim(output: str) -> Record:
    return Record((), lambda: output)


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


def as_json(value: Any, encoding: str = "utf-8") -> str:
    """Readable where the encoding allows. Half of an emoji, as cut-off tweets have, is escaped."""
    text = json.dumps(value, ensure_ascii=not encoding.startswith("utf"))
    return _SURROGATE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
