"""The files that `normalize`, `diff` and `review` read, and the edits of their records."""

import codecs
import gc
import os
import select
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from io import BufferedIOBase
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from fstnorm._cli import flags
from fstnorm._cli.console import spare
from fstnorm._cli.progress import progress_through
from fstnorm._edit import Edit
from fstnorm._errors import FstnormError
from fstnorm._io import reading
from fstnorm._io.formats import FORMATS, format_of
from fstnorm._io.lines import open_bytes
from fstnorm._io.output import is_stream
from fstnorm._io.record import Record, Request
from fstnorm._io.source import Source
from fstnorm._threads import in_order


class Batch(NamedTuple):
    source: Source
    file_format: str
    records: list[Record]
    # For each record, those of each of its texts.
    edits: list[list[list[Edit]]]

    def messages(self) -> Iterator[tuple[int, str, list[Edit]]]:
        """Each text, after the number of its line or row."""
        for record, edits in zip(self.records, self.edits, strict=True):
            for text, own in zip(record.texts, edits, strict=True):
                yield record.line_number, text, own


def add_arguments(parser: ArgumentParser) -> None:
    about = "may be gzipped (default: standard input)"
    parser.add_argument("files", nargs="*", metavar="FILE", help=about)
    add_format_options(parser)
    about = "how many threads to use (default: 1)"
    parser.add_argument("-j", "--jobs", type=flags.count, default=1, metavar="N", help=about)
    flags.add_output(parser)
    flags.add_normalizer_options(parser)


def add_format_options(parser: ArgumentParser) -> None:
    about = "default: by the extension, else text"
    parser.add_argument("--format", choices=FORMATS, help=about)
    about = "a column or key, such as text or review.text, or a column's number; may be repeated"
    parser.add_argument("--field", action="append", default=[], metavar="NAME", help=about)
    parser.add_argument("--sheet", metavar="NAME", help="of a workbook (default: the first)")
    about = "of the input, such as cp1252; normalize writes the same (default: utf-8)"
    parser.add_argument("--encoding", type=_encoding, default="utf-8", metavar="NAME", help=about)


def _encoding(name: str) -> str:
    try:
        "\n".encode(name)
    except (LookupError, ValueError):
        raise ArgumentTypeError(f"unknown encoding {name!r}") from None
    return codecs.lookup(name).name


def formats_of(names: Sequence[str], arguments: Namespace) -> list[str]:
    """A file that cannot be read is reported before any output."""
    found = []
    for name in names:
        if name == reading.STANDARD_INPUT:
            if not sys.stdin:
                raise FstnormError("standard input is closed")
        # A pipe can be opened only once.
        elif not Path(name).is_fifo():
            open_bytes(Path(name)).close()
        file_format = arguments.format or format_of(name) or "text"
        if arguments.field and not FORMATS[file_format].has_fields:
            raise FstnormError(
                f"--field is for tables and jsonl, and the input is read as {file_format};"
                " give --format"
            )
        if arguments.sheet and file_format != "xlsx":
            raise FstnormError(f"--sheet is for xlsx, and the input is read as {file_format}")
        found.append(file_format)
    return found


def names_of(arguments: Namespace) -> list[str]:
    return arguments.files or [reading.STANDARD_INPUT]


def request_of(arguments: Namespace) -> Request:
    return Request(list(dict.fromkeys(arguments.field)) or [None], sheet=arguments.sheet)


def spare_inputs(arguments: Namespace, may_replace_messages: bool = False) -> None:
    lists = [*arguments.keep, *arguments.keep_exact, *arguments.replace, *arguments.reject]
    spare([*lists, *arguments.grammar], arguments.output)
    if not (may_replace_messages and arguments.output and not is_stream(arguments.output)):
        spare(names_of(arguments), arguments.output)


@contextmanager
def _opened(name: str, arguments: Namespace) -> Iterator[tuple[Source, BufferedIOBase]]:
    with reading.opened(name, arguments.encoding) as (source, file):
        if not (arguments.format or format_of(name)):
            reading.refuse_other_than_text(source)
        yield source, file


def messages_in(names: Sequence[str], arguments: Namespace) -> Iterator[str]:
    for name, file_format in zip(names, formats_of(names, arguments), strict=True):
        with _opened(name, arguments) as (source, _):
            for batch in reading.batches(source, file_format, request_of(arguments)):
                yield from (text for record in batch for text in record.texts if text)


def edited_batches(arguments: Namespace, request: Request) -> Generator[Batch, None, None]:
    names = names_of(arguments)
    formats = formats_of(names, arguments)
    # Normalizing makes no reference cycles, and looking for them takes a twentieth of the time.
    gc.disable()
    normalizer = flags.normalizer_of(arguments)

    def edited(records: list[Record]) -> tuple[list[Record], list[list[list[Edit]]]]:
        found = iter(normalizer._edits_of([t for r in records for t in r.texts], request.joined))
        return records, [r.allowed(list(islice(found, len(r.texts)))) for r in records]

    for name, file_format in zip(names, formats, strict=True):
        with (
            _opened(name, arguments) as (source, file),
            progress_through(source, file, beside_output=not arguments.output) as show_progress,
        ):
            batches = reading.batches(source, file_format, request)
            is_last_for_now = partial(_input_pauses, file)
            for records, edits in in_order(edited, batches, arguments.jobs, is_last_for_now):
                yield Batch(source, file_format, records, edits)
                show_progress()


def _input_pauses(file: BufferedIOBase, _: list[Record]) -> bool:
    """Whether reading on would wait, so that all that has arrived must be answered first."""
    return not file.seekable() and (os.name == "nt" or not select.select([file], [], [], 0)[0])
