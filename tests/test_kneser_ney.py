import kenlm
import pytest
from conftest import ROOT
from fstnorm._io.pairs import read_pairs
from fstnorm._training.lm.kneser_ney import write_arpa
from fstnorm._training.lm.ngram_models import _run

LMPLZ = ROOT / "build/bin/lmplz"
SENTENCES = [
    pair.gold.lower() for pair in read_pairs(ROOT / "grammars/fr/messages/students.inline")
]
TRAIN, TEST = [" ".join(each.split()) for each in SENTENCES[:1200]], SENTENCES[1200:]


@pytest.mark.skipif(not LMPLZ.exists(), reason="scripts/fetch-sources builds lmplz")
@pytest.mark.parametrize(("order", "vocabulary_size"), [(2, 0), (3, 50_000), (4, 0)])
def test_it_estimates_what_lmplz_does(tmp_path, order, vocabulary_size):
    (tmp_path / "text").write_text("\n".join(TRAIN) + "\n", encoding="utf-8")
    files = "--text", tmp_path / "text", "--arpa", tmp_path / "theirs.arpa"
    _run(
        LMPLZ,
        "-o",
        order,
        "-S",
        "100M",
        "--vocab_pad",
        vocabulary_size,
        "--discount_fallback",
        *files,
    )
    write_arpa(TRAIN, order, vocabulary_size, tmp_path / "ours.arpa")
    ours, theirs = (kenlm.Model(str(tmp_path / f"{name}.arpa")) for name in ("ours", "theirs"))
    assert list(map(ours.score, TEST)) == pytest.approx(list(map(theirs.score, TEST)), abs=0.02)


@pytest.mark.parametrize("sentences", [TRAIN, ["a b", "a"]])
@pytest.mark.parametrize("context", ["", "je", "je suis", "a", "zzz"])
def test_the_next_word_has_probability_one(tmp_path, sentences, context):
    write_arpa(sentences, 3, 0, tmp_path / "model.arpa")
    model = kenlm.Model(str(tmp_path / "model.arpa"))
    words = {"</s>", "<unk>", *" ".join(sentences).split()}
    scores = (list(model.full_scores(f"{context} {word}", eos=False))[-1][0] for word in words)
    assert sum(10**score for score in scores) == pytest.approx(1, abs=1e-3)
