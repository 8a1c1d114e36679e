"""Model-written cases, each of a kind of fault that users report in spelling tools."""

import pytest
from conftest import ROOT, normalizer, table_rows

KEEP = table_rows(ROOT / "tests/cases/keep.tsv")
FIX = table_rows(ROOT / "tests/cases/fix.tsv")


@pytest.mark.parametrize(("language", "text", "kind"), KEEP, ids=[row[-1] for row in KEEP])
def test_right_text_comes_back_byte_for_byte(language, text, kind):
    assert normalizer(language).normalize(text) == text


@pytest.mark.parametrize(
    ("language", "text", "expected", "kind"), FIX, ids=[row[-1] for row in FIX]
)
def test_wrong_text_is_mended(language, text, expected, kind):
    assert normalizer(language).normalize(text) == expected
