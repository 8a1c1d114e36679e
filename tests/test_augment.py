"""`fstnorm augment`, and the pairs that each of its methods makes."""

from random import Random

import numpy as np
import pytest
from conftest import assert_one_line_error
from fstnorm._augment.corrupter import Corrupter
from fstnorm._pack import Pack
from hypothesis import given
from hypothesis import strategies as st

PAIR = "slt, ton chien est beau\tsalut, ton chien est beau\n"
VECTORS = {"chien": [1, 0, 0], "chat": [0.6, 0.8, 0], "loup": [0.4, 0, 0.92], "chiien": [1, 0, 0]}


@pytest.fixture
def augment(command, tmp_path):
    def run(pairs, *arguments, flag="--pairs"):
        (tmp_path / "in.tsv").write_text(pairs, encoding="utf-8")
        result = command("augment", "-l", "fr", flag, "in.tsv", *arguments)
        assert result.stderr == b""
        return [tuple(line.split("\t")) for line in result.stdout.decode().splitlines()]

    return run


@pytest.fixture(params=["word2vec", "spacy"])
def vectors(request, tmp_path):
    path = tmp_path / "vectors"
    if request.param == "word2vec":
        rows = [f"{word} {' '.join(map(str, vector))} \n" for word, vector in VECTORS.items()]
        path.write_text("4 3\n" + "".join(rows))
        return path
    import spacy

    pipeline = spacy.blank("fr")
    for word, vector in VECTORS.items():
        pipeline.vocab.set_vector(word, np.array(vector, np.float32))
    # A rare word that only borrows a row, as most do in spaCy's own pipelines.
    shared = pipeline.vocab.vectors.find(key="chien")
    pipeline.vocab.vectors.add(pipeline.vocab.strings.add("tabouret"), row=shared)
    pipeline.to_disk(path)
    return path


def test_a_right_word_is_replaced_on_both_sides_by_near_standard_words_only(augment, vectors):
    assert augment(PAIR, "--method", "embeddings", "--vectors", vectors, "--copies", 30) == [
        ("slt, ton chien est beau", "salut, ton chien est beau"),
        ("slt, ton chat est beau", "salut, ton chat est beau"),
    ]


def test_each_abbreviation_of_a_right_phrase_makes_one_pair(augment, tmp_path):
    (tmp_path / "short.tsv").write_text("bcp|bocou\tbeaucoup\nstp\ts'il te plaît\nbjr\tbonjour\n")
    gold = "Beaucoup, s'il te plaît, bonjour"
    found = augment(
        f"Beaucoup, s'il te plaît, bonjr\t{gold}\n",
        *("--method", "abbreviations", "--abbreviations", "short.tsv"),
    )
    assert found[1:] == [
        ("Bcp, s'il te plaît, bonjr", gold),
        ("Bocou, s'il te plaît, bonjr", gold),
        ("Beaucoup, stp, bonjr", gold),
    ]


def test_the_pack_has_abbreviations_of_its_own(augment):
    found = augment("merci beaucoup\n", "--method", "abbreviations", flag="--text")
    assert ("merci bcp", "merci beaucoup") in found


def test_standard_text_is_copied_to_both_sides(augment):
    found = augment("Il pleut.\n\nun\tdeux\n", "--method", "copy", flag="--text")
    assert found == [("Il pleut.", "Il pleut."), ("un deux", "un deux")]


def test_noise_follows_the_seed_and_the_factor(augment):
    def noisy(*arguments):
        line = "je suis déjà à la maison, viens demain\n"
        return augment(line, "--copies", 40, *arguments, flag="--text")

    def unchanged(pairs):
        return sum(raw == gold for raw, gold in pairs)

    usual = noisy()
    assert usual == noisy("--seed", 0) != noisy("--seed", 1)
    assert unchanged(usual) < unchanged(noisy("--noise", 0.05))
    assert any(raw.startswith("jsuis") for raw, _ in usual)


CORRUPTER = Corrupter.of_pack(Pack.find("fr"), noise=20)
PROTECTED = ["http://exemple.fr/demain", "@demain", "#demain", "12h30", "{demain}", "iPhone"]
WORDS = ["je", "J'ai", "l'école", "Demain", "peut-être", "à", ",", "œuf", "VITE", *PROTECTED]


@given(st.lists(st.sampled_from(WORDS)), st.integers())
def test_noise_keeps_the_gold_and_spares_protected_spans(words, seed):
    pair = CORRUPTER.corrupt(" ".join(words), Random(seed))
    assert pair.gold == " ".join(words)
    assert [w for w in pair.raw.split() if w in PROTECTED] == [w for w in words if w in PROTECTED]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--method", "embeddings"], "needs --vectors"),
        (["--method", "embeddings", "--vectors", "nowhere"], "neither a file nor"),
        (["--method", "embeddings", "--vectors", "in.tsv"], "in.tsv, line 1: expected a word"),
        (["--copies", "0"], "1 or more"),
        (["--noise", "nan"], "0 or more"),
    ],
)
def test_bad_arguments(command, tmp_path, arguments, cause):
    (tmp_path / "in.tsv").write_text(PAIR)
    assert_one_line_error(command("augment", "-l", "fr", "--pairs", "in.tsv", *arguments), cause)
