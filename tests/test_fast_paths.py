"""Each fast path gives what the plain one does."""

import json

import pytest
from conftest import ROOT, normalizer
from fstnorm import Normalizer, _core, _normalizer
from fstnorm._cli import main
from fstnorm._engines.engine import Engine
from fstnorm._io.pairs import read_pairs
from fstnorm._options import Options
from fstnorm._pack import Pack
from fstnorm._training.ranker.rows import describe, examiner_of, with_settings

MESSAGES = {"fr": "texters", "nl": "chat", "en": "correct"}


def texts_of(language):
    pairs = read_pairs(ROOT / f"grammars/{language}/messages/{MESSAGES[language]}.inline")[:300]
    # Also with letters missing, which no model has seen and which leaves much more to be decided.
    return [text for pair in pairs for text in (pair.raw, pair.raw.replace("e", "", 3))]


@pytest.mark.parametrize("language", MESSAGES)
def test_a_packs_shortlists_are_those_that_would_be_worked_out(language):
    """If this fails after a change to proposing or weighing, build the packs again."""
    texts, pack = texts_of(language), Pack.find(language)
    # With anything to do without, an engine reads no shortlists.
    engines = [Engine(pack, Options(without=without)) for without in ((), ("nothing",))]
    stored, fresh = ([each.native.lattice(text, each) for text in texts] for each in engines)
    assert stored == fresh


def test_a_lattice_has_the_trees_own_costs():
    engine = normalizer("fr")._engine("fr")
    examiner, ranker = examiner_of(engine.pack), engine.pack.read_json("ranker.json")
    forest = _core.Forest(json.dumps(ranker), _core.RANKER_COLUMNS)
    compared = 0
    for text in texts_of("fr")[:100]:
        shown = engine.native.lattice(text, engine)
        for position, key, setting in examiner.questions(text):
            ((_, word),) = describe(examiner, [key])
            rows = with_settings([word], [setting])
            scores = dict(zip(word.texts, forest.scores(rows), strict=True))
            for (written, _, cost, span, _), _ in shown[position][1][1:]:
                # A final hyphen comes from another model.
                if span == len(key.split()) and (words := written.removesuffix("-")) != key:
                    expected = scores[key] - scores[words] - ranker.get("boldness", 0)
                    # A record holds a score to the nearest 256th of a nat.
                    assert cost == pytest.approx(expected, abs=1 / 500)
                    compared += 1
    assert compared > 500


def test_threads_keep_the_order_and_the_output(command, monkeypatch):
    texts = [f"{number} {text}" for number in range(8) for text in texts_of("fr")]
    typed = "\n".join(texts).encode()
    one, three = (command("normalize", "-l", "fr", "-j", n, stdin=typed).stdout for n in (1, 3))
    assert one == three != typed
    monkeypatch.setattr(_normalizer, "_BATCH_LINES", 50)
    assert "\n".join(Normalizer("fr").normalize_many(texts, jobs=3)).encode() == one


@pytest.mark.parametrize("death", [MemoryError, SystemExit])
def test_a_worker_that_dies_gives_an_error_and_no_short_file(monkeypatch, tmp_path, death):
    def edits(self, texts, joined):
        if "fatal" in texts:
            raise death(1)
        return [[] for _ in texts]

    monkeypatch.setattr(Engine, "edits", edits)
    monkeypatch.setattr("gc.disable", lambda: None)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    (path := tmp_path / "in.txt").write_text(
        typed := "slt\n" * 99_999 + "fatal\n" + "slt\n" * 99_999
    )
    with pytest.raises(SystemExit, match="1"):
        raise SystemExit(main(["normalize", "-l", "fr", "-j", "2", str(path), "-o", str(path)]))
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], typed)
