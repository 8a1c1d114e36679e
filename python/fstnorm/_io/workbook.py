"""Excel workbooks. New cells are put into one sheet's XML, and every other part is copied.

Saving with openpyxl would drop charts, and the values that formulas last had.
"""

import io
import re
import shutil
import warnings
import zlib
from collections.abc import Iterator
from functools import partial
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from lxml import etree
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape

from fstnorm._edit import Edit
from fstnorm._errors import FstnormError
from fstnorm._io.fields import added_cells, added_names, missing_field, position_of
from fstnorm._io.header import filled, find_header, why_no_header
from fstnorm._io.record import Record, Request
from fstnorm._io.source import Source

_MOST_UNPACKED_BYTES = 1 << 30
_MOST_CELL_CHARS = 32_767
_ROWS_LOOKED_AHEAD = 200
# What XML cannot hold, and what Excel would take for its escape of that.
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, LookupError, ValueError, TypeError)


def records(source: Source, request: Request) -> Iterator[Record]:
    try:
        archive, part, rows = _sheet(source, request.sheet)
    except (*_DAMAGE, SyntaxError) as error:
        raise FstnormError(
            f"cannot read {source.name} as an .xlsx workbook ({error});"
            " it may be damaged, have a password, or be of another format"
        ) from None
    first = [["" if v is None else str(v) for v in row] for row in rows[:_ROWS_LOOKED_AHEAD]]
    added: dict[int, list[str]] = {}

    def add(number: int, texts: list[str], *edits: list[Edit]) -> bytes:
        added[number] = added_cells(request, texts, edits)
        if max(map(len, added[number])) > _MOST_CELL_CHARS:
            raise source.error("the result is longer than a cell can hold", number)
        return b""

    if any(map(filled, first)):
        if not (header := find_header(first, request.fields)):
            raise FstnormError(f"{source.name}: {why_no_header(first, request.fields)}")
        above = 0 if header.row is None else header.row + 1
        if above:
            added[above] = added_names(request, first[above - 1])
        for number, row in enumerate(rows[above:], above + 1):
            values = [row[column] if column < len(row) else None for column in header.columns]
            if any(value is not None for value in values):
                texts = ["" if value is None else unescape(str(value)) for value in values]
                yield Record(texts, partial(add, number, texts), number)
    width = max(map(len, rows), default=0)
    yield Record((), partial(_saved, archive, part, added, width))


def _sheet(source: Source, name: str | None) -> tuple[ZipFile, str, list[tuple[Any, ...]]]:
    """The workbook's parts, the name of the sheet's own, and its values."""
    content = source.stream.read()
    archive = ZipFile(io.BytesIO(content))
    if sum(part.file_size for part in archive.infolist()) > _MOST_UNPACKED_BYTES:
        raise FstnormError(f"{source.name} unpacks to more than the limit of 1 GiB; save it as CSV")
    # They are about what openpyxl would not save.
    with warnings.catch_warnings(action="ignore"):
        reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True)
        reader.read()
        sheets = sorted(reader.wb.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
        titles = [sheet.title for sheet in sheets]
        if (position := position_of(name, titles) if name else 0) is None:
            raise FstnormError(f"{source.name}: {missing_field(name, 'sheet', titles)}")
        # Some programs state a wrong size.
        sheets[position].reset_dimensions()
        rows = list(map(tuple, sheets[position].iter_rows(values_only=True)))
    parts = {sheet.name: relation.target for sheet, relation in reader.parser.find_sheets()}
    return archive, parts[titles[position]], rows


def _saved(archive: ZipFile, sheet_part: str, added: dict[int, list[str]], width: int) -> bytes:
    saved = io.BytesIO()
    with ZipFile(saved, "w", ZIP_DEFLATED) as copy:
        for part in archive.namelist():
            with archive.open(part) as old, copy.open(part, "w") as new:
                if part != sheet_part:
                    shutil.copyfileobj(old, new)
                    continue
                sheet = etree.parse(old, etree.XMLParser(resolve_entities=False))
                _extend(sheet.getroot(), added, width)
                sheet.write(new, encoding="UTF-8", xml_declaration=True, standalone=True)
    return saved.getvalue()


def _extend(sheet: Any, added: dict[int, list[str]], width: int) -> None:
    space = f"{{{etree.QName(sheet).namespace}}}"
    number, last = 0, width
    for row in sheet.find(f"{space}sheetData"):
        number = int(row.get("r", number + 1))
        for column, text in enumerate(added.get(number, ()), width + 1):
            row.attrib.pop("spans", None)
            last = max(last, column)
            cell = etree.SubElement(row, f"{space}c", r=f"{get_column_letter(column)}{number}")
            cell.set("t", "inlineStr")
            value = etree.SubElement(etree.SubElement(cell, f"{space}is"), f"{space}t")
            value.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
            value.text = _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
    if added and (size := sheet.find(f"{space}dimension")) is not None:
        size.set("ref", f"A1:{get_column_letter(last)}{number}")
