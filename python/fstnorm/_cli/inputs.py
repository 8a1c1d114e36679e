"""The files that `normalize`, `diff` and `review` read, and the edits of their records."""

import codecs
import gc
import os
import select
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Generator
from functools import partial
from io import BufferedIOBase
from pathlib import Path
from typing import NamedTuple

from fstnorm._cli import flags
from fstnorm._cli.console import spare
from fstnorm._cli.progress import progress_through
from fstnorm._edit import Edit
from fstnorm._errors import FstnormError
from fstnorm._io import reading
from fstnorm._io.lines import open_bytes
from fstnorm._io.record import Record, Request
from fstnorm._io.source import Source
from fstnorm._threads import in_order


class Batch(NamedTuple):
    source: Source
    file_format: str
    records: list[Record]
    edits: list[list[Edit]]


def add_arguments(parser: ArgumentParser) -> None:
    about = "may be gzipped (default: standard input)"
    parser.add_argument("files", nargs="*", metavar="FILE", help=about)
    about = "default: by the extension, else text"
    parser.add_argument("--format", choices=reading.FORMATS, help=about)
    about = "the column or key to normalize, in any letter case; or a column's number, from 1"
    parser.add_argument("--field", metavar="NAME", help=about)
    about = "of the input, such as cp1252; normalize writes the same (default: utf-8)"
    parser.add_argument("--encoding", type=_encoding, default="utf-8", metavar="NAME", help=about)
    about = "how many threads to use (default: 1)"
    parser.add_argument("-j", "--jobs", type=flags.count, default=1, metavar="N", help=about)
    flags.add_output(parser)
    flags.add_normalizer_options(parser)


def _encoding(name: str) -> str:
    try:
        "\n".encode(name)
    except (LookupError, ValueError):
        raise ArgumentTypeError(f"unknown encoding {name!r}") from None
    return codecs.lookup(name).name


def formats_of(arguments: Namespace) -> list[tuple[str, str]]:
    """Each file's name and format. One that cannot be read is reported before any output."""
    found = []
    for name in arguments.files or [reading.STANDARD_INPUT]:
        if name == reading.STANDARD_INPUT:
            if not sys.stdin:
                raise FstnormError("standard input is closed")
        # A pipe can be opened only once.
        elif not Path(name).is_fifo():
            open_bytes(Path(name)).close()
        file_format = arguments.format or reading.format_of(name)
        if arguments.field is not None and file_format not in reading.WITH_FIELDS:
            raise FstnormError(
                f"--field is for {', '.join(reading.WITH_FIELDS)}, and the input is read as"
                f" {file_format}; give --format"
            )
        found.append((name, file_format))
    return found


def spare_inputs(arguments: Namespace, may_replace_messages: bool = False) -> None:
    spare([*arguments.keep, *arguments.replace, *arguments.grammar], arguments.output)
    if not (may_replace_messages and arguments.output):
        spare(arguments.files or [reading.STANDARD_INPUT], arguments.output)


def edited_batches(arguments: Namespace, with_edits: bool = False) -> Generator[Batch, None, None]:
    files, request = formats_of(arguments), Request(arguments.field, with_edits)
    # Normalizing makes no reference cycles, and looking for them takes a twentieth of the time.
    gc.disable()
    normalizer = flags.normalizer_of(arguments)

    def edited(records: list[Record]) -> tuple[list[Record], list[list[Edit]]]:
        return records, normalizer.edits_many([record.text or "" for record in records], jobs=1)

    for name, file_format in files:
        with (
            reading.opened(name, arguments.encoding) as (source, file),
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
