"""What the subcommands read from their arguments, and where they write."""

import gzip
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, cast

from fstnorm._errors import FstnormError
from fstnorm._io.formats import check_output_name, is_gzipped
from fstnorm._io.output import writing
from fstnorm._io.reading import STANDARD_INPUT

_GZIP_LEVEL = 6


def argument_text(text: str) -> str:
    try:
        return text.encode(errors="surrogateescape").decode()
    except UnicodeDecodeError:
        raise FstnormError("the text on the command line is not valid UTF-8") from None


def is_among(inputs: Iterable[str | Path | None], output: Path | None) -> bool:
    """Whether `output`, or else standard output, is one of the `inputs`."""
    for name in filter(None, inputs):
        # Whatever cannot be opened is reported by what opens it.
        with suppress(OSError):
            read = os.stat(0 if name == STANDARD_INPUT else name)
            if stat.S_ISREG(read.st_mode) and os.path.samestat(read, os.stat(output or 1)):
                return True
    return False


def spare(inputs: Iterable[str | Path | None], output: Path | None) -> None:
    if is_among(inputs, output):
        raise FstnormError(f"{output or 'standard output'} is also an input; write to another file")


@contextmanager
def output_to(path: Path | None, file_format: str | None = None) -> Iterator[BinaryIO]:
    """Standard output if there is no `path`. A name that ends in `.gz` is compressed."""
    if not path:
        yield sys.stdout.buffer
        return
    check_output_name(path, file_format)
    with writing(path) as file:
        if not is_gzipped(path):
            yield file
            return
        # Without a name or a time in it, the same text gives the same file.
        with gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0) as packed:
            yield cast(BinaryIO, packed)


def write_lines(lines: Iterable[str], path: Path | None = None) -> None:
    """In UTF-8, whatever the locale."""
    with output_to(path) as output:
        output.writelines(f"{line}\n".encode() for line in lines)
