"""Excel workbooks and Parquet."""

import json
from datetime import datetime
from zipfile import ZipFile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import assert_one_line_error
from openpyxl.chart import BarChart, Reference


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["text"])
    sheet = book.create_sheet("Avis")
    for row in (["Export"], [], ["id", "avis", "date"], [1, "bjr", datetime(2026, 5, 1)], [2]):
        sheet.append(row)
    sheet.append(["=A4+A5", "+ merci bcp"])
    chart = BarChart()
    chart.add_data(Reference(sheet, 1, 4, 1, 5))
    sheet.add_chart(chart)
    book.save(tmp_path / "in.xlsx")
    return tmp_path / "in.xlsx"


def parts(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_workbook_gains_a_column_and_loses_nothing(command, workbook):
    before = parts(workbook)
    flags = ("-lfr", workbook, "--sheet", "avis", "--field", "avis")
    assert command("diff", *flags).stdout.startswith(b"4: [-bjr-]{+bonjour+}\n6: ")
    assert command("normalize", *flags, "-j2", "-o", workbook).stderr == b""
    changed = [name for name, content in parts(workbook).items() if content != before.pop(name)]
    assert (changed, before) == (["xl/worksheets/sheet2.xml"], {})
    sheet = openpyxl.load_workbook(workbook)["Avis"]
    assert list(sheet.values)[2:] == [
        ("id", "avis", "date", "normalized"),
        (1, "bjr", datetime(2026, 5, 1), "bonjour"),
        (2, None, None, None),
        ("=A4+A5", "+ merci bcp", None, "+ merci beaucoup"),
    ]
    assert (sheet["D6"].data_type, len(sheet._charts)) == ("s", 1)


def test_a_workbooks_faults_are_named(command, workbook):
    assert_one_line_error(command("normalize", workbook, "--sheet", "x"), "'Sheet', 'Avis'")
    assert_one_line_error(command("normalize", workbook, "--sheet", "Avis"), "--field", "'date'")
    workbook.write_bytes(workbook.read_bytes()[:-100])
    assert_one_line_error(command("normalize", workbook), "damaged")


@pytest.mark.parametrize("count", [0, 5000])
def test_parquet_keeps_its_schema_and_nulls(command, tmp_path, count):
    schema = pa.schema([("n", pa.int8()), ("text", pa.large_string())], metadata={"a": "b"})
    table = pa.table([[1, None] * count, ["bjr", None] * count], schema=schema)
    pq.write_table(table, path := tmp_path / "a.parquet")
    assert command("normalize", "-lfr", path, "--edits", "-j2", "-o", path).stderr == b""
    found = pq.read_table(path)
    assert found.select(["n", "text"]).equals(table, check_metadata=True)
    assert found["normalized"].to_pylist() == ["bonjour", None] * count
    edits = [cell and json.loads(cell)[0]["source"] for cell in found["edits"].to_pylist()]
    assert edits == ["bjr", None] * count


def test_a_parquet_files_faults_are_named(command, tmp_path):
    pq.write_table(pa.table({"n": [1]}), path := tmp_path / "a.parquet")
    assert_one_line_error(command("normalize", path), "--field", "'n'")
    assert_one_line_error(command("normalize", path, "--field", "n"), "found int64")
    path.write_bytes(path.read_bytes()[:-10])
    assert_one_line_error(command("normalize", path), "as Parquet")
