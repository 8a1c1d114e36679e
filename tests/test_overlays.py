"""A user's own words, replacements and rules, and carrying spans through the edits."""

import pickle
import re

import pynini
import pytest
from conftest import ROOT, assert_one_line_error, normalizer
from fstnorm import Edit, FstnormError, Normalizer, OffsetMap
from fstnorm._edit import apply_edits
from fstnorm._io.pairs import read_pairs
from fstnorm._options import ENGINES
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize("engine", ENGINES)
def test_every_engine_keeps_and_replaces(engine):
    own = Normalizer("fr", engine=engine, keep=["POURKOI"], replace={"sav": "service après-vente"})
    assert normalizer("fr", engine=engine).normalize("pourkoi pas") == "pourquoi pas"
    assert own.normalize("pourkoi pas le sav") == "pourkoi pas le service après-vente"


def test_a_kept_word_is_not_merged_or_given_a_capital_and_a_phrase_is_kept_whole():
    own = Normalizer("fr", case="restore", keep=["slt", "hui", "bcp  trop", "j’suis"])
    typed = "slt, aujourd hui j'suis bcp trop loin, merci bcp"
    edited = [edit.source for edit in own.edits(typed)]
    assert not {"slt", "aujourd hui", "j'suis"} & set(edited)
    assert own.normalize(typed).endswith("bcp trop loin, merci beaucoup")


def test_an_exact_word_is_kept_only_in_its_own_case():
    typed = ["merci bcp", "merci BCP"]
    assert normalizer("fr").normalize_many(typed) == ["merci beaucoup", "merci BEAUCOUP"]
    assert Normalizer("fr", keep_exact=["BCP"]).normalize_many(typed) == [
        "merci beaucoup",
        "merci BCP",
    ]


def test_a_rejected_replacement_leaves_the_words_others():
    typed = ["je sais pas ou il es", "je vous es écrit hier"]
    before = normalizer("fr").normalize_many(typed)
    after = Normalizer("fr", reject={"es": "est"}).normalize_many(typed)
    assert before == ["je sais pas où il est", "je vous ai écrit hier"]
    assert after == ["je sais pas où il es", before[1]]


@pytest.mark.parametrize("engine", ["lattice", "hybrid"])
def test_listed_words_do_not_make_the_others_look_right(engine):
    own = Normalizer("fr", engine=engine, keep=["bcp"], replace={"sav": "support"})
    assert own.normalize("merci bcp pr le sav") == "merci bcp pour le support"


REPLACE = {"mdr": "haha", "la": "ze", "ac": "AcmeCorp", "CB": "carte", "a b": "c", ":)": "[joie]"}


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("mdr :) La voiture", "haha [joie] Ze voiture"),
        ("chez ac et AC, ma CB", "chez AcmeCorp et AcmeCorp, ma carte"),
        ("voir a  b ici", "voir c ici"),
        ("http://x.fr/la/ #mdr lac", "http://x.fr/la/ #mdr lac"),
    ],
)
def test_a_replacement_is_always_made_of_whole_tokens(typed, expected):
    own = Normalizer("fr", replace=REPLACE, level="careful", min_confidence=1)
    assert own.normalize(typed) == own.lattice(typed).best_path().text == expected
    assert all((edit.kinds, edit.confidence) == ({"user"}, 1) for edit in own.edits(typed))


def test_the_files_as_people_save_them_and_a_copy_that_needs_them_no_more(command, tmp_path):
    (tmp_path / "keep").write_bytes('\ufeff# ours\r\n\r\n "bcp" \r\n'.encode())
    (tmp_path / "replace").write_bytes("\ufeffsav \t SAV maison\t\r\n".encode())
    result = command(
        "normalize", "--keep", "keep", "--replace", "replace", stdin=b"slt, bcp de sav"
    )
    assert result.stdout == b"salut, bcp de SAV maison"
    saved = pickle.dumps(
        Normalizer("fr", keep=tmp_path / "keep", replace=str(tmp_path / "replace"))
    )
    (tmp_path / "keep").unlink()
    assert len(saved) < 1000
    assert pickle.loads(saved).normalize("slt, bcp de sav") == "salut, bcp de SAV maison"


def test_several_lists_all_apply(command, tmp_path):
    files = {"k1": "bcp;;\n", "k2": "slt\n", "r1": "sav\tsupport\n", "r2": "cmd\tlivraison\n"}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    lists = ["--keep", "k1", "--keep", "k2", "--replace", "r1", "--replace", "r2"]
    result = command("normalize", "-l", "fr", *lists, stdin=b"slt, merci bcp, sav, cmd")
    assert result.stdout == b"slt, merci bcp, support, livraison"


@pytest.mark.parametrize(
    ("keep", "replace", "cause"),
    [
        ("", "sav;service\n", "replace, line 1: expected source TAB replacement"),
        ("", "a\tb\nA\tc\n", "line 2: 'A' has another replacement"),
        ("a\tb\n", "", "keep, line 1: expected one word"),
        ("sav\n", "SAV\tservice\n", "both to be kept and to be replaced"),
    ],
)
def test_lists_that_cannot_be_followed_are_refused(command, tmp_path, keep, replace, cause):
    (tmp_path / "keep").write_text(keep)
    (tmp_path / "replace").write_text(replace)
    assert_one_line_error(command("normalize", "--keep", "keep", "--replace", "replace"), cause)


