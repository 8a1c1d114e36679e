"""What is protected outright: none of these may even be offered for editing."""

import pytest
from conftest import normalizer


def editable(language, text):
    tokens = normalizer(language)._engine(language).segmenter.segment(text)
    assert all(text[token.start : token.end] == token.piece.text for token in tokens)
    assert "".join(token.piece.text for token in tokens).replace(" ", "") == text.replace(" ", "")
    return [token.piece.text for token in tokens if token.piece.editable]


@pytest.mark.parametrize(
    "text",
    [
        *("https://a.example/bcp?tt=1", "www.bcp.example", "bcp.fr/tt", "tt.bcp@example.com"),
        *("@bcp", "#jtm", "RT", "$bcp", "<a href='bcp tt'>", "</bcp>", "&eacute;", "[url][/url]"),
        *(
            "{bcp}",
            "{{ bcp tt }}",
            "${bcp}",
            "%s",
            "%(bcp)s",
            "%1$d",
            "`ls tt`",
            "--tt",
            ":bcp_tt:",
        ),
        *("bcp_tt", "getBcp", "bcp()", "bcp.pdf", "/usr/tt/bcp", "C:\\tt\\bcp", "tt=bcp"),
        *(
            "p***",
            "m*rde",
            "bc@@ tt",
            "▁tt",
            "##tt",
            "ami·e·s",
            "ami.e.s",
            "ami(e)s",
            "s.v.p.",
            "G.",
        ),
        *("9h30", "12,50€", "7j/7", "3 g", "2e", "AB-12-CD", "AF1234", "covid-19", "10min"),
        *(":p", ":-D", "xD", "<3", "o_O", "\\o/", "(y)", "mdrrr", "hahaha", "привет", "a" * 61),
        *("bonjo…", "tt- ,", "j'", "l &apos;", "aujourd ' hui"),
    ],
)
def test_protected(text):
    assert editable("fr", text) == []


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("fr", "(bjr)...tt,ok:p", ["bjr", "tt", "ok"]),
        ("fr", "qu’il l'a j'sais aujourd'hui", ["qu’", "il", "l'", "a", "j'sais", "aujourd'hui"]),
        ("fr", "peut-etre rendez-vous va-t-en-guerr", ["peut", "etre", "va", "en", "guerr"]),
        ("fr", "2m1 bi1 a2m1 15jours", ["2m1", "bi1", "a2m1", "15jours"]),
        ("fr", "tt… bcp", ["tt", "bcp"]),
        ("nl", "'k zie 'mooi' in- en uitvoer", ["'k", "zie", "mooi", "en", "uitvoer"]),
        ("en", "we ca n't go", ["we", "go"]),
    ],
)
def test_words(language, text, words):
    assert editable(language, text) == words
