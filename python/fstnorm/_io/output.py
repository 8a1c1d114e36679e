"""Output that takes its place only when it is whole."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fstnorm._errors import FstnormError


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a new file beside `target`, which becomes `target` if the block ends without error."""
    if target.is_dir():
        raise FstnormError(f"cannot write {target}: it is a folder")
    # A device or a pipe, such as /dev/stdout, cannot be replaced.
    if target.exists() and not target.is_file():
        yield target
        return
    real = target.resolve()
    partial = real.with_name(f".{real.name}.{os.getpid()}.partial")
    try:
        partial.touch()
    except OSError as error:
        raise FstnormError(f"cannot write {target}: {error.strerror}") from None
    try:
        if real.exists():
            # What was private stays so while it is being written.
            partial.chmod(real.stat().st_mode | stat.S_IRUSR | stat.S_IWUSR)
        yield partial
        # A full disk may show only now, and must not cost the earlier file.
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        if real.exists():
            shutil.copymode(real, partial)
        partial.replace(real)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def replacing_folder(target: Path) -> Iterator[Path]:
    """The same for a folder. An old `target` is removed only once the new one is in its place."""
    real = target.resolve()
    partial, old = (real.with_name(f".{real.name}.{os.getpid()}.{s}") for s in ("partial", "old"))
    try:
        partial.mkdir(parents=True)
    except OSError as error:
        raise FstnormError(f"cannot write {target}: {error.strerror}") from None
    try:
        yield partial
        if real.exists():
            real.rename(old)
        partial.rename(real)
    finally:
        if old.exists() and not real.exists():
            old.rename(real)
        for leftover in (partial, old):
            shutil.rmtree(leftover, ignore_errors=True)
