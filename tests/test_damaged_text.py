"""Text that was damaged on its way, or that is not prose, is not rewritten piece by piece."""

import html
import html.entities
import re

import pytest
from conftest import ROOT, normalizer, table_rows
from fstnorm._io.pairs import read_pairs

RIGHT = [pair.raw for pair in read_pairs(ROOT / "grammars/fr/messages/correct.inline")]
CASES = [row for row in table_rows(ROOT / "tests/cases/everyday.tsv") if row[-1] == "damaged text"]


def as_entities(line):
    names = html.entities.codepoint2name
    return "".join(c if c.isascii() else f"&{names.get(ord(c), f'#{ord(c)}')};" for c in line)


def in_long_words(mark):
    return lambda line: re.sub(r"(?<=\w\w)(?=\w{3}\b)", mark, line)


DAMAGE = {
    "UTF-8 read as cp1252": lambda line: (
        line.replace("'", "’").encode().decode("cp1252", "replace")
    ),
    "cp1252 read as UTF-8": lambda line: line.encode("cp1252", "replace").decode(errors="replace"),
    "UTF-16 read as Latin-1": lambda line: line.encode("utf-16-le").decode("latin-1"),
    "entities": lambda line: as_entities(html.escape(line)),
    "backticks": lambda line: line.replace("'", "`"),
    "opening quotes": lambda line: line.replace("'", "‘"),
    "escaped apostrophes": lambda line: line.replace("'", "\\'"),
    "soft hyphens": in_long_words("\xad"),
    "zero-width spaces": in_long_words("\u200b"),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_few_right_lines_are_edited_once_damaged(kind):
    damaged = [line for line in map(DAMAGE[kind], RIGHT) if line not in RIGHT]
    edited = [own for own in normalizer("fr").edits_many(damaged) if own]
    assert len(damaged) > 200
    assert len(edited) <= 0.03 * len(damaged), edited


@pytest.mark.parametrize(("language", "text"), [row[:2] for row in CASES])
def test_a_damaged_word_comes_back_as_it_was(language, text):
    assert normalizer(language).normalize(text) == text


@pytest.mark.parametrize(
    "verbatim",
    [
        "c&a",
        "src/*.txt",
        "$b^2 = p$",
        "`tjs pr`",
        "\n```\ntjs pr\n```\n",
        "<code>tjs pr</code>",
        '<a\n title="tjs pr">',
    ],
)
def test_prose_is_mended_around_what_is_not(verbatim):
    found = normalizer("fr").normalize(f"merci bcp {verbatim} et merci bcp")
    assert found == f"merci beaucoup {verbatim} et merci beaucoup"


def test_a_long_line_is_mended_to_its_end_with_the_right_offsets():
    found = normalizer("fr").normalize("Merci bcp à Noël 🎄. " * 20_000)
    assert found == "Merci beaucoup à Noël 🎄. " * 20_000
