"""JSON Lines. The new keys are spliced in, so that the rest of a line stays as it was written."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

from fstnorm._edit import Edit, apply_edits
from fstnorm._io.record import (
    EDITS_FIELD,
    RESULT_FIELD,
    Record,
    Request,
    as_json,
    edits_as_data,
    missing_field,
    position_of,
    unused_name,
    verbatim,
)
from fstnorm._io.source import LONE_RETURN, Source


def records(source: Source, request: Request) -> Iterator[Record]:
    field_seen = False
    for line in source:
        if not line.strip():
            yield verbatim(line)
            continue
        fields = _parsed(line, source)
        position = position_of(request.field, names := list(fields))
        # Some objects may lack the key. If all that have arrived do, its name is mistaken.
        field_seen = field_seen or position is not None
        if not field_seen and not any(map(str.strip, source.arrived)):
            raise source.error(missing_field(request.field, "key", names))
        value = None if position is None else fields[names[position]]
        if isinstance(value, list | dict):
            raise source.error(
                f"expected text in {names[position or 0]!r}, found nested data;"
                " only a key at the top level can be normalized"
            )
        write = partial(_written, line, fields, value, request, source.encoding)
        yield Record(value if isinstance(value, str) else None, write, source.line_number)


def _parsed(line: str, source: Source) -> dict[str, Any]:
    try:
        fields = json.loads(line, strict=False)
    except (ValueError, RecursionError) as error:
        if "}\r{" in line:
            raise source.error(LONE_RETURN) from None
        problem = getattr(error, "msg", "Too large or too deep")
        raise source.error(f"expected one JSON object on each line: {problem}") from None
    if not isinstance(fields, dict):
        raise source.error("expected one JSON object on each line, found another value")
    return fields


def _written(
    line: str,
    fields: dict[str, Any],
    value: Any,
    request: Request,
    encoding: str,
    edits: list[Edit],
) -> str:
    added = {RESULT_FIELD: apply_edits(value, edits) if isinstance(value, str) else value}
    if request.with_edits:
        added[EDITS_FIELD] = edits_as_data(edits)
    members = as_json({unused_name(name, fields): new for name, new in added.items()}, encoding)
    before, _, after = line.rpartition("}")
    return f"{before}{', ' if fields else ''}{members[1:]}{after}"
