"""`fstnorm pronunciations`, on pages written for these tests."""

import bz2
import sys
import tracemalloc
from xml.sax.saxutils import escape

import pytest
from conftest import assert_one_line_error
from fstnorm import FstnormError
from fstnorm._cli import main
from fstnorm._sound.wiktionary import pronunciations

FRENCH = "== {{langue|fr}} ==\n=== {{S|nom|fr}} ===\n"
SPOKEN = "=== {{S|prononciation}} ===\n"


def page(title, *texts, namespace="<ns>0</ns>"):
    revisions = "".join(f"<revision><text>{escape(text)}</text></revision>" for text in texts)
    return f"<page><title>{title}</title>{namespace}{revisions}</page>\n"


def entry(word, ipa, **options):
    return page(word, f"{FRENCH}'''{word}''' {{{{pron|{ipa}|fr}}}}", **options)


def dump(*pages, schema="0.11"):
    root = f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-{schema}/">'
    return f"{root}{''.join(pages)}</mediawiki>".encode()


@pytest.fixture
def read(tmp_path):
    def rows(content, language="fr"):
        (tmp_path / "dump").write_bytes(content)
        found = pronunciations(tmp_path / "dump", language)
        return [f"{word}: {' '.join(phones)}" for word, phones in found]

    return rows


@pytest.mark.parametrize(
    ("ipa", "expected"),
    [
        ("ʃɑ̃.sɔ̃", ["ʃ ɑ̃ s ɔ̃"]),
        ("ˈga.ˌto", ["ɡ a t o"]),
        ("mɛ:tʁ", ["m ɛː t ʁ"]),
        ("t͡ʃao", ["t͡ʃ a o"]),
        ("p(ə).ti", ["p ə t i", "p t i"]),
        ("pø.t‿ɛtʁ", ["p ø t ɛ t ʁ"]),
        ("le.z‿", []),
        ("", []),
        ("a?", []),
        ("{{inconnu}}", []),
    ],
)
def test_a_transcription_is_cut_into_phones(read, ipa, expected):
    rows = read(dump(entry("or", "ɔʁ"), entry("mot", ipa)))
    assert rows == ["or: ɔ ʁ", *(f"mot: {phones}" for phones in expected)]


def test_only_the_headwords_own_pronunciations_are_taken(read):
    text = (
        "== {{langue|en}} ==\n'''os''' {{pron|ɒs|en}} {{pron|ɒz|fr}}\n"
        f"{FRENCH}"
        "De ''ossum'' {{pron|ɔ.sɔm|fr}}.\n"
        "'''os''' {{m}} {{pron|ɔs|lang=fr}} {{pron|oʊs|en}}, pluriel '''os''' {{pron|o|fr}}\n"
        "'''os''' {{pron|ɔs|fr}}, comme [[dos]] {{pron|do|fr}}\n"
        "'''osselet''' {{pron|ɔs.lɛ|fr}}\n"
        "<!--\n'''os''' {{pron|us|fr}}\n-->\n"
        "# Rime avec ''bosse'' {{pron|bɔs|fr}}.\n"
        f"{SPOKEN}"
        "* {{pron|ɔs|fr}}<ref>x</ref> ou {{pron|os|fr}}, {{Canada}} {{pron|ɑs|fr}}\n"
        "* {{pron|dɛ.zo|fr}} ''(des os)''\n"
        "==== {{S|homophones}} ====\n* {{pron|oz|fr}}\n"
    )
    assert read(dump(page("os", text))) == ["os: ɔ s", "os: o s"]
    assert read(dump(page("os", text)), "en") == ["os: ɒ s"]


def test_only_the_latest_text_of_single_words_in_the_main_namespace_is_read(read):
    old, new = (f"{FRENCH}'''or''' {{{{pron|{ipa}|fr}}}}" for ipa in ("oʁ", "ɔʁ"))
    others = entry("Annexe:eau", "o", namespace="<ns>100</ns>"), page("vide")
    not_words = entry("-eau", "o"), entry("eau douce", "o dus")
    assert read(dump(page("or", old, new), *others, *not_words)) == ["or: ɔ ʁ"]


