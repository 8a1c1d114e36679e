"""The Rust walk against Pynini's composition of the same word, FAR and lexicon."""

import math

import pynini
import pytest
from conftest import ROOT
from fstnorm import KINDS, FstnormError
from fstnorm._core import FIRST_MARK, Grammar, Table
from fstnorm._pack import Pack
from hypothesis import given, settings
from hypothesis import strategies as st

WEIGHT = 0.125
WORDS = {
    "fr": "je j' t' te tu que qu' de demain viens vient bien trop tout apporterai ai été étais "
    "est ce beaucoup ça sa ces c' salut quoi aujourd'hui rendez-vous",
    "nl": "ik het zou heb dat niet weten wete wacht even is van moeten zien gezien gewoon "
    "'s één een",
    "en": "you your you're don't do going to tomorrow so cool the that thing i i'm see before",
}
TYPED = {
    "fr": "jvi1 jtapporterai troooop 2m1 eske jété bcppp cest sa aujourdhui rdv kwa tu xqz bine",
    "nl": "kzouuu kheb w8 tis vant moete gzien da nie wete een ff",
    "en": "u ur dont 2moro sooo cooool dat thng im b4 goin",
}


def lexicon_acceptor(costs):
    """The lexicon as the FAR contract describes it, built from nothing but Pynini."""

    def any_of(words):
        return pynini.string_map([(word, word, str(WEIGHT * costs[word])) for word in words])

    word = any_of(costs)
    elided = any_of([word for word in costs if word.endswith("'")])
    return ((word + pynini.union(" ", "-") | elided).closure() + word).optimize()


def composed(word, rule, lexicon):
    """Every output with its least total cost."""
    marks = [(FIRST_MARK + n, 0) for n in range(len(KINDS))]
    outputs = (pynini.accep(word) @ rule).project("output").relabel_pairs(marks, marks)
    outputs = (outputs @ lexicon).rmepsilon()
    if not outputs.num_states():
        return {}
    best = pynini.shortestpath(outputs, nshortest=8, unique=True)
    return {text: float(cost) for _, text, cost in best.paths().items()}


def walked(grammar, name, word, table, costs_of):
    found = grammar.walk(name, word, table, (8, math.inf, math.inf, 3000, WEIGHT))
    return {text: cost + costs_of(text) for text, cost, _, _ in found}


def assert_same_best(found, expected):
    assert list(found.values()) == pytest.approx(sorted(expected.values()), abs=2e-3)
    # The last place may be a tie, which either side is free to break.
    last = max(expected.values(), default=0) - 0.01
    for text, cost in expected.items():
        assert cost > last or found[text] == pytest.approx(cost, abs=2e-3)


def lexicon_cost(lexicon):
    return lambda text: float(pynini.shortestdistance(text @ lexicon, reverse=True)[0])


@pytest.mark.parametrize("language", WORDS)
def test_built_in_grammars_walk_as_pynini_composes_them(language, tmp_path):
    costs = {word: 20 + 3 * n for n, word in enumerate(WORDS[language].split())}
    Table.write(tmp_path / "lexicon", costs)
    lexicon, table = lexicon_acceptor(costs), Table(tmp_path / "lexicon")
    path = Pack.find(language).file("grammar.far")
    grammar, outputs = Grammar(path), 0
    for name, rule in pynini.Far(str(path)):
        for word in TYPED[language].split():
            expected = composed(word, rule, lexicon)
            assert_same_best(walked(grammar, name, word, table, lexicon_cost(lexicon)), expected)
            outputs += len(expected)
    assert outputs > 80


def write_far(path, **rules):
    with pynini.Far(str(path), "w", arc_type=next(iter(rules.values())).arc_type()) as far:
        for name, rule in sorted(rules.items()):
            far[name] = rule
    return path


