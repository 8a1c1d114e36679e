"""`fstnorm train`, on an invented language whose writers drop accents and a final `n`."""

import json
import random
import shutil

import pytest
from conftest import assert_one_line_error
from fstnorm import FstnormError, Normalizer
from fstnorm._training import fit
from fstnorm._training.from_pairs import train_pack
from fstnorm._training.lexicon.user_words import listed_words, word_shares
from fstnorm._training.user_materials import Inputs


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


def test_a_hunspell_dictionary_gives_the_forms_that_wordfreq_has(tmp_path):
    (tmp_path / "es.aff").write_text("SET UTF-8\nSFX S Y 1\nSFX S 0 s .\n")
    (tmp_path / "es.dic").write_text("3\ncasa/S\nmúsica/S\nMadrid\n", encoding="utf-8")
    found = set(listed_words(tmp_path / "es.dic", word_shares("es")))
    assert found == {"casa", "casas", "música", "músicas", "Madrid"}


def test_a_dictionary_and_a_language_mend_words_that_no_pair_has(command, tmp_path):
    accented = ["también", "música", "rápido", "según", "además", "película", "fácil", "teléfono"]
    plain = ["es", "muy", "la", "el", "de", "que", "mi", "casa"]
    (tmp_path / "es.aff").write_text("SET UTF-8\n")
    words = [*accented, *plain, "difícil"]
    (tmp_path / "es.dic").write_text("\n".join(["17", *words]), encoding="utf-8")
    rng, bare = random.Random(0), str.maketrans("áéíóú", "aeiou")
    golds = [" ".join([*rng.sample(plain, 3), rng.choice(accented)]) for _ in range(100)]
    pairs = "".join(f"{gold.translate(bare)}\t{gold}\n" for gold in golds)
    (tmp_path / "es.tsv").write_text(pairs, encoding="utf-8")
    command("train", "--pairs", "es.tsv", "--words", "es.dic", "--language", "es", "-o", "es")
    assert Normalizer(tmp_path / "es").normalize("es muy dificil") == "es muy difícil"


@pytest.mark.parametrize(
    ("flags", "cause"), [("--words lone.dic", "lone.aff"), ("--language xx", "no language 'xx'")]
)
def test_a_dictionary_or_language_that_is_not_there(folder, command, tmp_path, flags, cause):
    (tmp_path / "lone.dic").write_text("1\nmo\n")
    result = command("train", "--pairs", folder / "pairs.tsv", *flags.split(), "-o", "new")
    assert_one_line_error(result, cause)
