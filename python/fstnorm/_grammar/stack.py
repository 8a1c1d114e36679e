"""Puts a language's rewrites together as one transducer, in which any of them can combine.

    token = proclitic* word (split word)* enclitic*
    word  = a whole-word rewrite | start? (a letter as it is | inside)* end?

Each rewrite writes its kind's mark, by which the walk tells what a path has done.
"""

from collections import defaultdict
from collections.abc import Iterable

import pynini
from pynini.lib import pynutil

from fstnorm._core import FIRST_MARK
from fstnorm._errors import FstnormError
from fstnorm._kinds import KINDS
from fstnorm._pack.language import Language
from fstnorm._pack.rewrites import TABLE_KINDS, Rewrite

PLACES = ("proclitic", "word", "start", "inside", "end", "split", "enclitic")
# Among other rewrites, a table's word costs this much more than its row says.
_TABLE_WORD_COST = 1.0


def any_of(strings: Iterable[str]) -> pynini.Fst:
    return pynini.string_map([pynini.escape(string) for string in strings]).optimize()


def mark(kind: str) -> pynini.Fst:
    """Reads nothing, and writes the label that stands for `kind`."""
    return pynutil.insert(f"[{FIRST_MARK + KINDS.index(kind)}]")


def _joined(word: pynini.Fst, joint: pynini.Fst) -> pynini.Fst:
    """`word (joint word)*`, with one copy of `word` where the plain expression has two."""
    if not joint.num_states():
        return word
    # Concatenation and closure both keep the numbers of `word`'s states.
    loop = (word + joint).plus
    for state in loop.states():
        loop.set_final(state, word.final(state) if state < word.num_states() else "Infinity")
    return loop


class Stack:
    """What a rule file's `extend(grammar)` is given."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.letter = any_of(language.letters)
        self.character = any_of(language.letters + "0123456789'-")
        self.rules: dict[str, list[pynini.Fst]] = {place: [] for place in PLACES}
        self._forbidden: list[pynini.Fst] = []

    def add(self, kind: str, place: str, rule: pynini.Fst, cost: float = 0.0) -> None:
        """Let `rule` apply at `place` in a word."""
        if kind not in KINDS or place not in PLACES:
            raise FstnormError(
                f"expected a kind ({', '.join(KINDS)}) and a place ({', '.join(PLACES)});"
                f" found {kind!r} and {place!r}"
            )
        self.rules[place].append(pynutil.add_weight(rule + mark(kind), cost))

    def forbid(self, *sequence: pynini.FstLike) -> None:
        """Write nothing in which the acceptors of `sequence` follow one another."""
        marks = pynini.union(*map(mark, KINDS)).project("output").closure()
        pattern = pynini.accep("")
        for acceptor in sequence:
            pattern += marks + acceptor
        self._forbidden.append(pattern)

    def add_rewrites(self, rewrites: Iterable[Rewrite]) -> None:
        groups = defaultdict(list)
        for rewrite in rewrites:
            groups[rewrite.kind, rewrite.place].append(rewrite)
        for (kind, place), rows in sorted(groups.items()):
            self.add(kind, place, self.string_map(rows), _TABLE_WORD_COST * (kind in TABLE_KINDS))

    @staticmethod
    def string_map(rewrites: Iterable[Rewrite]) -> pynini.Fst:
        cheapest: dict[tuple[str, str], float] = {}
        for row in sorted(rewrites, key=lambda row: row.cost):
            cheapest.setdefault((pynini.escape(row.letters), pynini.escape(row.standard)), row.cost)
        return pynini.string_map([(a, b, str(cost)) for (a, b), cost in sorted(cheapest.items())])

    def at(self, place: str, *others: pynini.Fst) -> pynini.Fst:
        """The union of the rules at `place`."""
        union = pynini.Fst()
        for rule in (*self.rules[place], *others):
            union.union(rule)
        # With the costs at the front, rewrites that end alike can share their ends.
        return union.optimize().push().optimize() if union.num_states() else union

    def stacked(self) -> pynini.Fst:
        spelled = (
            self.at("start").ques + self.at("inside", self.character).star + self.at("end").ques
        )
        word = self.at("word") | spelled
        token = (
            self.at("proclitic").star + _joined(word, self.at("split")) + self.at("enclitic").star
        )
        if self._forbidden:
            symbol = pynini.union(self.character, " ", *map(mark, KINDS)).project("output")
            anything = symbol.optimize().closure()
            containing = (anything + pynini.union(*self._forbidden) + anything).optimize()
            token @= (anything - containing).optimize().arcsort("ilabel")
        # Determinizing the whole would copy the inner loop into every word of the tables.
        return token.rmepsilon().connect()
