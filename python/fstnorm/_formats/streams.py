"""Normalizes a stream of bytes in one of the input formats, a batch at a time."""

from collections.abc import Callable, Iterator
from io import BufferedIOBase
from itertools import groupby

from fstnorm._errors import FstnormError
from fstnorm._formats import norm
from fstnorm._lines import BYTE_ORDER_MARK, decode
from fstnorm._normalizer import Normalizer

MAX_LINE_BYTES = 16 << 20
_READ_BYTES = 1 << 18


def line_batches(stream: BufferedIOBase, name: str) -> Iterator[list[str]]:
    """The whole lines that have arrived so far, with their endings. A file comes in large batches,
    and a line typed at a terminal comes at once."""
    unfinished = bytearray()
    lines_read = 0
    while block := stream.read1(_READ_BYTES):
        *whole, rest = block.split(b"\n")
        if len(unfinished) + len(whole[0] if whole else rest) > MAX_LINE_BYTES:
            raise FstnormError(f"{name}, line {lines_read + 1}: longer than the limit of 16 MiB")
        if whole:
            whole[0] = bytes(unfinished) + whole[0]
            unfinished.clear()
            yield [decode(line, name, n) + "\n" for n, line in enumerate(whole, lines_read + 1)]
            lines_read += len(whole)
        unfinished += rest
    if unfinished:
        yield [decode(bytes(unfinished), name, lines_read + 1)]


def _text(normalizer: Normalizer, stream: BufferedIOBase, name: str) -> Iterator[str]:
    for lines in line_batches(stream, name):
        yield "".join(normalizer.normalize_many(lines))


def _norm(normalizer: Normalizer, stream: BufferedIOBase, name: str) -> Iterator[str]:
    lines = (line for batch in line_batches(stream, name) for line in batch)
    numbered = (
        (n, line.removeprefix(BYTE_ORDER_MARK) if n == 1 else line)
        for n, line in enumerate(lines, 1)
    )
    for filled, group in groupby(numbered, lambda each: bool(each[1].strip())):
        rows = [
            (n, line.rstrip("\r\n"), "\r\n" if line.endswith("\r\n") else "\n") for n, line in group
        ]
        if not filled:
            yield "".join(ending for _, _, ending in rows)
            continue
        tokens = [norm.parse_row(line, name, n).raw for n, line, _ in rows]
        cells = norm.normalized_tokens(tokens, normalizer.edits(" ".join(tokens)))
        yield "".join(
            f"{raw}\t{cell}{row[2]}" for raw, cell, row in zip(tokens, cells, rows, strict=True)
        )


FORMATS: dict[str, Callable[[Normalizer, BufferedIOBase, str], Iterator[str]]] = {
    "text": _text,
    "norm": _norm,
}
