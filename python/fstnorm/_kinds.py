"""The kinds of edit. Inside the engine a set of kinds is an integer, one bit for each."""

from functools import cache

# A kind's position is its mark in compiled grammars, so new kinds go at the end.
KINDS = (
    "abbreviation",
    "clitic",
    "diacritic",
    "flooding",
    "rebus",
    "phonetic",
    "dropped",
    "ending",
    "typo",
    "split",
    "merge",
    "homophone",
    "dialect",
    "learned",
    "case",
)
BIT = {kind: 1 << position for position, kind in enumerate(KINDS)}


@cache
def kind_names(bits: int) -> frozenset[str]:
    return frozenset(kind for kind, bit in BIT.items() if bits & bit)
