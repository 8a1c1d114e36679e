"""The kinds of edit. Inside the engine a set of kinds is an integer, one bit for each."""

import unicodedata
from functools import cache

from fstnorm import _core

KINDS = _core.KINDS
BIT = {kind: 1 << position for position, kind in enumerate(KINDS)}


@cache
def kind_names(bits: int) -> frozenset[str]:
    return frozenset(kind for kind, bit in BIT.items() if bits & bit)


def kind_by_spelling(typed: str, standard: str) -> str:
    """The kind of written rule that a rewrite is most like."""
    bare_typed, bare_standard = (
        "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))
        for text in (typed, standard)
    )
    if bare_typed == bare_standard:
        return "diacritic"
    if any(map(str.isdigit, typed)):
        return "rebus"
    if standard.count(" ") + standard.count("'") > typed.count("'"):
        return "clitic"
    letters = iter(bare_standard)
    return "dropped" if all(letter in letters for letter in bare_typed) else "learned"
