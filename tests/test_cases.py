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


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("j'pense que j'vais rester", "je pense que je vais rester"),
        ("y'en a plein", "y en a plein"),
        ("aujourd hui merci", "aujourd'hui merci"),
        ("jen veux + que toi", "j'en veux plus que toi"),
        ("bonne soirée a+", "bonne soirée à plus"),
        ("2 + 2 font 4", "2 + 2 font 4"),
        ("Paris + Lyon en train", "Paris + Lyon en train"),
        ("il faut 1 œuf et 2 pommes", "il faut 1 œuf et 2 pommes"),
        ("prends la ligne C puis le bus T", "prends la ligne C puis le bus T"),
    ],
)
def test_french_elisions_signs_and_labels(text, expected):
    assert normalizer("fr").normalize(text) == expected


def test_a_word_is_not_doubled_unless_it_was_typed_twice():
    engine = normalizer("fr")._engine("fr")
    proposed = engine.chooser.described.fetch(["jchui", "sisi"])
    assert "je je suis" not in proposed["jchui"].texts
    assert "si si" in proposed["sisi"].texts