def test_an_old_dump_has_other_headings_and_no_namespace_numbers(read):
    site = '<siteinfo><namespaces><namespace key="0"/><namespace key="1">Discussion</namespace>'
    text = "== {{=fr=}} ==\n{{-pron-}}\n* {{pron|ɔʁ}}"
    pages = (page(title, text, namespace="") for title in ("Discussion:or", "or"))
    assert read(dump(site, "</namespaces></siteinfo>", *pages, schema="0.3")) == ["or: ɔ ʁ"]


def test_a_title_matches_its_headword_however_accents_and_apostrophes_are_written(read):
    text = f"{FRENCH}'''presqu'île''' {{{{pron|pʁɛs.kil|fr}}}}"
    assert read(dump(page("presqu’i\u0302le", text))) == ["presqu’île: p ʁ ɛ s k i l"]


def test_a_dump_may_be_compressed_in_several_streams(read):
    xml = dump(entry("or", "ɔʁ"), entry("eau", "o"))
    assert read(bz2.compress(xml[:150]) + bz2.compress(xml[150:])) == ["or: ɔ ʁ", "eau: o"]


def test_memory_does_not_grow_with_the_dump(tmp_path):
    path = tmp_path / "dump"
    path.write_bytes(dump(*[page("x", "texte")] * 10_000, entry("or", "ɔʁ")))
    tracemalloc.start()
    try:
        assert len(list(pronunciations(path, "fr"))) == 1
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 2
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (dump(entry("or", "ɔʁ"))[:-5], "cut short"),
        (bz2.compress(dump(entry("or", "ɔʁ")))[:-20], "cut short"),
        (b"BZh9 and then no stream", "Invalid data"),
        (b"", "not a dump"),
        (b"or\to r\n", "not a dump"),
        (b'<?xml version="1.0" encoding="none"?><mediawiki/>', "not a dump"),
        (b"<html></html>", "found <html>"),
        (dump(page("or", "==French==\n* {{IPA|fr|/or/}}")), "no pronunciation.*'fr'"),
    ],
)
def test_a_bad_dump_is_named_with_the_cause(read, content, cause):
    with pytest.raises(FstnormError, match=f"/dump.*{cause}"):
        read(content)


def test_a_failure_leaves_the_old_output(command, tmp_path):
    (tmp_path / "cut.xml").write_bytes(dump(entry("or", "ɔʁ"))[:-5])
    (tmp_path / "out").write_text("old")
    assert_one_line_error(command("pronunciations", "cut.xml", "-o", "out"), "cut.xml", "cut short")
    assert_one_line_error(command("pronunciations", "none.xml", "-o", "out"), "none.xml")
    assert (tmp_path / "out").read_text() == "old"


def test_a_missing_library_names_the_extra(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "mwparserfromhell", None)
    monkeypatch.delitem(sys.modules, "fstnorm._sound.wiktionary")
    monkeypatch.setattr("signal.signal", lambda *_: None)
    assert main(["pronunciations", "dump.xml"]) == 1
    assert "install fstnorm's train extra" in capsys.readouterr().err


def test_the_output_trains_a_pack_that_knows_homophones(command, tmp_path):
    words = {"gant": "gɑ̃", "gants": "ɡɑ̃", "gâteau": "ɡɑ.to"}
    (tmp_path / "dump.xml").write_bytes(dump(*(entry(*each) for each in words.items())))
    printed = command("pronunciations", "dump.xml").stdout
    assert printed.decode() == "gant\tɡ ɑ̃\ngants\tɡ ɑ̃\ngâteau\tɡ ɑ t o\n"
    command("pronunciations", "dump.xml", "-o", "sounds.tsv", check=True)
    assert (tmp_path / "sounds.tsv").read_bytes() == printed

    pairs = "".join(f"{n} gan et un gato\t{n} gants et un gâteau\n" for n in range(2, 60))
    (tmp_path / "pairs.tsv").write_text(pairs, encoding="utf-8")
    inputs = "--pairs", "pairs.tsv", "--pronunciations", "sounds.tsv"
    command("train", *inputs, "-o", "xx", check=True)
    assert "gants\t/ɡɑ̃/\t0" in command("sounds-like", "gant", "-l", "xx").stdout.decode()
