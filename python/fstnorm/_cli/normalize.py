"""`fstnorm normalize`."""

import gc
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from io import BufferedIOBase
from pathlib import Path
from typing import cast

from fstnorm._cli import flags
from fstnorm._cli.console import output_to
from fstnorm._errors import FstnormError
from fstnorm._formats.streams import FORMATS
from fstnorm._lines import open_bytes
from fstnorm._normalizer import Normalizer

ABOUT = "write a normalized line for each line"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="default: standard input")
    flags.add_output(parser)
    parser.add_argument(
        "--format", choices=FORMATS, help="default: norm for .norm files, else text"
    )
    flags.add_normalizer_options(parser)


def run(arguments: Namespace) -> None:
    names = arguments.files or ["-"]
    if "-" in names and not sys.stdin:
        raise FstnormError("standard input is closed")
    for name in names:
        # A file that cannot be read is reported before any output; a pipe can be opened only once.
        if name != "-" and not Path(name).is_fifo():
            open_bytes(Path(name)).close()
    # Normalizing makes no reference cycles, and looking for them takes a twentieth of the time.
    gc.disable()
    normalizer = flags.normalizer_of(arguments)
    with output_to(arguments.output) as output:
        for text in _normalized_files(normalizer, names, arguments.format):
            output.write(text.encode())
            output.flush()


def _normalized_files(
    normalizer: Normalizer, names: list[str], chosen: str | None
) -> Iterator[str]:
    separator = ""
    for name in names:
        file_format = chosen or ("norm" if name.lower().endswith(".norm") else "text")
        # The last line, or message, of one file must not run into the first of the next.
        yield separator
        ending = "\n\n"
        with (
            cast(BufferedIOBase, sys.stdin.buffer)
            if name == "-"
            else open_bytes(Path(name)) as stream
        ):
            for text in FORMATS[file_format](
                normalizer, stream, "standard input" if name == "-" else name
            ):
                ending = (ending + text[-4:].replace("\r", ""))[-2:]
                yield text
        separator = "" if ending.endswith("\n\n" if file_format == "norm" else "\n") else "\n"
