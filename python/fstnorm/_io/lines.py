"""Lines of UTF-8 text from a file, with errors that name the file and the line."""

from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path

from fstnorm._errors import FstnormError

BYTE_ORDER_MARK = "\ufeff"
# How files that are not text begin.
_SIGNATURES = {
    b"\x1f\x8b": "gzipped; unpack it first",
    b"PK\x03\x04": "a ZIP archive, such as a .docx or .xlsx file, and not text",
    b"PAR1\x15": "a Parquet file, and not text",
    b"%PDF-1.": "a PDF; save it as text",
    b"\xd0\xcf\x11\xe0": "an old or encrypted Office file; save it as text, CSV or .xlsx",
}


def refuse_binary(start: bytes, name: str) -> None:
    for signature, what in _SIGNATURES.items():
        if start.startswith(signature):
            raise FstnormError(f"{name} is {what}")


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
        refuse_binary(file.peek(), str(path))
        # Some spreadsheets on macOS end their lines in a carriage return alone.
        lines = (line for ended in file for line in ended.rstrip(b"\r\n").split(b"\r"))
        for number, line in enumerate(lines, 1):
            text = decode(line, str(path), number)
            yield text.removeprefix(BYTE_ORDER_MARK) if number == 1 else text
