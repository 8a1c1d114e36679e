"""Parquet, a batch of rows at a time. The new columns go last, and the schema stays."""

import io
from collections.abc import Iterator
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from fstnorm._edit import Edit
from fstnorm._errors import FstnormError
from fstnorm._io.fields import added_cells, added_names, missing_field, position_of
from fstnorm._io.record import Record, Request
from fstnorm._io.source import Source

_BATCH_ROWS = 8192
_READ_BYTES = 1 << 20


def records(source: Source, request: Request) -> Iterator[Record]:
    try:
        file = pq.ParquetFile(source.stream, buffer_size=_READ_BYTES, pre_buffer=False)
        columns = [_column(field, file.schema_arrow, source.name) for field in request.fields]
        writer = _Writer(file.schema_arrow, request)
        number = 0
        for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
            rows = zip(*(batch.column(column).to_pylist() for column in columns), strict=True)
            for number, values in enumerate(rows, number + 1):  # noqa: B020
                yield Record([value or "" for value in values], partial(writer.add, values), number)
            yield Record((), partial(writer.flush, batch))
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise FstnormError(f"cannot read {source.name} as Parquet: {error}") from None
    yield Record((), writer.close)


def _column(field: str | None, schema: Any, name: str) -> int:
    column = position_of(field, schema.names)
    if column is None and field and field.isdecimal() and 0 < int(field) <= len(schema):
        column = int(field) - 1
    if column is None:
        raise FstnormError(f"{name}: {missing_field(field, 'column', schema.names)}")
    found = schema.types[column]
    found = found.value_type if pa.types.is_dictionary(found) else found
    if found not in (pa.string(), pa.large_string(), pa.string_view(), pa.null()):
        raise FstnormError(f"{name}: expected text in {schema.names[column]!r}, found {found}")
    return column


class _Writer:
    def __init__(self, schema: Any, request: Request) -> None:
        self._request = request
        self._names = added_names(request, schema.names)
        for name in self._names:
            schema = schema.append(pa.field(name, pa.string()))
        self._rows: list[list[str | None]] = []
        self._written = io.BytesIO()
        self._file = pq.ParquetWriter(self._written, schema)

    def add(self, values: tuple[str | None, ...], *edits: list[Edit]) -> bytes:
        cells = added_cells(self._request, [value or "" for value in values], edits)
        each = len(cells) // len(values)
        self._rows.append([None if values[n // each] is None else c for n, c in enumerate(cells)])
        return b""

    def flush(self, batch: Any) -> bytes:
        added = [[row[n] for row in self._rows] for n in range(len(self._names))]
        columns = [*batch.columns, *(pa.array(column, pa.string()) for column in added)]
        self._file.write_batch(pa.record_batch(columns, schema=self._file.schema))
        self._rows = []
        return self._taken()

    def close(self) -> bytes:
        self._file.close()
        return self._taken()

    def _taken(self) -> bytes:
        """Arrow counts its own position in the file."""
        written = self._written.getvalue()
        self._written.seek(0)
        self._written.truncate()
        return written
