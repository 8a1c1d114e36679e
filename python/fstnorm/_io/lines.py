"""Lines of UTF-8 text from a file, with errors that name the file and the line."""

from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path

from fstnorm._errors import FstnormError

BYTE_ORDER_MARK = "\ufeff"


def decode(line: bytes, name: str, number: int) -> str:
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError as error:
        raise FstnormError(
            f"{name}, line {number}: byte 0x{line[error.start]:02x} is not valid UTF-8;"
            " save the file as UTF-8"
        ) from None


def open_bytes(path: Path) -> BufferedReader:
    try:
        return path.open("rb")
    except OSError as error:
        raise FstnormError(f"cannot read {path}: {error.strerror}") from None


def read_lines(path: Path) -> Iterator[str]:
    """Yield each line without its ending, and the first without a byte-order mark."""
    with open_bytes(path) as file:
        # Some spreadsheets on macOS end their lines in a carriage return alone.
        lines = (line for ended in file for line in ended.rstrip(b"\r\n").split(b"\r"))
        for number, line in enumerate(lines, 1):
            text = decode(line, str(path), number)
            yield text.removeprefix(BYTE_ORDER_MARK) if number == 1 else text
