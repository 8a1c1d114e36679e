"""Shows on a terminal how far a long run has come."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase

from fstnorm._io.printable import printable
from fstnorm._io.source import Source

_QUIET_SECONDS = 1.0


@contextmanager
def progress_through(
    source: Source, file: BufferedIOBase, beside_output: bool
) -> Iterator[Callable[[], object]]:
    """Yields what to call after each batch. A bar is never drawn among typed or printed text."""
    in_the_way = file.isatty() or (beside_output and sys.stdout.isatty())
    if in_the_way or not (sys.stderr and sys.stderr.isatty()):
        yield lambda: None
        return
    from tqdm import tqdm

    size = os.fstat(file.fileno()).st_size if file.seekable() else None
    with tqdm(
        desc=printable(source.name),
        total=size,
        unit="B" if size else " lines",
        unit_scale=True,
        delay=_QUIET_SECONDS,
        leave=False,
    ) as bar:
        yield lambda: bar.update((file.tell() if size else source.line_number) - bar.n)
