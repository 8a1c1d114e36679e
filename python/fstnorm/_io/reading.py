"""Opens users' files, in any format, as batches of records."""

import gzip
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from io import BufferedIOBase
from pathlib import Path
from typing import cast

from fstnorm._errors import FstnormError
from fstnorm._io import conllu, json_lines, norm, table, text
from fstnorm._io.lines import open_bytes
from fstnorm._io.record import Record, Request
from fstnorm._io.source import Source

STANDARD_INPUT = "-"
FORMATS: dict[str, Callable[[Source, Request], Iterator[Record]]] = {
    "text": text.records,
    "norm": norm.records,
    "jsonl": json_lines.records,
    "csv": partial(table.records, delimiters=",;\t|"),
    "tsv": partial(table.records, delimiters="\t"),
    "conllu": conllu.records,
}
TABLES = ("csv", "tsv")
WITH_FIELDS = ("jsonl", *TABLES)
_OTHER_EXTENSIONS = {"ndjson": "jsonl", "tab": "tsv"}
WORKBOOKS = ("xlsx", "xls", "ods", "numbers")
ARCHIVES = ("zip", "bz2", "xz", "zst")
_NOT_READ = {
    **dict.fromkeys(WORKBOOKS, "save the sheet as CSV"),
    **dict.fromkeys(ARCHIVES, "unpack it, or compress it with gzip"),
    "conll": "if it is CoNLL-U, give --format conllu",
    "json": "if it has an object on each line, give --format jsonl",
}


def is_gzipped(name: str | Path) -> bool:
    return Path(name).suffix.lower() == ".gz"


def format_of(name: str) -> str:
    extension = Path(Path(name).stem if is_gzipped(name) else name).suffix.lower()[1:]
    if extension in _NOT_READ:
        raise FstnormError(f"cannot tell how to read {name}; {_NOT_READ[extension]}")
    return extension if extension in FORMATS else _OTHER_EXTENSIONS.get(extension, "text")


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


def batches(source: Source, file_format: str, request: Request) -> Iterator[list[Record]]:
    """The records that have arrived so far. A file comes in large batches, and a line typed at a
    terminal comes at once."""
    records = FORMATS[file_format](source, request)
    if request.with_edits and file_format not in WITH_FIELDS:
        records = text.as_json_lines(records, source.encoding)
    batch: list[Record] = []
    reads = 1
    for record in records:
        batch.append(record)
        # A record may end beyond what had arrived. Such batches would else never close.
        if not source.arrived or source.reads > reads + 1:
            yield batch
            batch, reads = [], source.reads
    if batch:
        yield batch
