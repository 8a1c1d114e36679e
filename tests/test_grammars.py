"""Each grammar folder compiles by itself, and proposes what its case files say."""

import shutil
from functools import cache

import pynini
import pytest
from conftest import ROOT, assert_one_line_error, normalizer, table_rows
from fstnorm import FstnormError
from fstnorm._core import Grammar
from fstnorm._grammar import compile_grammar, written_rewrites
from fstnorm._kinds import BIT
from fstnorm._pack import Pack, built_in_languages
from fstnorm._pack.language import Language
from fstnorm._pack.rewrites import TABLE_KINDS

CASE_FILES = sorted((ROOT / "grammars").glob("*/*.cases.tsv"))


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    @cache
    def compile_copy(language, with_tables):
        # A table's row for a case would hide the rule that the case is about.
        left_out = () if with_tables else (f"{kind}.tsv" for kind in TABLE_KINDS)
        folder = shutil.copytree(
            ROOT / "grammars" / language,
            tmp_path_factory.mktemp("g") / language,
            ignore=shutil.ignore_patterns(*left_out),
        )
        compile_grammar(folder, folder / "out.far")
        return folder / "out.far"

    return compile_copy


@pytest.mark.parametrize("path", CASE_FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_cases_are_proposed_with_their_kind(compiled, path):
    language, kind = path.parent.name, path.name.split(".")[0]
    grammar, lexicon = Grammar(compiled(language, kind in TABLE_KINDS)), Pack.find(language).lexicon
    rule = kind if kind in TABLE_KINDS else "stacked"
    rows = table_rows(path)
    assert rows
    for typed, standard in rows:
        found = grammar.walk(rule, typed, lexicon, (60, 16, 12, 2000, 0.1))
        kinds = {text: marks | BIT.get(rule, 0) for text, _, marks, _ in found}
        assert kinds.get(standard, 0) & BIT[kind], (typed, standard)
        # The engine walks far less, and must still get there.
        assert standard in normalizer(language)._engine(language).candidates(typed)


@pytest.mark.parametrize(
    ("language", "word"), [("fr", "kilomètre"), ("nl", "ziekenhuis"), ("en", "question")]
)
def test_a_word_is_proposed_whichever_of_its_letters_slipped(language, word):
    candidates = normalizer(language)._engine(language).candidates
    places = [at for at, letter in enumerate(word) if letter.isascii()]
    slips = {word[:at] + key + word[at + 1 :] for at in places for key in "bdgjwx"} - {word}
    assert [typed for typed in sorted(slips) if word not in candidates(typed)] == []


@pytest.mark.parametrize("language", built_in_languages())
def test_tables_write_only_words_of_the_lexicon(language):
    pack = Pack.find(language)
    unlisted = {
        row.standard
        for row in written_rewrites(ROOT / "grammars" / language)
        if row.place == "word" and row.standard not in pack.lexicon
        if not all(word in pack.lexicon for word in pack.language.split(row.standard))
    }
    assert not unlisted


@pytest.mark.parametrize("language", built_in_languages())
def test_the_packs_far_is_what_its_grammar_folder_compiles_to(language, tmp_path):
    pack = Pack.find(language)
    folder = shutil.copytree(ROOT / "grammars" / language, tmp_path / language)
    shutil.copy(pack.file("learned.tsv"), folder)
    compile_grammar(folder, tmp_path / "fresh.far")
    fresh, packed = (
        pynini.Far(str(path)) for path in (tmp_path / "fresh.far", pack.file("grammar.far"))
    )
    for (name, rule), (packed_name, packed_rule) in zip(fresh, packed, strict=True):
        assert name == packed_name
        assert pynini.equal(rule, packed_rule), f"build the {language} pack again"
    assert (folder / "language.toml").read_bytes() == pack.file("language.toml").read_bytes()


def test_the_command_writes_a_far_that_pynini_uses(command, tmp_path):
    assert command("compile", ROOT / "grammars/fr", "-o", "fr.far").returncode == 0
    far = pynini.Far(str(tmp_path / "fr.far"))
    assert pynini.shortestpath("bcp" @ far["abbreviation"]).string() == "beaucoup"
    assert far.find("stacked")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "xx").mkdir()
    (tmp_path / "xx/language.toml").write_text('letters = "abc"')
    return tmp_path / "xx"


def test_a_table_as_a_spreadsheet_saves_it_compiles_alike(folder, tmp_path):
    (folder / "abbreviation.tsv").write_text("a\tabc\t1\n[b]\tc\\\n")
    compile_grammar(folder, tmp_path / "clean.far")
    (folder / "abbreviation.tsv").write_bytes(
        b'\xef\xbb\xbfA \t"abc"\t1\t\t\r\n\t\t\r\n[b]\tc\\\r\n'
    )
    compile_grammar(folder, tmp_path / "saved.far")
    assert (tmp_path / "saved.far").read_bytes() == (tmp_path / "clean.far").read_bytes()
    table = pynini.Far(str(tmp_path / "clean.far"))["abbreviation"]
    assert (pynini.escape("[b]") @ table).string() == "c\\"


def test_decomposed_letters_in_the_settings_are_whole_letters(folder):
    (folder / "language.toml").write_text('letters = "e\u0301"', encoding="utf-8")
    assert Language.read(folder / "language.toml").letters == "é"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("abbreviation.tsv", "a\tb\na b\n", "line 2: expected typed TAB standard"),
        ("abbreviation.tsv", "a\tb\t1,5\n", "line 1: expected a cost"),
        ("abbreviation.tsv", "a\tb\t-1\n", "line 1: expected a cost"),
        ("abbreviation.tsv", "a a\tb\n", "one typed word"),
        ("slang.tsv", "a\tb\n", "named after its kind"),
        ("language.toml", 'leters = "a"', "unknown field `leters`"),
        ("language.toml", "letters = 3", "letters"),
        ("language.toml", 'letters = ""', "letters"),
        ("rule.py", "", "extend"),
        ("rule.py", "def (", "rule.py, line 1"),
    ],
)
def test_a_faulty_folder_is_explained(folder, tmp_path, name, content, cause):
    (folder / name).write_text(content)
    with pytest.raises(FstnormError, match=cause):
        compile_grammar(folder, tmp_path / "out.far")
    assert not (tmp_path / "out.far").exists()


def test_a_missing_folder_is_named(command):
    assert_one_line_error(command("compile", "nowhere", "-o", "x.far"), "nowhere")
