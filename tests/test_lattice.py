import pynini
import pytest
from conftest import normalizer
from fstnorm import FstnormError

TEXTS = [
    "slt, jvien 2m1 mé g pa le tps :)",
    "  j ai vu aujourd hui [sa] \\o/ ",
    "Bonjour.",
    "",
    " ",
]


@pytest.mark.parametrize("level", ["careful", "spelling"])
@pytest.mark.parametrize("text", TEXTS)
def test_every_view_of_the_best_path_agrees(text, level):
    lattice = normalizer("fr", level=level).lattice(text)
    best = lattice.best_path()
    assert best.text == normalizer("fr", level=level).normalize(text) == lattice.n_best(3)[0].text
    shortest = pynini.shortestpath(pynini.escape(text) @ lattice.to_fst())
    ((read, written, cost),) = shortest.paths().items()
    assert (read, written) == (text, best.text)
    assert float(cost) == pytest.approx(best.cost, abs=1e-2)


def test_n_best_is_what_pynini_finds():
    lattice = normalizer("fr").lattice("g pa mangé sa c bon")
    outputs = lattice.to_fst().project("output").rmepsilon()
    expected = pynini.shortestpath(outputs, nshortest=4, unique=True).paths().items()
    assert [path.text for path in lattice.n_best(4)] == [
        text for _, text, _ in sorted(expected, key=lambda item: float(item[2]))
    ]


def test_an_arc_shows_its_span_kinds_costs_and_sound():
    lattice = normalizer("fr").lattice("merci bcp")
    kept, mended = [arc for arc in lattice.arcs if arc.source == "bcp"][:2]
    assert (kept.replacement, kept.kinds, kept.edit_cost) == ("bcp", frozenset(), 0)
    assert (mended.start, mended.end, mended.replacement) == (6, 9, "beaucoup")
    assert (mended.kinds, mended.pronunciation) == ({"abbreviation"}, "boku")
    assert mended.edit_cost + mended.model_cost < kept.model_cost
    assert sum(arc.posterior for arc in lattice.arcs if arc.start == 6) == pytest.approx(1)


def test_a_barred_arc_says_how_the_word_was_read():
    best = normalizer("nl").lattice("gij komt").best_path().arcs[0]
    assert (best.replacement, best.reading, best.kinds) == ("gij", "jij", {"dialect"})


def test_another_language_has_no_arcs():
    lattice = normalizer().lattice("Ich habe heute keine Zeit")
    assert (lattice.language, lattice.arcs) == (None, [])
    assert (
        [path.text for path in lattice.n_best(2)] == [lattice.to_fst().string()] == [lattice.text]
    )


def test_several_lines_are_refused():
    with pytest.raises(FstnormError, match="one line"):
        normalizer("fr").lattice("slt\nslt")


def test_an_arc_shows_the_full_pronunciation_and_not_a_reduced_one():
    assert normalizer("fr").lattice("elle").arcs[0].pronunciation == "ɛl"