@settings(max_examples=150)
@given(
    rewrites=st.lists(
        st.tuples(st.text("abé", max_size=2), st.text("abé '", max_size=2), st.integers(-8, 30)),
        max_size=6,
    ),
    word=st.text("abé", min_size=1, max_size=4),
)
def test_any_rewrites_walk_as_pynini_composes_them(tmp_path_factory, rewrites, word):
    folder = tmp_path_factory.mktemp("walk")
    costs = {"a": 9, "ab": 12, "b'": 10, "é": 14, "abé": 30, "bb": 17, "b'a": 11}
    Table.write(folder / "lexicon", costs)
    rows = [(a, b, str(cost / 4)) for a, b, cost in rewrites]
    copy = pynini.union("a", "b", "é").closure()
    once = pynini.string_map(rows).ques
    rule = copy + once + copy + once + copy
    grammar = Grammar(write_far(folder / "rule.far", typo=rule))
    lexicon = lexicon_acceptor(costs)
    found = walked(grammar, "typo", word, Table(folder / "lexicon"), lexicon_cost(lexicon))
    assert_same_best(found, composed(word, rule, lexicon))


def test_the_limit_on_paths_ends_a_walk_that_would_never_finish(tmp_path):
    endless = pynini.cross("", pynini.union("a", "b")).closure() + pynini.accep("x", weight=1)
    grammar = Grammar(write_far(tmp_path / "endless.far", typo=endless.optimize()))
    found = grammar.walk("typo", "x", None, (10**6, math.inf, math.inf, 500, 0))
    assert 0 < len(found) <= 500


@pytest.mark.parametrize("tidy", [pynini.Fst.copy, pynini.rmepsilon, pynini.optimize])
def test_every_row_of_a_large_table_is_found_by_a_narrow_walk(tmp_path, tidy):
    """All rows start to write alike, and go on writing long after they have read the word."""
    rows = {f"r{number}": f"la référence numéro {number} du catalogue" for number in range(3000)}
    rule = pynini.union(*(pynini.cross(typed, text) for typed, text in rows.items()))
    grammar = Grammar(write_far(tmp_path / "table.far", typo=tidy(rule)))
    for typed in list(rows)[::97]:
        assert grammar.walk("typo", typed, None, (5, 9, 9, 20, 0)) == [(rows[typed], 0, 0, 0)]


def test_a_state_that_has_a_loops_arcs_keeps_its_own_costs(tmp_path):
    """The walk puts one epsilon in place of such arcs."""
    copy = pynini.union(*"abcdefghijklmnopqrstuvwxyz0123456789+=%&;:")
    rewrites = pynini.string_map([("a", "b", "1"), ("ab", "x", "0.5"), ("b", "ba", "2")])
    endings = pynini.string_map([("b", "c", "0.25"), ("", "s", "3")])
    rule = ((copy | rewrites).optimize().closure() + endings.ques).rmepsilon()
    grammar = Grammar(write_far(tmp_path / "loop.far", typo=rule))
    anything = copy.closure().optimize()
    for word in ("a", "ab", "abab", "bab"):
        found = grammar.walk("typo", word, None, (8, math.inf, math.inf, 100, 0))
        assert_same_best({row[0]: row[1] for row in found}, composed(word, rule, anything))


def test_symbol_tables_are_passed_over(tmp_path):
    symbols = pynini.SymbolTable()
    symbols.add_symbol("<epsilon>")
    rule = pynini.cross("a", "b").set_input_symbols(symbols).set_output_symbols(symbols)
    grammar = Grammar(write_far(tmp_path / "named.far", typo=rule))
    assert grammar.walk("typo", "a", None, (5, 9, 9, 99, 0)) == [("b", 0, 0, 0)]


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (pynini.accep("a", arc_type="log"), "log arcs"),
        (pynini.accep("œ", token_type="utf8"), "UTF-8 bytes"),
        (pynini.accep("a", weight=-1).closure(), "negative"),
    ],
)
def test_a_rule_that_breaks_the_contract_is_named(tmp_path, rule, cause):
    with pytest.raises(FstnormError, match=f'rule "typo".*{cause}'):
        Grammar(write_far(tmp_path / "bad.far", typo=rule))


def test_a_far_cut_short_anywhere_is_refused(tmp_path):
    whole = write_far(tmp_path / "whole.far", typo=pynini.cross("ab", "c")).read_bytes()
    for length in range(len(whole)):
        (tmp_path / "cut.far").write_bytes(whole[:length])
        with pytest.raises(FstnormError, match=r"cut\.far"):
            Grammar(tmp_path / "cut.far")


def test_a_text_file_is_not_a_far():
    with pytest.raises(FstnormError, match="expected a FAR"):
        Grammar(ROOT / "README.md")
