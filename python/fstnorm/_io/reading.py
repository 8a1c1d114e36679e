"""Opens users' files, in any format, as batches of records."""

import gzip
import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import BufferedIOBase
from itertools import islice
from pathlib import Path
from typing import cast

from fstnorm._errors import FstnormError
from fstnorm._io import formats, text
from fstnorm._io.formats import FORMATS, is_gzipped
from fstnorm._io.layout import delimiter_of_table
from fstnorm._io.lines import open_bytes
from fstnorm._io.record import Record, Request
from fstnorm._io.source import Source

STANDARD_INPUT = "-"
_BATCH_RECORDS = 1000


@contextmanager
def opened(name: str, encoding: str) -> Iterator[tuple[Source, BufferedIOBase]]:
    """The lines of a file, and the file itself, whose position tells the progress."""
    with ExitStack() as stack:
        if name == STANDARD_INPUT:
            file, name = cast(BufferedIOBase, sys.stdin.buffer), "standard input"
        else:
            file = stack.enter_context(open_bytes(Path(name)))
        stream = stack.enter_context(gzip.GzipFile(fileobj=file)) if is_gzipped(name) else file
        yield Source(stream, name, encoding), file


def refuse_other_than_text(source: Source) -> None:
    """For input whose format nothing has named: its keys and labels would be taken for words."""
    lines, likely = source.peek(), None
    if delimiter := delimiter_of_table(lines):
        likely = "tsv" if delimiter == "\t" else "csv"
    with suppress(ValueError, RecursionError):
        if lines and lines[0].startswith('{"') and json.loads(lines[0]):
            likely = "jsonl"
    if likely:
        raise FstnormError(
            f"{source.name} looks like {likely}; give --format {likely},"
            " or --format text to normalize whole lines"
        )


def batches(source: Source, file_format: str, request: Request) -> Iterator[list[Record]]:
    """The records that have arrived so far. A file comes in large batches, and a line typed at a
    terminal comes at once."""
    records = formats.records(source, file_format, request)
    if request.with_edits and not FORMATS[file_format].has_fields:
        records = text.as_json_lines(records, source.encoding)
    batch: list[Record] = []
    reads = 1
    for record in records:
        batch.append(record)
        if source.ended or FORMATS[file_format].is_binary:
            batch += islice(records, _BATCH_RECORDS)
        # A record may end beyond what had arrived. Such batches would else never close.
        if not source.arrived or source.reads > reads + 1:
            yield batch
            batch, reads = [], source.reads
    if batch:
        yield batch
