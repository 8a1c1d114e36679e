import pytest
from fstnorm import Normalizer
from fstnorm._pack import Pack
from fstnorm._sound.g2p import G2P
from fstnorm._sound.phonetics import Phonetics


@pytest.fixture(scope="module")
def model():
    return G2P(Pack.find("fr").file("g2p.onnx"))


def test_it_reads_what_people_type(model):
    assert model.pronounce(["koi", "jé", "tro", "pourkoi"]) == ["kwa", "ʒe", "tʁo", "puʁkwa"]


def test_a_word_sounds_the_same_in_any_batch(model):
    words = [
        start + end for start in ("ba", "chou", "fri", "klo") for end in ("té", "rons", "zette")
    ]
    assert model.pronounce(words * 30) == [model.pronounce([word])[0] for word in words] * 30


def test_what_it_cannot_read_gets_no_phones(model):
    assert model.pronounce(["", "привет", "a" * 31, "2m1"]) == ["", "", "", ""]


def test_only_unlisted_words_reach_the_model(monkeypatch):
    asked = []
    real = G2P.pronounce
    monkeypatch.setattr(
        G2P, "pronounce", lambda self, words: asked.append(words) or real(self, words)
    )
    found = Phonetics(Pack.find("fr")).pronounce(["femme", "fotto", "oignon", "kelke"])
    assert asked == [["fotto", "kelke"]]
    assert found[0] == ["fam"]


def test_the_default_engine_mends_by_sound_what_no_rule_reaches(monkeypatch):
    assert Normalizer("nl").normalize("psiegologie") == "psychologie"
    monkeypatch.setattr(G2P, "pronounce", lambda _, words: [""] * len(words))
    assert Normalizer("nl").normalize("psiegologie") == "psiegologie"
