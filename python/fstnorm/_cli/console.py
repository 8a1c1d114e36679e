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
from fstnorm._io.output import replacing
from fstnorm._io.reading import ARCHIVES, STANDARD_INPUT, WORKBOOKS

_GZIP_LEVEL = 6


def argument_text(text: str) -> str:
    try:
        return text.encode(errors="surrogateescape").decode()
    except UnicodeDecodeError:
        raise FstnormError("the text on the command line is not valid UTF-8") from None


def spare(inputs: Iterable[str | Path | None], output: Path | None) -> None:
    """Refuses an `output`, or else a standard output, that is one of the `inputs`."""
    for name in filter(None, inputs):
        # Whatever cannot be opened is reported by what opens it.
        with suppress(OSError):
            read = os.stat(0 if name == STANDARD_INPUT else name)
            if stat.S_ISREG(read.st_mode) and os.path.samestat(read, os.stat(output or 1)):
                raise FstnormError(
                    f"{output or 'standard output'} is also an input; write to another file"
                )


@contextmanager
def output_to(path: Path | None) -> Iterator[BinaryIO]:
    """Standard output if there is no `path`. A name that ends in `.gz` is compressed."""
    if not path:
        yield sys.stdout.buffer
        return
    if path.suffix.lower()[1:] in (*WORKBOOKS, *ARCHIVES):
        raise FstnormError(f"cannot write a {path.suffix} file; the output is text, or gzip in .gz")
    with replacing(path) as partial, partial.open("wb") as file:
        if path.suffix.lower() != ".gz":
            yield file
            return
        # Without a name or a time in it, the same text gives the same file.
        with gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0) as packed:
            yield cast(BinaryIO, packed)


def write_lines(lines: Iterable[str], path: Path | None = None) -> None:
    """In UTF-8, whatever the locale."""
    with output_to(path) as output:
        output.writelines(f"{line}\n".encode() for line in lines)


@contextmanager
def needing_extra(name: str) -> Iterator[None]:
    """Around the imports of what only an extra installs."""
    try:
        yield
    except ImportError as error:
        raise FstnormError(
            f"{error.name} is not installed; install fstnorm's {name} extra"
        ) from None
