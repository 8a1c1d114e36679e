"""A pack that a released fstnorm trained, on invented words, still opens whole."""

from conftest import ROOT
from fstnorm import Normalizer

FORMAT_1 = ROOT / "tests/packs/format-1"


def test_format_1_normalizes_as_it_did():
    own = Normalizer(FORMAT_1, case="restore")
    assert own.normalize("mo kuminobue pls, tuu salo") == "mo kuminobuen palas, tuu salo"
    assert own.lattice("mo pls").best_path().text == "mo palas"


def test_format_1_can_be_adapted(command, tmp_path):
    (tmp_path / "more.tsv").write_text("tuu kkt salo\ttuu kakusta salo\n")
    assert command("train", "--from", FORMAT_1, "--pairs", "more.tsv", "-o", "new").returncode == 0
    assert Normalizer(tmp_path / "new").normalize("tuu kkt, mo pls") == "tuu kakusta, mo palas"
