"""The words by which two versions of a message are compared.

Human transcriptions disagree on case, punctuation, hyphens and a few spellings that are a matter
of taste, so these do not count. Accents and apostrophes do.
"""

import re
import unicodedata
from functools import cache
from pathlib import Path

from fstnorm._io.grammar_tables import read_table

_WORD = re.compile(r"<\w+>|\w+(?:'(?=\s?\w))?")


@cache
def _equivalents() -> list[tuple[re.Pattern[str], str]]:
    rows = read_table(Path(__file__).with_name("equivalents.tsv"), ("pattern", "spelling"), 2)
    return [
        (re.compile(rf"\b(?:{a})\b"), b.replace("␣", " ")) for a, b in (row.cells for row in rows)
    ]


def compared_words(text: str) -> list[str]:
    plain = unicodedata.normalize("NFC", text).lower().translate({ord("’"): "'", ord("œ"): "oe"})
    for pattern, spelling in _equivalents():
        plain = pattern.sub(spelling, plain)
    return _WORD.findall(plain)
