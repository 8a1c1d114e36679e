"""A marked-up document, of which only the prose is edited."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from fstnorm._edit import Edit, apply_edits
from fstnorm._io.record import Record, verbatim
from fstnorm._io.source import MAX_RECORD_BYTES, Source, byte_length

# The stretches of a document that are one paragraph's prose, in order.
Paragraph = list[range]


def records(
    source: Source,
    paragraphs: Callable[[str], Iterable[Paragraph]],
    escape: Callable[[str], str],
) -> Iterator[Record]:
    """A message runs from a paragraph's first word to its last, with the markup between them."""
    text = _whole(source)
    copied, line_number = 0, 1
    for prose in paragraphs(text):
        if not (prose := [span for span in prose if text[span.start : span.stop].strip()]):
            continue
        start, end = prose[0].start, prose[-1].stop
        yield verbatim(text[copied:start])
        line_number += text.count("\n", copied, start)
        message, editable = text[start:end], bytearray(end - start)
        for span in prose:
            editable[span.start - start : span.stop - start] = b"\1" * len(span)
        write = partial(_written, message, escape)
        yield Record([message], write, line_number, partial(_is_in_prose, editable))
        line_number += message.count("\n")
        copied = end
    yield verbatim(text[copied:])


def _whole(source: Source) -> str:
    lines, size = [], 0
    for line in source:
        lines.append(line)
        if (size := size + byte_length(line)) > MAX_RECORD_BYTES:
            raise source.too_long("document", 1)
    return "".join(lines)


def _is_in_prose(editable: bytearray, edit: Edit) -> bool:
    marks = editable[edit.start : edit.end]
    return all(mark or sign in "- " for mark, sign in zip(marks, edit.source, strict=True))


def _written(message: str, escape: Callable[[str], str], edits: list[Edit]) -> str:
    return apply_edits(message, [replace(e, replacement=escape(e.replacement)) for e in edits])
