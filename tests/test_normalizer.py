"""What `Normalizer` promises, for every language and engine."""

import gc
import pickle
import unicodedata
from itertools import pairwise

import pytest
import regex
from conftest import normalizer
from fstnorm import KINDS, FstnormError, Normalizer
from fstnorm._io.lines import read_lines
from fstnorm._pack import Pack
from fstnorm._pack.language import word_key
from hypothesis import given
from hypothesis import strategies as st

FRAGMENTS = (
    "slt jvien 2m1 g pa j ai c t l' ete aujourd hui kheb da ni 't w8 u dont BCP Tis é e\u0301 İ ß "
    "' ’ - . ... ! , :p <3 @ # _ < > { } [ ] \\ 😂 \u200d \ufe0f \u0301 \0 \r \n \t \u2028 "
    "\ud800 2 kg"
)
TEXTS = st.lists(
    st.sampled_from([*FRAGMENTS.split(" "), *" " * 30]) | st.text(max_size=3), max_size=25
).map("".join)
SETUPS = [
    ("fr", {}),
    ("nl", {"level": "standard", "case": "restore"}),
    ("en", {}),
    ("auto", {}),
    ("fr", {"engine": "phonetic"}),
    ("fr", {"case": "restore", "keep": ("pa", "e\u0301")}),
    ("nl", {"engine": "phonetic"}),
    *((code, {"engine": engine}) for code in ("fr", "nl") for engine in ("seq2seq", "hybrid")),
]


@pytest.mark.parametrize(("language", "options"), SETUPS)
@given(text=TEXTS)
def test_output_is_the_text_with_its_edits_applied(language, options, text):
    edits = normalizer(language, **options).edits(text)
    boundaries = {0, *(grapheme.end() for grapheme in regex.finditer(r"\X", text))}
    rebuilt = text
    for edit in reversed(edits):
        assert edit.source == text[edit.start : edit.end] != edit.replacement
        assert {edit.start, edit.end} <= boundaries
        assert "\n" not in edit.source + edit.replacement
        assert edit.kinds
        assert edit.kinds <= set(KINDS)
        assert 0 <= edit.confidence <= 1
        rebuilt = rebuilt[: edit.start] + edit.replacement + rebuilt[edit.end :]
    assert all(a.end <= b.start for a, b in pairwise(edits))
    assert normalizer(language, **options).normalize(text) == rebuilt


@pytest.mark.parametrize("language", ["fr", "nl", "en"])
@given(word=st.text("abcdegiklmnoprstu", min_size=2, max_size=9))
def test_only_words_of_the_lexicon_are_written(language, word):
    """Or, in Dutch, compounds of two."""
    pack = Pack.find(language)
    for arc in normalizer(language, level="standard").lattice(f"{word} {word}").arcs:
        key = word_key(arc.reading)
        cuts = ((key[:at].removesuffix("s"), key[at:]) for at in range(3, len(key) - 2))
        is_compound = language == "nl" and any(all(w in pack.lexicon for w in c) for c in cuts)
        if arc.kinds and key not in pack.lexicon and not is_compound:
            assert all(w in pack.lexicon for w in regex.findall(r"[^ '-]+'?", key)) or all(
                w in pack.lexicon for w in pack.language.split(key)
            )


@pytest.mark.parametrize("language", ["fr", "nl", "en"])
def test_no_near_miss_becomes_a_slur(language):
    blocked = set(read_lines(Pack.find(language).file("blocked.txt")))
    assert len(blocked) > 50
    for word in blocked:
        for typed in {
            word[:-1],
            word + word[-1] * 3,
            word[0] + word[2:],
            word[:-1] + "z",
        } - blocked:
            arcs = normalizer(language, level="standard").lattice(typed).arcs
            assert blocked.isdisjoint(w for arc in arcs if arc.kinds for w in arc.reading.split())


def test_a_result_does_not_depend_on_the_batch_or_on_earlier_calls():
    texts = ["slt sa va", "il a manger", "g pa le tps", "kelkun a vu mon télefone", ""]
    alone = [Normalizer("fr").normalize(text) for text in texts]
    assert normalizer("fr").normalize_many(iter(texts * 2)) == alone * 2


def test_half_an_emoji_between_two_edits_stays():
    assert normalizer("fr").normalize("slt \ud83d merci bcp") == "salut \ud83d merci beaucoup"


def test_each_line_of_a_text_gets_its_own_language():
    text = "bjr tt le monde\r\nkheb da ni gezien\n\nmerci bcp"
    assert (
        normalizer().normalize(text)
        == "bonjour tout le monde\r\nik heb dat niet gezien\n\nmerci beaucoup"
    )
    assert [edit.source for edit in normalizer().edits(text)] == [
        "bjr",
        "tt",
        "kheb",
        "da",
        "ni",
        "bcp",
    ]


def test_new_accents_are_decomposed_in_decomposed_text():
    def decomposed(text):
        return unicodedata.normalize("NFD", text)

    assert normalizer("fr").normalize(decomposed("cet été deja")) == decomposed("cet été déjà")


