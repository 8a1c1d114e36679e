import json

import pytest
from conftest import assert_one_line_error
from fstnorm._evaluate.measures import clean_figures, compare, message_figures, token_figures
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein


@given(written=st.lists(st.sampled_from("abc")), gold=st.lists(st.sampled_from("abc")))
def test_word_errors_are_the_edit_distance(written, gold):
    errors, right, stray = compare(written, gold)
    assert errors == Levenshtein.distance(written, gold) == len(gold) - len(right) + stray


def test_message_figures():
    # Two errors in five words; one is mended, and one of the three right words is broken.
    figures = message_figures(
        ["slt toi sa va bien"], ["Salut toi, ça va bien !"], ["salut toit ça va bien"]
    )
    assert figures == {
        "words": 5,
        "wer_raw": 40,
        "wer": 20,
        "cer_raw": 15,
        "cer": 5,
        "reduction": 50,
        "harm": 33.33,
        "precision": 66.67,
        "recall": 100,
    }


def test_matters_of_taste_are_not_errors():
    figures = message_figures(
        ["t’as vu, y a okay mdrrr"], ["Tu as vu il y a O.K. mort de rire"], [""]
    )
    assert figures["wer_raw"] == 0


def test_one_languages_matters_of_taste_are_errors_in_another():
    gold = "ik heb vandaag een hamburger gegeten"
    assert message_figures([gold], [gold], [gold.replace("ham", "")])["harm"] == 16.67


def test_any_listed_answer_is_right(command, tmp_path):
    (tmp_path / "gold.inline").write_text(
        "merci {bcp|bien|beaucoup}\n{xqzt|bonjour|xqzt} toi\n{xqzt|bonjour|bonsoir}\n"
    )
    figures = json.loads(command("evaluate", "gold.inline", "-l", "fr").stdout)
    assert [figures[name] for name in ("wer_raw", "wer", "harm")] == [40, 20, 0]
    assert figures["errors"]["mended"] == 1


def test_token_figures():
    figures = token_figures(
        ["ni", "da", "ik", "ok"], ["Niet", "dat", "ik", "ok"], ["niet", "dat", "ik", "ook"]
    )
    assert figures == {"tokens": 4, "err": 0, "err_caseless": 50, "harm": 50}


def test_a_capitals_accent_touches_a_line_but_changes_no_word():
    figures = clean_figures(
        ["l'Etat dort", "il a faim", "oui"], ["l'État dort", "il à faim", "oui"]
    )
    assert figures == {"words": 7, "changed": 14.29, "touched": 66.67}


GOLD = "merci bcp\tmerci beaucoup\nxqzt\tbonjour\nle cafe\tle cafe\n"


@pytest.mark.parametrize(
    "saved", [GOLD, "\ufeff" + GOLD.replace("\n", "\t\r\n") + "\r\n", GOLD.replace("\n", "\r")]
)
def test_the_command_sorts_errors_by_cause(command, tmp_path, saved):
    (tmp_path / "gold.tsv").write_bytes(saved.encode())
    figures = json.loads(command("evaluate", "gold.tsv", "-l", "fr").stdout)
    assert (figures["wer_raw"], figures["reduction"]) == (40, 0)
    errors = figures["errors"]
    assert [
        errors[cause] for cause in ("mended", "no_candidate", "outranked", "right_word_broken")
    ] == [1, 1, 0, 1]
    assert errors["by_kind"] == {"abbreviation": {"proposed": 1, "in_lattice": 1, "mended": 1}}


def test_the_command_gives_err_for_norm_files(command, tmp_path):
    (tmp_path / "gold.norm").write_text(
        "aujourd\taujourd'hui\nhui\t\nmerci\tbonjour\n\nbcp\tbeaucoup\n"
    )
    assert json.loads(command("evaluate", "gold.norm", "-l", "fr").stdout)["err"] == 75


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gold.tsv", "a\tb\nc d\n", "gold.tsv, line 2"),
        ("gold.tsv", "\n", "no pairs"),
        ("gold.norm", "a\nb\n", "no gold column"),
        ("gold.norm", "a\tb\n\nc d\n", "gold.norm, line 3"),
        ("gold.norm", "a\tb\nc\nd\td\n", "gold.norm, line 2"),
        ("gold.inline", "ok\n{a|b\n", "gold.inline, line 2"),
    ],
)
def test_a_faulty_gold_file_is_explained(command, tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    assert_one_line_error(command("evaluate", name, "-l", "fr"), cause)
