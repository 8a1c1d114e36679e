"""Each fast path gives what the plain one does."""

import pytest
from conftest import ROOT, normalizer
from fstnorm import Normalizer, _core, _normalizer
from fstnorm._cli import main
from fstnorm._engines.engine import Engine
from fstnorm._io.pairs import read_pairs
from fstnorm._pack import SHORTLIST_FILES, Pack
from fstnorm._segment import Segmenter
from fstnorm._training.ranker.rows import describe, with_settings
from hypothesis import given
from hypothesis import strategies as st

MESSAGES = {"fr": "texters", "nl": "chat", "en": "correct"}
PIECES = "a é x X o O D RT etc bv Mr dit jt 1 ' ’ - . ... … ! ? , @ # _ ÿ × www fr com"


def texts_of(language):
    pairs = read_pairs(ROOT / f"grammars/{language}/messages/{MESSAGES[language]}.inline")[:300]
    # Also with letters missing, which no model has seen and which leaves much more to be decided.
    return [text for pair in pairs for text in (pair.raw, pair.raw.replace("e", "", 3))]


@pytest.mark.parametrize("language", MESSAGES)
@given(
    chunks=st.lists(st.lists(st.sampled_from(PIECES.split()), max_size=5).map("".join), max_size=30)
)
def test_plain_chunks_are_cut_as_the_patterns_cut_them(language, chunks):
    fast = normalizer(language)._engine(language).segmenter
    pack = normalizer(language)._engine(language).pack
    plain = Segmenter(pack.language, pack.evidence, cuts_plain_chunks=False)
    assert fast.segment(" ".join(chunks)) == plain.segment(" ".join(chunks))


@pytest.mark.parametrize("language", MESSAGES)
@pytest.mark.parametrize(
    "options", [{}, {"level": "careful", "min_confidence": 0.8}, {"skip": ("clitic",)}]
)
def test_the_core_edits_as_the_stages_in_python_do(language, options):
    engine = normalizer(language, **options)._engine(language)
    texts = [case(text) for text in texts_of(language) for case in (str, str.title, str.upper)]
    fast, plain = engine.edits(texts), engine.edits_by_stages(texts)
    assert any(plain)
    for text, found, expected in zip(texts, fast, plain, strict=True):
        assert [(e.start, e.end, e.replacement, e.kinds) for e in found] == [
            (e.start, e.end, e.replacement, e.kinds) for e in expected
        ], text
        assert [e.confidence for e in found] == pytest.approx([e.confidence for e in expected])


@pytest.mark.parametrize("language", MESSAGES)
def test_a_packs_shortlists_are_those_that_would_be_worked_out(language, monkeypatch):
    """If this fails after a change to proposing or weighing, build the packs again."""
    texts, engine = texts_of(language), normalizer(language)._engine(language)
    assert engine.pack.has(SHORTLIST_FILES[0])
    has = Pack.has
    monkeypatch.setattr(Pack, "has", lambda p, name: name not in SHORTLIST_FILES and has(p, name))
    assert engine.prepare(texts) == Normalizer(language)._engine(language).prepare(texts)


def test_the_leaf_masks_give_the_trees_own_costs():
    engine = normalizer("fr")._engine("fr")
    proposer, forest = (
        engine.chooser._proposer,
        _core.Forest(engine.pack.file("ranker.json"), _core.COLUMNS),
    )
    compared = 0
    for line in engine.prepare(texts_of("fr")[:100]):
        for position, key, setting in proposer.questions(engine.segmenter.native, line.text):
            (word,) = describe(proposer, [key])
            rows = with_settings([word], [setting])
            scores = dict(zip(word.texts, forest.scores(rows), strict=True))
            for choice in line.columns[position][1:]:
                if choice.span == len(key.split()):
                    assert choice.cost == pytest.approx(scores[key] - scores[choice.text], abs=1e-3)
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
    def edits(self, texts):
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
