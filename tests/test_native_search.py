"""The Rust search and model reader against the Python ones, which go through KenLM."""

import kenlm
import numpy as np
import pytest
from conftest import ROOT, normalizer, with_spelling_model
from fstnorm import FstnormError
from fstnorm._core import JUDGE_COLUMNS, RANKER_COLUMNS, Examiner
from fstnorm._io.pairs import read_pairs
from fstnorm._lattice.search import NARROW
from fstnorm._pack import Pack
from fstnorm._training.lm.kneser_ney import write_arpa
from fstnorm._training.lm.ngram_models import spaced_letters
from fstnorm._training.ranker.rows import describe, examiner_of
from hypothesis import given
from hypothesis import strategies as st


def assert_same_changes(normalizer, texts):
    """Returns how many changes were compared."""
    count = 0
    for text in texts:
        lattice = normalizer.lattice(text)
        engine, composition = lattice._engine, lattice._composed(NARROW)
        (changes,) = Examiner(engine.native, engine).judged([text])
        expected = [step for step in composition.best_path() if step.choice.kinds]
        assert [change[:3] for change in changes] == [
            (s.position, s.choice.span, s.choice.text) for s in expected
        ], text
        for *change, _, row in changes:
            log_odds = np.frombuffer(row, "<f4")[JUDGE_COLUMNS.index("log_odds")]
            exact = composition.posteriors[tuple(change)]
            assert 1 / (1 + np.exp(-log_odds)) == pytest.approx(exact, abs=5e-3)
        count += len(changes)
    return count


@pytest.mark.parametrize(
    ("language", "messages", "options"),
    [
        ("fr", "texters", {}),
        ("fr", "social", {}),
        ("nl", "chat", {}),
        ("fr", "students", {"engine": "phonetic"}),
    ],
)
def test_both_searches_find_the_same_paths_and_posteriors(language, messages, options):
    pairs = read_pairs(ROOT / f"grammars/{language}/messages/{messages}.inline")[::25]
    # Backwards too, which no model has seen and which leaves much more to be decided.
    texts = [text for pair in pairs for text in (pair.raw, " ".join(pair.raw.split()[:8][::-1]))]
    assert assert_same_changes(normalizer(language, **options), texts) > 100


PACK = Pack.find("fr")


@pytest.fixture(scope="module", params=["binary", "arpa"])
def spelling_models(request, tmp_path_factory):
    path, folder = PACK.file("spelling.klm"), tmp_path_factory.mktemp("arpa")
    if request.param == "arpa":
        path = folder / "spelling.arpa"
        words = ["banane", "ananas", "nabab", "bébé", "baba", "sens"]
        write_arpa(map(spaced_letters, words), 4, 0, path)
    pack = with_spelling_model(folder / "pack", path.name, path.read_bytes())
    return examiner_of(pack), kenlm.Model(str(path))


@given(word=st.text("abnesé €", max_size=12))
def test_both_file_formats_score_as_in_kenlm(spelling_models, word):
    ours, theirs = spelling_models
    ((_, described),) = describe(ours, [word])
    expected = -theirs.score(spaced_letters(word)) / (len(word) + 1)
    assert described.rows[0, RANKER_COLUMNS.index("word_oddness")] == pytest.approx(
        expected, abs=1e-4
    )


def test_a_binary_cut_short_is_refused(tmp_path):
    whole = PACK.file("spelling.klm").read_bytes()
    for length in (1, 60, 120, 2000, len(whole) // 2):
        with pytest.raises(FstnormError, match=r"cut\.klm.*KenLM binary"):
            examiner_of(with_spelling_model(tmp_path, "cut.klm", whole[:length]))
