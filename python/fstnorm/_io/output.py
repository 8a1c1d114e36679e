"""Output that takes its place only when it is whole."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from fstnorm._errors import FstnormError


def is_stream(target: Path) -> bool:
    """A device, a pipe, or an open file by another name, as /dev/stdout is. It is added to."""
    if not (status := _status(target)):
        return False
    while target.is_symlink() and target.parent.resolve().name != "fd":
        target = target.parent / target.readlink()
    folder = target.parent.resolve()
    is_descriptor = folder.name == "fd" and folder.parts[1] in ("dev", "proc")
    return is_descriptor or not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode))


def _status(target: Path) -> os.stat_result | None:
    try:
        return target.stat()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise FstnormError(f"cannot write {target}: {error.strerror}") from None


def _writable(target: Path) -> Path:
    """Where `target` really is. Renaming would replace even what its owner has protected."""
    status = _status(target)
    if status and not (status.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise FstnormError(f"cannot write {target}: it is read-only")
    return target.resolve()


@contextmanager
def writing(target: Path) -> Iterator[BinaryIO]:
    """A file that becomes `target` if the block ends without error."""
    with replacing(target) as path, path.open("ab") as file:
        yield file


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """The same, for what writes to a file by its name."""
    if is_stream(target):
        yield target
        return
    real = _writable(target)
    if real.is_dir():
        raise FstnormError(f"cannot write {target}: it is a folder")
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
    real = _writable(target)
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
