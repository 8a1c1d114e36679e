"""Candidates from the pack's FAR: each rule is walked against the lexicon by the Rust core.

bcp → beaucoup            a table
kzouuu → ik zou           the stacked rule: a clitic, then flooding
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fstnorm._core import Grammar
from fstnorm._kinds import ALL_BY_RULE, BIT
from fstnorm._pack import LEXICON_UNITS_PER_NAT, Pack
from fstnorm._propose.source import OPEN, STACKED, TABLE, Proposal, Word

# The first two mark their own kinds. Any other rule is named after its one kind.
STACKED_RULE = "stacked"
OPEN_RULE = "open"
SLIP_RULE = "typo"
# Nearly every shorter string is one slip away from several words.
_SHORTEST_WITH_SLIP = 5
_FROM_A_TABLE = BIT["abbreviation"] | BIT["dialect"]


class Limits(NamedTuple):
    """See `Limits` in `rust/core/src/walk.rs`."""

    rewrites: int
    grammar_cost: float
    beam: float
    steps: int
    lexicon_weight: float = 0.7 / LEXICON_UNITS_PER_NAT


_FOR_TABLES = Limits(rewrites=16, grammar_cost=100, beam=100, steps=500)
_FOR_STANDARD_WORDS = Limits(rewrites=8, grammar_cost=6.9, beam=7.5, steps=40)
_FOR_OTHER_WORDS = Limits(rewrites=16, grammar_cost=16, beam=10.5, steps=150)
_FOR_ONE_SLIP = Limits(rewrites=3, grammar_cost=10, beam=16, steps=40)
_WITHOUT_LEXICON = Limits(rewrites=6, grammar_cost=5, beam=5, steps=60)


# A FAR, and the name of one of its rules.
Rule = tuple[Grammar, str]


class GrammarSource:
    def __init__(self, pack: Pack, own_rules: Sequence[Rule]) -> None:
        self._lexicon = pack.lexicon
        grammars = [Grammar(pack.file(name)) for name in pack.manifest["grammars"]]
        self._rules = [(grammar, name) for grammar in grammars for name in grammar.rule_names]
        self._rules += own_rules

    def propose(self, words: list[Word]) -> Iterator[Iterator[Proposal]]:
        return map(self._rewrites, words)

    def _rewrites(self, word: Word) -> Iterator[Proposal]:
        if " " in word.key:
            return
        for grammar, name in self._rules:
            if name == STACKED_RULE:
                column, limits = STACKED, _FOR_STANDARD_WORDS if word.standard else _FOR_OTHER_WORDS
            elif name == SLIP_RULE:
                if word.standard or len(word.key) < _SHORTEST_WITH_SLIP:
                    continue
                column, limits = STACKED, _FOR_ONE_SLIP
            elif name == OPEN_RULE:
                column, limits = OPEN, _WITHOUT_LEXICON
            else:
                column, limits = TABLE, _FOR_TABLES
            lexicon = None if column == OPEN else self._lexicon
            for text, cost, marks, _ in grammar.walk(name, word.key, lexicon, limits):
                if column == STACKED and "-" in text and not marks & _FROM_A_TABLE:
                    text = " ".join(map(self._listed_or_parted, text.split(" ")))
                yield text, marks & ALL_BY_RULE | BIT.get(name, 0), column, cost

    def _listed_or_parted(self, chunk: str) -> str:
        """The walk lets a hyphen join any two words, which only a table can vouch for."""
        return chunk if chunk in self._lexicon else chunk.replace("-", " ")
