"""The words by which two versions of a message are compared.

Human transcriptions disagree on case, punctuation, hyphens and a few spellings that are a matter
of taste, so these do not count. Accents and apostrophes do.
"""

import re
import unicodedata
from collections import Counter
from functools import cache
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from fstnorm._identify import Identifier
from fstnorm._io.grammar_tables import read_table
from fstnorm._io.pairs import Pair
from fstnorm._pack import built_in_languages

_WORD = re.compile(r"<\w+>|\w+(?:'(?=\s?\w))?")
_LINES_IDENTIFIED = 200


@cache
def _equivalents(language: str | None) -> list[tuple[re.Pattern[str], str]]:
    path = Path(__file__).with_name("equivalents.tsv")
    rows = (row.cells for row in read_table(path, ("language", "pattern", "spelling"), 3))
    return [
        (re.compile(rf"\b(?:{pattern})\b"), spelling.replace("␣", " "))
        for code, pattern, spelling in rows
        if code == language
    ]


def language_of(golds: list[str]) -> str | None:
    """Told from the gold, so that every normalizer is held to the same standard on one file."""
    found = map(Identifier(built_in_languages()).identify, golds[:_LINES_IDENTIFIED])
    votes = Counter(filter(None, found))
    return max(votes, key=votes.__getitem__, default=None)


def compared_words(text: str, language: str | None = None) -> list[str]:
    plain = unicodedata.normalize("NFC", text).lower().translate({ord("’"): "'", ord("œ"): "oe"})
    for pattern, spelling in _equivalents(language):
        plain = pattern.sub(spelling, plain)
    return _WORD.findall(plain)


def nearest(pair: Pair, text: str, language: str | None) -> Pair:
    """Of the right answers of each correction in turn, takes the one that suits `text` best."""
    target = compared_words(text, language)
    for at, correction in enumerate(pair.corrections):
        if correction.also:
            before, after = pair.corrections[:at], pair.corrections[at + 1 :]
            tried = (
                Pair(pair.raw, (*before, correction._replace(gold=answer), *after))
                for answer in (correction.gold, *correction.also)
            )
            pair = min(
                tried, key=lambda p: Levenshtein.distance(target, compared_words(p.gold, language))
            )
    return pair
