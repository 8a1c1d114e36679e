"""The French paper's experiment, with a translator that only writes its input in capitals."""

import shlex
import sys

import pytest
from conftest import normalizer
from fstnorm import FstnormError
from fstnorm._pack import Pack

from bench.pages import rewrite_tables
from bench.translation import bleu, experiment, replacements
from bench.translation.translator import Translator

CAPITALS = """
import sys
text = sys.stdin.buffer.read().decode()
if "panne" in text:
    sys.exit(3)
with open(sys.argv[1], "ab") as log:
    log.write(text.encode())
sys.stdout.buffer.write(text.upper().encode())
"""
PNG = b"\x89PNG"


@pytest.fixture
def capitals(tmp_path):
    return shlex.join([sys.executable, "-c", CAPITALS, str(tmp_path / "asked")])


def asked(tmp_path):
    return (tmp_path / "asked").read_text(encoding="utf-8").split("\n")[:-1]


def test_each_line_is_translated_once(capitals, tmp_path):
    lines = ["été", "", "a\u2028b", "été"]
    assert Translator(capitals, tmp_path).translate(lines) == ["ÉTÉ", "", "A\u2028B", "ÉTÉ"]
    assert Translator(capitals, tmp_path).translate(["mer", "été"]) == ["MER", "ÉTÉ"]
    assert sorted(asked(tmp_path)) == ["", "a\u2028b", "mer", "été"]


def test_translators_do_not_share_a_cache(capitals, tmp_path):
    assert Translator(capitals, tmp_path).translate(["mer"]) == ["MER"]
    assert Translator("cat", tmp_path).translate(["mer"]) == ["mer"]


def test_a_failure_keeps_what_was_translated_before_it(capitals, tmp_path):
    translator = Translator(capitals, tmp_path, lines_a_run=2)
    with pytest.raises(FstnormError, match="failed with exit status 3"):
        translator.translate(["panne", "un", "deux"])
    assert asked(tmp_path) == ["un", "deux"]
    assert translator.translate(["deux", "un"]) == ["DEUX", "UN"]
    assert asked(tmp_path) == ["un", "deux"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("head -n 1", "given 2 lines, and returned 1"),
        ("cat; echo", "given 2 lines, and returned 3"),
        (r"printf 'a\n\351\n'", "not UTF-8"),
    ],
)
def test_bad_output_is_refused_and_not_cached(tmp_path, command, cause):
    for _ in range(2):
        with pytest.raises(FstnormError, match=cause):
            Translator(command, tmp_path).translate(["un", "deux"])


def test_a_test_set_needs_two_columns(tmp_path):
    (tmp_path / "measure/fr").mkdir(parents=True)
    (tmp_path / "measure/fr/translate.crapbank.tsv").write_text("un\tone\ndeux\n")
    with pytest.raises(FstnormError, match=r"crapbank\.tsv, line 2: expected French TAB English"):
        experiment.read_test_sets(tmp_path)


def test_bleu_gains_only_where_normalizing_changes_the_text(capitals, tmp_path):
    long = "nous avons vu le chat du voisin dormir sur le toit de la maison"
    clean = [*(f"merci beaucoup pour les {n} livres" for n in range(2, 22)), long]
    noisy = [line.replace("beaucoup", "bcp") for line in clean]
    references = [line.upper() for line in clean]
    sets = {
        "Noisy": experiment.Bitext(noisy, references),
        "Clean": experiment.Bitext(clean, references),
    }
    outcomes = experiment.run(sets, {"Ours": normalizer("fr")}, Translator(capitals, tmp_path))

    # Each short line has 5 of its 6 words right, 3 of 5 bigrams, 2 of 4 and 1 of 3.
    raw = 100 * (114 / 134 * 73 / 113 * 52 / 92 * 31 / 71) ** 0.25
    assert bleu.scores(outcomes) == [
        ["Source text", "Noisy", "Clean"],
        ["Raw", f"{raw:.2f}", "100.00"],
        ["Ours", f"100.00 (+{100 - raw:.2f}, p = 0.001)", "100.00 (+0.00, p = 1.000)"],
    ]
    assert bleu.lines_changed(outcomes)[1] == ["Ours", 20, 0]
    assert bleu.by_length_and_plot(outcomes["Noisy"], tmp_path / "plot.png") == [
        ["Words", "1–10", "11–20"],
        ["Lines", 20, 1],
        ["Raw", "53.7", "100.0"],
        ["Ours", "+46.3", "+0.0"],
    ]
    assert (tmp_path / "plot.png").read_bytes().startswith(PNG)


def test_replacements_are_counted_whatever_their_capitals():
    lines = ["slt, merci bcp", "Bcp de gens sont venus"]
    assert replacements.commonest({"Ours": normalizer("fr")}, lines) == [
        ["Ours"],
        ["bcp → beaucoup, 2"],
        ["slt → salut, 1"],
        ["3 in all"],
    ]


def test_a_threshold_lets_in_words_that_are_not_homophones(tmp_path):
    lines = ["il est parti à la maizon", "merci peaucoup"]
    table = replacements.by_threshold_and_plot(Pack.find("fr").folder, lines, tmp_path / "plot.png")
    assert [row[:3] for row in table] == [
        ["Threshold", "0", "0.25"],
        ["Replacements", 1, 2],
        ["Not homophones", 0, 1],
    ]
    assert (tmp_path / "plot.png").read_bytes().startswith(PNG)


def test_only_the_given_tables_of_a_page_are_rewritten(tmp_path):
    page = tmp_path / "page.md"
    marked = "<!-- table: a -->\n{}<!-- end -->\ntext\n<!-- table: b -->\nkept\n<!-- end -->\n"
    page.write_text(marked.format("old\n"))
    rewrite_tables(page, {"a": [["x", "y"], [1, 2]]})
    assert page.read_text() == marked.format("| x | y |\n|---|---|\n| 1 | 2 |\n")
    with pytest.raises(ValueError, match="no markers for: c"):
        rewrite_tables(page, {"c": [["x"]]})
