"""The Rust search and model reader against the Python ones, which go through KenLM."""

import kenlm
import pytest
from conftest import ROOT, normalizer
from fstnorm import FstnormError
from fstnorm._core import SpellingModel
from fstnorm._io.pairs import read_pairs
from fstnorm._lattice.language_model import LanguageModel, native_models
from fstnorm._lattice.search import NARROW
from fstnorm._pack import Pack
from fstnorm._training.lm.kneser_ney import write_arpa
from fstnorm._training.lm.ngram_models import spaced_letters
from hypothesis import given
from hypothesis import strategies as st


def assert_same_changes(engine, texts):
    """Returns how many changes were compared."""
    lines = engine.prepare(texts)
    count = 0
    for line, changes in zip(lines, engine.search(lines), strict=True):
        composition = engine.compose(line, NARROW)
        expected = [step for step in composition.best_path() if step.choice.kinds]
        assert [change[:2] for change in changes] == [step[3:] for step in expected], line.text
        for position, choice, posterior in changes:
            exact = composition.posteriors[position, choice.span, choice.text]
            assert posterior == pytest.approx(exact, abs=5e-3)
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
    assert assert_same_changes(normalizer(language, **options)._engine(language), texts) > 100


PACK = Pack.find("fr")
NATIVE, REFERENCE = native_models(PACK), LanguageModel(PACK)
WORDS = "je j' ne sais pas qu'est-ce que l'été il y a 12 paris zzz , ? </s> <other> <unk>"
KEYS = st.lists(st.sampled_from(WORDS.split()), max_size=6).map(" ".join)


@given(before=KEYS, option=KEYS)
def test_costs_equal_kenlms(before, option):
    state = REFERENCE.advance(REFERENCE.sentence_start, before)[2]
    (costs,) = NATIVE.costs_between([(before, [option], "")])
    assert costs == pytest.approx(REFERENCE.advance(state, option)[:2], abs=1e-4)


@pytest.fixture(scope="module", params=["binary", "arpa"])
def spelling_models(request, tmp_path_factory):
    path = PACK.file("spelling.klm")
    if request.param == "arpa":
        path = tmp_path_factory.mktemp("arpa") / "spelling.arpa"
        words = ["banane", "ananas", "nabab", "bébé", "baba", "sens"]
        write_arpa(map(spaced_letters, words), 4, 0, path)
    return SpellingModel(path), kenlm.Model(str(path))


@given(word=st.text("abnesé €", max_size=12))
def test_both_file_formats_score_as_in_kenlm(spelling_models, word):
    ours, theirs = spelling_models
    expected = -theirs.score(spaced_letters(word)) / (len(word) + 1)
    assert ours.oddness([word]) == pytest.approx([expected], abs=1e-4)


def test_a_binary_cut_short_is_refused(tmp_path):
    whole = PACK.file("spelling.klm").read_bytes()
    for length in (1, 60, 120, 2000, len(whole) // 2):
        (tmp_path / "cut.klm").write_bytes(whole[:length])
        with pytest.raises(FstnormError, match=r"cut\.klm.*KenLM binary"):
            SpellingModel(tmp_path / "cut.klm")
