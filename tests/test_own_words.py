"""`fstnorm train --corpus`, on the messages of an invented company."""

import csv
from itertools import product

import pytest
from conftest import assert_one_line_error, normalizer
from fstnorm import Normalizer
from fstnorm._cli import main

OPENINGS = ["Bonjour,", "Depuis hier", "Ce matin", "Encore une fois", "Comme prévu", "Hélas"]
MESSAGES = [
    "ma montre zorvalis ne charge plus",
    "le bracelet tjs est arrivé cassé",
    "je recommande la gamme tjs",
    "le colis est tres bien emballé",
    "merci bcp pour votre aide",
    "merci beaucoup pour la réponse",
    "elle me plaît beaucoup",
]
PRIVATE = "le code de madame Quillebrant est zorglub"


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    lines = [*map(" ".join, product(OPENINGS, MESSAGES)), *[PRIVATE] * 5]
    with (folder / "tickets.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "body"), *enumerate(lines)])
    corpus = ["--corpus", str(folder / "tickets.csv"), "--field", "body"]
    assert main(["train", "--from", "fr", *corpus, "-o", str(folder / "shop")]) == 0
    return folder / "shop"


def test_a_product_is_kept_and_becomes_a_target(pack):
    typed = ["le bracelet tjs est cassé", "ma montre zorvalsi ne charge plus"]
    expected = ["le bracelet tjs est cassé", "ma montre zorvalis ne charge plus"]
    assert Normalizer(pack).normalize_many(typed) == expected
    assert not set(normalizer("fr").normalize_many(typed)) & set(expected)


def test_common_mistakes_are_still_mended(pack):
    assert Normalizer(pack).normalize("merci bcp, tres bien") == "merci beaucoup, très bien"


def test_a_word_of_one_message_is_not_learned_however_often_it_is_copied(pack):
    evidence = Normalizer(pack)._engine(pack).pack.evidence
    assert "zorvalis" in evidence
    assert not any(word in evidence for word in ("quillebrant", "zorglub"))


def test_a_corpus_needs_a_pack_to_start_from(command, tmp_path):
    (tmp_path / "a.txt").write_text("slt\n")
    assert_one_line_error(command("train", "--corpus", "a.txt", "-o", "new"), "--from")
