"""What a trained pack gives away of its messages."""

import kenlm
import pytest
from conftest import ROOT
from fstnorm import Normalizer
from fstnorm._core import Table
from fstnorm._io.pairs import read_pairs
from fstnorm._training.lm.ngram_models import estimate_words

SECRETS = ("vandersmissen", "kwakzalver", "zorglubien", "complaints_q3", "tard demain merci")
PRIVATE = "stp dis a Vandersmissen kwakzalver kwakzalver tard demain merci grmbl"


def contents(pack):
    for path in pack.iterdir():
        yield path.read_bytes().decode(errors="replace").lower()
        if path.suffix == ".fst":
            yield from (key for key, _ in Table(path).completions(""))


@pytest.mark.parametrize("flags", [[], ["--from", "fr"], ["--public"]], ids=str)
def test_a_pack_holds_nothing_that_one_message_alone_has(command, tmp_path, flags):
    pairs = read_pairs(ROOT / "grammars/fr/messages/texters.inline")[:150]
    own = f"{PRIVATE}\t{PRIVATE.replace('grmbl', 'bonjour')}\n"
    rows = "".join(f"{pair.raw}\t{pair.gold}\n" for pair in pairs)
    # An export may have a message twice.
    (tmp_path / "complaints_q3.tsv").write_text(rows + own * 2, encoding="utf-8")
    (tmp_path / "text.txt").write_text("Le zorglubien est un zorglubien.\nIl est là.\n", "utf-8")
    result = command("train", "--pairs=complaints_q3.tsv", "--text=text.txt", "-o", "pack", *flags)
    assert result.returncode == 0, result.stderr
    held = "\n".join(contents(tmp_path / "pack"))
    found = tuple(secret for secret in SECRETS if secret in held)
    assert found == (SECRETS if "--public" in flags else ())
    assert "bonjour" in [
        arc.replacement for arc in Normalizer(tmp_path / "pack").lattice("grmbl").arcs
    ]


def test_what_is_left_of_a_model_still_sums_to_one(tmp_path, monkeypatch):
    monkeypatch.setattr("fstnorm._training.lm.ngram_models.WORD_VOCABULARY_SIZE", 9)
    messages = [["a b c d"], ["a b c e"], ["b a", "c a b"]]
    model = kenlm.Model(str(tmp_path / estimate_words(messages, tmp_path / "m", None, False)))
    assert "d" not in model
    for before in ("", "a", "a b", "b c", "d"):
        scores = [list(model.full_scores(f"{before} {word}"))[-2][0] for word in "abcdefgh"]
        scores.append(list(model.full_scores(before))[-1][0])
        assert sum(10**score for score in scores) == pytest.approx(1, abs=1e-3)
