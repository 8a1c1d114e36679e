"""A `Normalizer` in threads, in other processes and in spaCy."""

import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from random import Random

import datasets
import pandas as pd
import pynini
import pytest
import spacy
from conftest import ROOT
from fstnorm import Normalizer, _cache
from fstnorm._io.pairs import read_pairs
from fstnorm._options import ENGINES
from spacy.tokens import Doc

TEXTS = [
    pair.raw
    for name in ("fr/messages/texters", "nl/messages/texts")
    for pair in read_pairs(ROOT / f"grammars/{name}.inline")[:60]
]


@pytest.mark.parametrize(
    "options",
    [*({"engine": name} for name in ENGINES), {"engine": "phonetic", "phonetizer": "espeak"}],
    ids=lambda options: " ".join(options.values()),
)
def test_edits_depend_on_no_other_text_or_thread(options, monkeypatch):
    expected = dict(zip(TEXTS, Normalizer(**options).edits_many(TEXTS), strict=True))
    # Caches that are always being emptied, and threads that switch all the time.
    monkeypatch.setattr(_cache.Cache.__init__, "__defaults__", (20,))
    monkeypatch.setattr(_cache.BatchCache.__init__, "__defaults__", (20,))
    shared, interval = Normalizer(**options), sys.getswitchinterval()
    groups = [Random(seed).sample(TEXTS, 1 + seed % 5) for seed in range(80)]
    sys.setswitchinterval(1e-4)
    try:
        with ThreadPoolExecutor(4) as threads:
            found = list(threads.map(shared.edits_many, groups))
    finally:
        sys.setswitchinterval(interval)
    assert found == [[expected[text] for text in group] for group in groups]


INHERITED = Normalizer(engine="hybrid", keep=["bcp"])


def with_the_inherited(text):
    return INHERITED.normalize(text)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_other_processes_give_the_same(method):
    expected = INHERITED.normalize_many(TEXTS[:70])
    work = with_the_inherited if method == "fork" else INHERITED.normalize
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as processes:
        assert list(processes.map(work, TEXTS[:70], chunksize=35)) == expected


def test_spacy_keeps_its_tokens_and_learns_their_standard_forms(tmp_path):
    nlp, text = spacy.blank("fr"), "Slt,  jvien à Lille aujourd hui\nmerci bcp"
    plain = [(token.text, token.idx) for token in nlp(text)]
    nlp.add_pipe("fstnorm", config={"options": {"keep": ["bcp"]}})
    nlp.to_disk(tmp_path / "nlp")
    first, empty = spacy.load(tmp_path / "nlp").pipe([text, ""])
    assert empty._.normalized == ""
    for doc in (nlp(text), Doc(nlp.vocab).from_bytes(first.to_bytes())):
        assert [(token.text, token.idx) for token in doc] == plain
        assert doc._.normalized == "Salut,  je viens à Lille aujourd'hui\nmerci bcp"
        assert [token._.normalized for token in doc[3:8]] == [
            "je viens",
            "à",
            "Lille",
            "aujourd'hui",
            "",
        ]
        assert (doc[0].norm_, doc[3:6]._.normalized) == ("salut", "je viens à Lille")


def test_spacy_gives_each_part_of_an_elision_its_own_word():
    nlp = spacy.blank("fr")
    nlp.add_pipe("fstnorm", config={"options": {"language": "fr"}})
    assert [token._.normalized for token in nlp("pa l'tps")] == ["pas", "le", "temps"]


def test_a_whole_table_is_not_taken_for_its_column_names():
    with pytest.raises(TypeError, match="one column, not a whole DataFrame"):
        Normalizer("fr").normalize_many(pd.DataFrame({"text": ["merci bcp"]}))


def test_spacy_norms_follow_its_own_tokens():
    nlp = spacy.blank("en")
    nlp.add_pipe("fstnorm")
    doc = nlp("i dont know")
    assert (doc._.normalized, [t.norm_ for t in doc[1:3]]) == ("i don't know", ["do", "not"])


def test_spacy_saves_lists_with_the_signs_of_its_own_syntax(tmp_path):
    nlp = spacy.blank("fr")
    nlp.add_pipe("fstnorm", config={"options": {"replace": [["@+", "à plus"], ["usd", "$ US"]]}})
    for _ in range(2):
        nlp.to_disk(tmp_path)
        nlp = spacy.load(tmp_path)
    assert nlp("10 usd @+")._.normalized == "10 $ US à plus"


def test_datasets_caches_nothing_past_a_change_of_grammar(tmp_path):
    datasets.Dataset.from_dict({"text": ["rbt"]}).save_to_disk(tmp_path / "data")
    for meaning in ("refund", "rebate"):
        with pynini.Far(str(tmp_path / "own.far"), "w") as far:
            far["abbreviation"] = pynini.cross("rbt", meaning)
        own = Normalizer("en", grammar=tmp_path / "own.far")
        mapped = datasets.load_from_disk(tmp_path / "data").map(
            lambda row, own: {"new": own.normalize(row["text"])}, fn_kwargs={"own": own}
        )
        assert mapped[0]["new"] == meaning


@pytest.mark.parametrize("missing", [None, float("nan"), pd.NA])
def test_missing_values_pass_through(missing):
    first, second = Normalizer("fr").normalize_many([missing, "bjr"])
    assert (first is missing, second) == (True, "bonjour")
