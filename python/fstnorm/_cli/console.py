"""What the subcommands read from their arguments, and where they write."""

import gzip
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from fstnorm._errors import FstnormError
from fstnorm._output import replacing

_GZIP_LEVEL = 6


def argument_text(text: str) -> str:
    try:
        return text.encode(errors="surrogateescape").decode()
    except UnicodeDecodeError:
        raise FstnormError("the text on the command line is not valid UTF-8") from None


@contextmanager
def output_to(path: Path | None) -> Iterator[BinaryIO]:
    """Standard output if there is no `path`. A name that ends in `.gz` is compressed."""
    if not path:
        yield sys.stdout.buffer
        return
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