@pytest.mark.parametrize(
    ("language", "text", "careful", "spelling", "standard"),
    [
        ("fr", "slt sa va", "salut sa va", "salut ça va", "salut ça va"),
        ("fr", "bjr g faim", "bonjour g faim", "bonjour j'ai faim", "bonjour j'ai faim"),
        ("nl", "gij komt ni", "gij komt niet", "gij komt niet", "jij komt niet"),
        ("en", "im gonna go", "i'm gonna go", "i'm gonna go", "i'm going to go"),
    ],
)
def test_levels(language, text, careful, spelling, standard):
    found = [
        normalizer(language, level=n).normalize(text) for n in ("careful", "spelling", "standard")
    ]
    assert found == [careful, spelling, standard]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("fr", "slt. je suis en belgique", "Salut. Je suis en Belgique"),
        ("nl", "kga morgen naar antwerpen", "Ik ga morgen naar Antwerpen"),
        ("nl", "'s Avonds eet ik.", "'s Avonds eet ik."),
        ("nl", "idd dat klopt", "Inderdaad dat klopt"),
        ("nl", "ijs is lekker", "IJs is lekker"),
        ("en", "i think im in london", "I think I'm in London"),
    ],
)
def test_restoring_case(language, text, expected):
    assert normalizer(language, case="restore").normalize(text) == expected
    assert all("case" not in edit.kinds for edit in normalizer(language).edits(text))


@pytest.mark.parametrize(
    ("language", "text", "kind"),
    [
        ("fr", "merci bcp", "abbreviation"),
        ("fr", "jvais bien", "clitic"),
        ("fr", "il est deja parti", "diacritic"),
        ("fr", "c'est troooop bien", "flooding"),
        ("fr", "je viens 2m1", "rebus"),
        ("fr", "ton mesasge", "typo"),
        ("fr", "bonnenuit mon ange", "split"),
        ("fr", "aujourd hui", "merge"),
        ("fr", "sa va", "homophone"),
        ("nl", "w8 even", "rebus"),
    ],
)
def test_an_edit_has_the_kind_that_a_user_would_name(language, text, kind):
    (edit,) = normalizer(language).edits(text)
    assert kind in edit.kinds


def test_skipping_a_kind_leaves_those_words_as_they_are():
    text = "merci bcp pour le cafe troooop bon"
    assert (
        Normalizer("fr", skip="abbreviation").normalize(text) == "merci bcp pour le café trop bon"
    )
    assert Normalizer("fr", skip=["diacritic", "flooding"]).normalize(text) == text.replace(
        "bcp", "beaucoup"
    )


def test_min_confidence_keeps_exactly_the_surer_edits():
    text = "dsl g pa pu venir, jété o taf"
    edits = normalizer("fr").edits(text)
    least = sorted(edit.confidence for edit in edits)[2]
    sure = Normalizer("fr", min_confidence=least)
    assert sure.edits(text) == [edit for edit in edits if edit.confidence >= least] != edits
    assert sure.normalize(text) != normalizer("fr").normalize(text)


def test_the_phonetic_engine_knows_only_sounds_and_accents():
    baseline = normalizer("fr", engine="phonetic")
    assert (
        baseline.normalize("pourkoi tu es tro fatigue vrmt") == "pourquoi tu es trop fatigué vrmt"
    )
    assert all(arc.edit_cost == 0 for arc in baseline.lattice("sa va tro bien").arcs)
    wider = normalizer("fr", engine="phonetic", threshold=1.0)
    assert len(wider.lattice("tro").arcs) > len(baseline.lattice("tro").arcs)


def test_the_phonetic_engine_leaves_a_language_without_pronunciations_alone():
    assert normalizer(engine="phonetic").normalize("thx, see u later") == "thx, see u later"


@pytest.mark.parametrize(("language", "options"), SETUPS)
def test_normalizing_makes_no_reference_cycles(language, options):
    """The command relies on this to turn the garbage collector off."""
    subject = Normalizer(language, **options)
    subject.normalize("merci bcp pourkoi\nkheb da ni gezien\nthx see u later")
    gc.collect()
    gc.disable()
    try:
        subject.normalize(FRAGMENTS + "\nslt, jvien 2m1 avek mon frer\nwe moete morge vertrekke")
        assert gc.collect() == 0
    finally:
        gc.enable()


def test_it_pickles_with_its_options():
    copy = pickle.loads(pickle.dumps(normalizer("fr", level="careful")))
    assert copy.normalize("slt sa va") == "salut sa va"


@pytest.mark.parametrize(
    "options",
    [
        {"level": "all"},
        {"case": "lower"},
        {"skip": ["slang"]},
        {"min_confidence": 90},
        {"threshold": 1},
    ],
)
def test_a_bad_option_is_refused(options):
    with pytest.raises(FstnormError):
        Normalizer("fr", **options)


def test_what_is_not_text_is_refused():
    with pytest.raises(TypeError, match="found int"):
        normalizer("fr").normalize_many(["slt", 7])
    with pytest.raises(TypeError, match="use normalize"):
        normalizer("fr").normalize_many("slt")
