"""Whatever a neural model writes, the engines make only harmless edits of it."""

import pytest
from conftest import assert_one_line_error, normalizer
from fstnorm import Normalizer
from fstnorm._engines import seq2seq
from fstnorm._engines.neural.features import TokenFeatures
from fstnorm._engines.neural.message_model import PLACEHOLDER, message_words
from fstnorm._pack import Pack
from fstnorm._segment import Segmenter


@pytest.mark.parametrize("engine", ["seq2seq", "hybrid"])
@pytest.mark.parametrize(
    ("language", "typed", "expected"),
    [
        ("fr", "@bcp slt Léa, jsuis deja la", "@bcp salut Léa, je suis déjà là"),
        ("nl", "kheb da gwn ni gezien, Tammy", "ik heb dat gewoon niet gezien, Tammy"),
        (
            "fr",
            "Le conseil se réunit demain à Tbilissi.",
            "Le conseil se réunit demain à Tbilissi.",
        ),
    ],
)
def test_the_built_in_models(engine, language, typed, expected):
    subject = normalizer(language, engine=engine)
    assert subject.normalize(typed) == subject.lattice(typed).best_path().text == expected


@pytest.mark.parametrize("engine", ["seq2seq", "hybrid"])
def test_dialect_waits_for_its_level(engine):
    assert normalizer("nl", engine=engine).normalize("gij komt ni") == "gij komt niet"
    assert (
        normalizer("nl", engine=engine, level="standard").normalize("gij komt ni")
        == "jij komt niet"
    )


def test_no_model_sees_the_text_of_a_protected_span():
    pack = Pack.find("fr")
    features, segmenter = TokenFeatures(pack.evidence, 999), Segmenter(pack.language, pack.evidence)
    one, other, third = map(
        segmenter.segment,
        [
            "voir @a http://a.fr 12h30 ab",
            "voir @zz http://bb.be 9h15 ab",
            "voir @a http://a.fr 12h30 cd",
        ],
    )
    assert (features.of(one) == features.of(other)).all()
    assert (features.of(one) != features.of(third)).any()
    assert message_words(one) == ["voir", *[PLACEHOLDER] * 3, "ab"]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (f"jongen tammy {PLACEHOLDER} ik zie u", "Jongen Tammy, ik zie u"),
        (f"jongen toevallig {PLACEHOLDER} ik zie u", "Jongen Tammy, ik zie u"),
        (f"jongen tammy {PLACEHOLDER} ik zie", "Jongen Tammy, ik zie u"),
        ("jongen ik zie", "Jonge Tammy, k zie u"),
        (f"jongeren tammy {PLACEHOLDER} ik zie u u", "Jonge Tammy, k zie u"),
        (f"jonggen tammy {PLACEHOLDER} <unk> zie u", "Jonge Tammy, k zie u"),
        (None, "Jonge Tammy, k zie u"),
    ],
    ids=[
        "right",
        "name replaced",
        "word dropped",
        "name dropped",
        "repetition",
        "invented",
        "runaway",
    ],
)
def test_the_faults_that_the_paper_reports_do_not_reach_the_text(monkeypatch, written, expected):
    class Scripted:
        def __init__(self, *_):
            pass

        def translate(self, messages):
            return [written and (written.split(), 1.0)]

    monkeypatch.setattr(seq2seq, "MessageModel", Scripted)
    monkeypatch.setattr(seq2seq, "neural_settings", lambda pack: {"model": "words"})
    subject = Normalizer("nl", engine="seq2seq", level="standard")
    assert subject.normalize("Jonge Tammy, k zie u") == expected


def test_a_pack_without_a_model_says_what_to_train(command):
    result = command("normalize", "-l", "en", "--engine", "seq2seq")
    assert_one_line_error(result, "no neural model", "fstnorm train --seq2seq")


def test_without_pytorch_a_model_runs_and_training_says_what_to_install(command, tmp_path):
    for name in ("torch", "onnx"):
        (tmp_path / f"{name}.py").write_text(f"raise ModuleNotFoundError(name={name!r})")
    ran = command("normalize", "-l", "fr", "--engine", "seq2seq", stdin=b"merci bcp")
    assert ran.stdout == b"merci beaucoup"
    refused = command("train", "--pairs", "a", "-o", "b", "--seq2seq", "context")
    assert_one_line_error(refused, "torch is not installed", "neural extra")
