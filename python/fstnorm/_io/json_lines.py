"""JSON Lines. The new keys are spliced in, so that the rest of a line stays as it was written."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

from fstnorm._edit import Edit, apply_edits
from fstnorm._io.fields import added_names, missing_field, position_of
from fstnorm._io.record import Record, Request, as_json, edits_as_data, verbatim
from fstnorm._io.source import LONE_RETURN, Source

_ABSENT = object()


class _Number(str):
    """As it was written: `1e400` fits no float."""


_DECODER = json.JSONDecoder(
    parse_float=_Number, parse_int=_Number, parse_constant=lambda _: None, strict=False
)


def records(source: Source, request: Request) -> Iterator[Record]:
    unseen, names = list(request.fields), None
    for line in source:
        if not line.strip():
            yield verbatim(line)
            continue
        members = _parsed(line, source)
        names = names or list(members)
        values = [_value_at(field, members) for field in request.fields]
        for field, value in zip(request.fields, values, strict=True):
            if isinstance(value, list | dict):
                raise source.error(
                    f"expected text in {field or 'the message'!r}, found nested data;"
                    " name a key inside it, as in --field review.text"
                )
            if value is not _ABSENT and field in unseen:
                unseen.remove(field)
        texts = [value if type(value) is str else "" for value in values]
        write = partial(_written, line, members, values, request, source.encoding)
        yield Record(texts, write, source.line_number)
    # Some objects may lack a key. If all of them do, its name is mistaken.
    if unseen and names is not None:
        raise source.error(missing_field(unseen[0], "key", names), 1)


def _value_at(field: str | None, value: Any) -> Any:
    """A key that has a dot in it comes before a path."""
    if isinstance(value, list):
        value = {str(number): item for number, item in enumerate(value)}
    if not isinstance(value, dict):
        return None if value is None else _ABSENT
    names = list(value)
    if (position := position_of(field, names)) is not None:
        return value[names[position]]
    outer, dot, inner = (field or "").partition(".")
    return _value_at(inner, _value_at(outer, value)) if dot else _ABSENT


def _parsed(line: str, source: Source) -> dict[str, Any]:
    try:
        fields = _DECODER.decode(line)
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
    members: dict[str, Any],
    values: list[Any],
    request: Request,
    encoding: str,
    *edits: list[Edit],
) -> str:
    added = []
    for value, own in zip(values, edits, strict=True):
        if type(value) is str:
            value = apply_edits(value, own)
        is_number = isinstance(value, _Number)
        added.append(value if is_number else as_json(None if value is _ABSENT else value, encoding))
        if request.with_edits:
            added.append(as_json(edits_as_data(own), encoding))
    named = zip(added_names(request, members), added, strict=True)
    spliced = ", ".join(f"{as_json(name, encoding)}: {value}" for name, value in named)
    before, _, after = line.rpartition("}")
    return f"{before}{', ' if members else ''}{spliced}}}{after}"