def test_the_worked_example_of_a_far(command, tmp_path, monkeypatch):
    page = (ROOT / "docs/grammars.md").read_text(encoding="utf-8")
    script, typed, shown = re.search(
        r'```python\n(# shop\.py.*?)```.*?echo "(.*?)" \| fstnorm .*?\n(.*?)\n', page, re.DOTALL
    ).groups()
    monkeypatch.chdir(tmp_path)
    exec(script, {})
    result = command("normalize", "-l", "fr", "--grammar", "shop.far", stdin=typed.encode())
    assert result.stdout.decode() == shown != normalizer("fr").normalize(typed)


def far_with(path, name, rule, arc_type="standard"):
    with pynini.Far(str(path), "w", arc_type=arc_type) as far:
        far[name] = rule
    return path


@pytest.mark.parametrize("engine", ENGINES)
def test_a_rule_beats_the_pack_unless_it_is_dear(tmp_path, engine):
    rule = pynini.string_map([("bcp", "zorglub"), ("table", "zorglub", "40")])
    own = Normalizer("fr", engine=engine, grammar=far_with(tmp_path / "a.far", "rebus", rule))
    (edit,) = own.edits("Bcp sur la table")
    assert (edit.replacement, edit.kinds) == ("Zorglub", {"rebus"})


def test_a_compiled_folder_stacks_its_rules_and_writes_only_words(command, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own/language.toml").write_text('letters = "abcdefghijklmnopqrstuvwxyz"\n')
    (tmp_path / "own/phonetic.tsv").write_text("wq\tm\t0.5\n")
    assert command("compile", "own", "-o", "own.far").returncode == 0
    own, typed = Normalizer("fr", grammar=tmp_path / "own.far"), "je viens dewqaiiiin, wqzt"
    assert own.normalize(typed) == "je viens demain, wqzt" != normalizer("fr").normalize(typed)


@pytest.mark.parametrize(
    ("name", "rule", "cause"),
    [
        ("mine", pynini.cross("a", "b"), "named after its kind"),
        ("rebus", pynini.accep("œ", token_type="utf8"), "UTF-8 bytes"),
        ("rebus", pynini.accep("a", weight=-1).star, "negative weight"),
        ("rebus", pynini.accep("a", arc_type="log"), "tropical"),
    ],
    ids=["name", "labels", "cycle", "arcs"],
)
def test_a_far_that_breaks_the_contract_is_refused_with_its_rule(tmp_path, name, rule, cause):
    with pytest.raises(FstnormError, match=f"a.far: rule .{name}.: .*{cause}"):
        Normalizer(grammar=far_with(tmp_path / "a.far", name, rule, rule.arc_type()))


def test_a_label_survives_both_ways():
    text = "slt, jvien à Lille 2m1"
    output, offsets = normalizer("fr").normalize(text), OffsetMap(normalizer("fr").edits(text))
    assert output[slice(*offsets.to_output(13, 22))] == "Lille demain"
    assert output[slice(*offsets.to_output(3, 5))] == ", "
    assert text[slice(*offsets.to_input(*re.search("viens", output).span()))] == "jvien"


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(1, 3), st.integers(1, 3))), st.data())
def test_a_span_maps_to_what_its_characters_became(sizes, data):
    edits, origins, at = [], [], 0
    for gap, typed, written in sizes:
        origins += [range(n, n + 1) for n in range(at, at + gap)]
        edits.append(Edit(at + gap, at + gap + typed, "a" * typed, "b" * written, frozenset(), 1))
        origins += [range(at + gap, at := edits[-1].end)] * written
    origins.append(range(at, at + 1))
    assert len(origins) == len(apply_edits("a" * (at + 1), edits))

    start = data.draw(st.integers(0, at))
    end = data.draw(st.integers(start + 1, at + 1))
    became = [n for n, origin in enumerate(origins) if origin.start < end and start < origin.stop]
    offsets = OffsetMap(edits)
    assert offsets.to_output(start, end) == (became[0], became[-1] + 1)
    assert offsets.to_input(became[0], became[-1] + 1) == (
        origins[became[0]].start,
        origins[became[-1]].stop,
    )


@pytest.mark.parametrize("lines", ["bcp;marque\n", "bcp,marque\n", "bcp, marque\nslt, nom\n"])
def test_a_keep_list_with_a_second_column_is_refused(tmp_path, lines):
    (tmp_path / "keep.csv").write_text(lines)
    with pytest.raises(FstnormError, match=r"line 1: .* second column"):
        Normalizer("fr", keep=tmp_path / "keep.csv")


def test_a_header_is_no_replacement_and_no_pair(tmp_path):
    (path := tmp_path / "own.tsv").write_text("Source\tReplacement\ncmd\tlivraison\n")
    assert (
        Normalizer("fr", replace=path).normalize("la source, ma cmd") == "la source, ma livraison"
    )
    assert [pair.raw for pair in read_pairs(path)] == ["cmd"]


@pytest.mark.parametrize("words", [("cafe", "café"), ("été", "ete"), None])
def test_a_far_over_other_tokens_than_bytes_is_refused(tmp_path, words):
    symbols = pynini.SymbolTable()
    for symbol in ("<eps>", "rbt", "refund"):
        symbols.add_symbol(symbol)
    sides = (
        pynini.accep(w, token_type="utf8" if words else symbols) for w in words or ("rbt", "refund")
    )
    with pynini.Far(str(tmp_path / "own.far"), "w") as far:
        far["abbreviation"] = pynini.cross(*sides)
    with pytest.raises(FstnormError, match="expected a rule over bytes"):
        Normalizer("fr", grammar=tmp_path / "own.far")
