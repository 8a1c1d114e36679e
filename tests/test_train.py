"""`fstnorm train`, on an invented language whose writers drop accents and a final `n`."""

import json
import random
import shutil

import pytest
from conftest import assert_one_line_error
from fstnorm import FstnormError, Normalizer
from fstnorm._training import fit
from fstnorm._training.from_pairs import Inputs, train_pack


def invented_pairs():
    rng = random.Random(0)
    syllables = [c + v for c in "bklmst" for v in "aiou"]
    for _ in range(400):
        verb = "".join(rng.choices(syllables, k=3))
        typed = [rng.choice(["mo", "tuu"]), verb + "e", rng.choice(["pls", "šalo", "salo"]), "."]
        gold = [typed[0], verb + "en", "palas" if typed[2] == "pls" else "šalo", "."]
        yield (gold if rng.random() < 0.3 else typed), gold


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("train")
    pairs = list(invented_pairs())
    lines = [f"{' '.join(typed)}\t{' '.join(gold)}\n" for typed, gold in pairs]
    (folder / "pairs.tsv").write_text("".join(lines), encoding="utf-8")
    messages = ["".join(f"{a}\t{b}\n" for a, b in zip(*pair, strict=True)) for pair in pairs]
    (folder / "pairs.norm").write_text("\n".join(messages), encoding="utf-8")
    train_pack(Inputs([folder / "pairs.norm"], [], [], []), folder / "xx", None, seed=0)
    return folder


def contents(pack):
    return {path.name: path.read_bytes() for path in pack.iterdir()}


def test_pairs_alone_make_a_pack_that_mends_words_it_never_saw(folder):
    assert (
        Normalizer(folder / "xx").normalize("mo kumikumie pls, salo") == "mo kumikumien palas, šalo"
    )
    assert Normalizer(folder / "xx").lattice("tuu pls").best_path().text == "tuu palas"


def test_the_same_seed_gives_the_same_pack_from_either_format(folder, command, tmp_path):
    result = command("train", "--pairs", folder / "pairs.tsv", "-o", "xx")
    assert b"fold 5 of 5" in result.stderr
    assert contents(tmp_path / "xx") == contents(folder / "xx")
    assert command("normalize", "-l", "xx", stdin=b"mo pls\n").stdout == b"mo palas\n"


def test_words_text_and_pronunciations_are_used(folder, tmp_path):
    verbs = "".join(f"{gold[1]}\n" for _, gold in invented_pairs())
    (tmp_path / "words").write_text(f"# standard words\n{verbs}bikabiken\ntolo\nthollo\n")
    (tmp_path / "text").write_text("tuu sumasumen palas .\n" * 5)
    (tmp_path / "sounds").write_text("tolo\tt o l o\nthollo\tt o l o\n")
    inputs = Inputs(
        [folder / "pairs.tsv"], *([tmp_path / name] for name in ("text", "words", "sounds"))
    )
    train_pack(inputs._replace(are_public=True), tmp_path / "xx", None, seed=0)
    trained = Normalizer(tmp_path / "xx")
    assert trained.normalize_many(["mo bikabike", "tuu sumasume"]) == [
        "mo bikabiken",
        "tuu sumasumen",
    ]
    assert "kumikumien" not in trained.normalize("mo kumikumie")
    assert "thollo" in trained._engine(tmp_path / "xx").candidates("tolo")


def test_adapting_learns_the_users_words_and_forgets_nothing(tmp_path):
    pairs = "ma cde est partie\tma commande est partie\nle zbl est cassé\tle zibulon est cassé\n"
    (tmp_path / "pairs.tsv").write_text(pairs, encoding="utf-8")
    train_pack(Inputs([tmp_path / "pairs.tsv"], [], [], []), tmp_path / "shop", "fr", seed=0)
    known = ["slt, jvien 2m1 mé g pa le tps :)", "j'ai manger et sa va mieux", "La mer est calme."]
    adapted, original = Normalizer(tmp_path / "shop"), Normalizer("fr")
    assert adapted.normalize("dsl, ton zbl et ta cde") == "désolé, ton zibulon et ta commande"
    assert "zibulon" not in original.normalize("dsl, ton zbl et ta cde")
    assert adapted.normalize_many(known) == original.normalize_many(known)


def test_an_interrupted_run_leaves_the_earlier_pack(folder, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    shutil.copytree(folder / "xx", tmp_path / "xx")
    monkeypatch.setattr(fit, "fit_ranker", interrupt)
    with pytest.raises(KeyboardInterrupt):
        train_pack(Inputs([folder / "pairs.tsv"], [], [], []), tmp_path / "xx", None, seed=1)
    assert [path.name for path in tmp_path.iterdir()] == ["xx"]
    assert contents(tmp_path / "xx") == contents(folder / "xx")


@pytest.mark.parametrize(
    ("pairs", "output", "cause"),
    [
        ("a\tb\n\nno tab\n", "xx", "pairs.tsv, line 3"),
        ("a\tb\n", "xx", "at least 5 messages"),
        ("a\ta\n" * 9, "xx", "correct nothing"),
        ("a\tb\n" * 9, ".", "is not a pack"),
    ],
)
def test_what_cannot_be_trained_is_explained(command, tmp_path, pairs, output, cause):
    (tmp_path / "pairs.tsv").write_text(pairs)
    assert_one_line_error(command("train", "--pairs", "pairs.tsv", "-o", output), cause)
    assert [path.name for path in tmp_path.iterdir()] == ["pairs.tsv"]


def test_a_newer_pack_is_refused(folder, tmp_path):
    manifest = shutil.copytree(folder / "xx", tmp_path / "xx") / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | {"format_version": 3}))
    with pytest.raises(FstnormError, match="found 3; upgrade"):
        Normalizer(tmp_path / "xx")
