"""The lines of a stream of bytes, as they arrive."""

import codecs
import zlib
from collections import deque
from collections.abc import Iterator
from io import BufferedIOBase
from itertools import islice

from fstnorm._errors import FstnormError
from fstnorm._io.lines import BYTE_ORDER_MARK, refuse_binary

MAX_RECORD_BYTES = 16 << 20
LONE_RETURN = "expected lines to end in LF or CRLF, found CR"
_READ_BYTES = 1 << 16


def byte_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="replace"))


class Source(Iterator[str]):
    """Yields each line with its ending. Only a newline ends a line."""

    def __init__(self, stream: BufferedIOBase, name: str, encoding: str = "utf-8") -> None:
        self.name = name
        self.encoding = encoding
        # The number of the last line yielded, and how many times the stream has been read.
        self.line_number = self.reads = 0
        # What was taken off the start of the first line.
        self.byte_order_mark = ""
        self.arrived: deque[str] = deque()
        self.stream = stream
        self._decoder = codecs.getincrementaldecoder(encoding)()
        self._unfinished: list[str] = []
        self._unfinished_bytes = 0
        self._started = self.ended = False

    def __next__(self) -> str:
        while not self.arrived:
            if self.ended:
                raise StopIteration
            self._read()
        self.line_number += 1
        return self.arrived.popleft()

    def peek(self) -> list[str]:
        """The lines that have arrived: at least one, unless there are no more."""
        self.put_back(list(islice(self, 1)))
        return list(self.arrived)

    def take_arrived(self) -> list[str]:
        """The lines that can be had without reading on."""
        lines = list(self.arrived)
        self.arrived.clear()
        self.line_number += len(lines)
        return lines

    def put_back(self, lines: list[str]) -> None:
        self.arrived.extendleft(reversed(lines))
        self.line_number -= len(lines)

    def error(self, problem: str, line_number: int | None = None) -> FstnormError:
        return FstnormError(f"{self.name}, line {line_number or self.line_number}: {problem}")

    def too_long(self, what: str, line_number: int) -> FstnormError:
        return self.error(f"this {what} is longer than the limit of 16 MiB", line_number)

    def _read(self) -> None:
        text = self._decoded()
        if text and not self._started:
            self._started = True
            if text.startswith(BYTE_ORDER_MARK):
                self.byte_order_mark, text = text[0], text[1:]
        first, *others = text.split("\n")
        self._unfinished.append(first)
        self._unfinished_bytes += byte_length(first)
        if self._unfinished_bytes > MAX_RECORD_BYTES:
            raise self.too_long("line", self.line_number + 1)
        if others:
            rest = others.pop()
            self.arrived += (line + "\n" for line in ("".join(self._unfinished), *others))
            self._unfinished, self._unfinished_bytes = [rest], byte_length(rest)
        elif self.ended and self._unfinished_bytes:
            self.arrived.append("".join(self._unfinished))

    def _decoded(self) -> str:
        self.reads += 1
        state = self._decoder.getstate()
        try:
            block = self.stream.read1(_READ_BYTES)
            self.ended = not block
            if self.reads == 1:
                refuse_binary(block, self.name)
            return self._decoder.decode(block, self.ended)
        except UnicodeError as error:
            self._decoder.setstate(state)
            raise self._undecodable(block, error) from None
        except (EOFError, zlib.error):
            raise FstnormError(f"{self.name} is cut short or damaged; compress it again") from None
        except OSError as error:
            raise FstnormError(f"cannot read {self.name}: {error.strerror or error}") from None

    def _undecodable(self, block: bytes, error: UnicodeError) -> FstnormError:
        """Decodes the block again a byte at a time, to count the lines before the fault."""
        number = self.line_number + 1
        try:
            for at in range(len(block)):
                number += self._decoder.decode(block[at : at + 1]).count("\n")
        except UnicodeError:
            pass
        found = "the text"
        if isinstance(error, UnicodeDecodeError):
            found = f"byte 0x{error.object[error.start]:02x}"
        return self.error(
            f"{found} is not valid {self.encoding.upper()};"
            " name the file's encoding, as in --encoding cp1252 or --encoding utf-16",
            number,
        )


def blocks(source: Source) -> Iterator[tuple[int, list[str]]]:
    """Each run of filled lines, and each blank line by itself, with its first line's number."""
    lines: list[str] = []
    size = first = 0
    for line in source:
        if line.strip():
            first = first if lines else source.line_number
            lines.append(line)
            if (size := size + byte_length(line)) > MAX_RECORD_BYTES:
                raise source.too_long("message", first)
            continue
        if lines:
            yield first, lines
        yield source.line_number, [line]
        lines, size = [], 0
    if lines:
        yield first, lines


def split_ending(line: str) -> tuple[str, str]:
    content = line.rstrip("\r\n")
    return content, line[len(content) :]
