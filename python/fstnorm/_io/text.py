"""Plain text: a message a line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from operator import add

from fstnorm._edit import Edit, apply_edits
from fstnorm._io.fields import EDITS_FIELD, RESULT_FIELD
from fstnorm._io.record import Record, Request, as_json, edits_as_data, verbatim
from fstnorm._io.source import Source, split_ending


def records(source: Source, request: Request) -> Iterator[Record]:
    for line in source:
        # Only in a file that has no newline at all is a lone CR the end of a line.
        is_whole_file = source.line_number == 1 and not line.endswith("\n")
        own = re.findall(r"[^\r]*\r|[^\r]+", line) if is_whole_file else [line]
        is_one_record = request.joined and not request.with_edits
        groups = [own + source.take_arrived()] if is_one_record else [[each] for each in own]
        for number, lines in enumerate(groups, source.line_number):
            texts, endings = zip(*map(split_ending, lines), strict=True)
            yield Record(texts, partial(_written, texts, endings), number)


def _written(texts: Sequence[str], endings: Sequence[str], *edits: list[Edit]) -> str:
    return "".join(map(add, map(apply_edits, texts, edits), endings))


def as_json_lines(found: Iterable[Record], encoding: str) -> Iterator[Record]:
    """`--edits` for the formats that have no place for them: an object for each message."""

    def written(text: str, edits: list[Edit]) -> str:
        result = {RESULT_FIELD: apply_edits(text, edits), EDITS_FIELD: edits_as_data(edits)}
        return as_json({"text": text, **result}, encoding) + "\n"

    for record in found:
        if record.texts:
            yield record._replace(write=partial(written, record.texts[0]))
        else:
            yield verbatim("")
