"""The ways in which a word or phrase may be mistyped: a pack's rewrites, read right to left.

Each comes with its odds: how often it is typed for each time that the standard form is, by writers
as careless as those of the pack's training pairs.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from typing import NamedTuple

from fstnorm._cache import Cache
from fstnorm._pack import Pack
from fstnorm._pack.evidence import Evidence
from fstnorm._pack.files import FILES
from fstnorm._pack.rewrites import Rewrite
from fstnorm._sound.phonetics import Phonetics

# The odds of a rewrite that costs nothing. Learned rules overlap, so each counts for less.
_RULE_ODDS = 0.3
_ROW_ODDS = 0.15
_HOMOPHONE_ODDS = 0.02
# Word frequencies come mostly from careful writers.
_CARELESS_OVER_AVERAGE = 10
_HIGHEST_ODDS = 1.0
# Writers avoid a misspelling that reads as another word.
_SHARE_FOR_OTHER_WORDS = 0.2
_UNSEEN_TIMES_RIGHT = 2
# The pairs count how often a phrase was mistyped, but not how often it was typed right.
_TIMES_A_PHRASE_IS_RIGHT = 10
_LONGEST_SIDE = 10


class Forms(NamedTuple):
    """Misspellings, with the running total of their odds."""

    texts: tuple[str, ...]
    totals: tuple[float, ...]

    @classmethod
    def of(cls, odds: Mapping[str, float]) -> "Forms":
        return cls(tuple(odds), tuple(accumulate(odds.values())))


class Misspellings:
    def __init__(
        self, pack: Pack, rewrites: Iterable[Rewrite], remembered: Mapping[tuple[str, str], int]
    ) -> None:
        self._evidence = pack.evidence
        self._phonetics = Phonetics(pack) if pack.has(FILES.PHONES) else None
        self._rules: dict[str, list[Rewrite]] = defaultdict(list)
        places: dict[str, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
        for rewrite in rewrites:
            if rewrite.place in ("word", "proclitic", "enclitic"):
                scale = _ROW_ODDS if rewrite.place == "word" else 2 * _RULE_ODDS
                forms = places[rewrite.place][rewrite.standard.strip(" ")]
                forms[rewrite.letters] = scale * math.exp(-rewrite.cost)
            else:
                start, end = "^" * (rewrite.place == "start"), "$" * (rewrite.place == "end")
                self._rules[start + rewrite.standard + end].append(rewrite)
        self._rows = places["word"]
        self._seen = _odds_in_pairs(remembered)

        self.of_word: Cache[str, Forms] = Cache(self._of_word, limit=300_000)
        self.by_rule: Cache[str, Forms] = Cache(self._by_rule)
        self.of_phrase = {
            phrase: Forms.of(self._rows.get(phrase, {}) | self._seen.get(phrase, {}))
            for phrase in (*self._rows, *self._seen)
        }
        # How a word is typed when it is glued to the next, or to the one before.
        self.proclitics, self.enclitics = (
            {word: Forms.of(forms) for word, forms in places[place].items()}
            for place in ("proclitic", "enclitic")
        )

    def _of_word(self, word: str) -> Forms:
        own_frequency = Evidence.of(self._evidence, word).typed_frequency
        rows = self._rows.get(word, {})
        odds: dict[str, float] = {}
        for typed, plain in (*self._rewritten(word), *rows.items()):
            known = Evidence.of(self._evidence, typed)
            if known.is_standard and typed not in rows:
                plain *= _SHARE_FOR_OTHER_WORDS
            # A spelling that is also a word, a name or a loan is frequent for other reasons.
            elif known.typed_frequency and not (known.flags or known.foreign_frequency > 30):
                share = 10 ** ((known.typed_frequency - own_frequency) / 10)
                plain += _CARELESS_OVER_AVERAGE * min(share, plain)
            odds[typed] = min(_HIGHEST_ODDS, max(plain, odds.get(typed, 0)))
        if self._phonetics:
            for typed in self._phonetics.sounds_like(self._phonetics.pronounce([word])[0], 0):
                gap = Evidence.of(self._evidence, typed).typed_frequency - own_frequency
                if typed[0] == word[0] and typed.isalpha():
                    odds[typed] = odds.get(typed, 0) + _HOMOPHONE_ODDS * min(1, 10 ** (gap / 20))
        odds |= self._seen.get(word, {})
        odds.pop(word, None)
        return Forms.of(odds)

    def _by_rule(self, typed: str) -> Forms:
        return Forms.of(dict(self._rewritten(typed)))

    def _rewritten(self, word: str) -> Iterator[tuple[str, float]]:
        padded = f"^{word}$"
        for start in range(len(padded)):
            for end in range(start + 1, min(start + _LONGEST_SIDE, len(padded)) + 1):
                for rewrite in self._rules.get(padded[start:end], ()):
                    if typed := (padded[:start] + rewrite.letters + padded[end:]).strip("^$"):
                        yield typed, _RULE_ODDS * math.exp(-rewrite.cost)


def _odds_in_pairs(remembered: Mapping[tuple[str, str], int]) -> dict[str, dict[str, float]]:
    mistyped: Counter[str] = Counter()
    for (_, gold), count in remembered.items():
        mistyped[gold] += count
    odds: dict[str, dict[str, float]] = defaultdict(dict)
    for (typed, gold), count in remembered.items():
        if typed != gold and " " not in typed:
            right = remembered.get((gold, gold), mistyped[gold] + _TIMES_A_PHRASE_IS_RIGHT)
            odds[gold][typed] = count / (right + _UNSEEN_TIMES_RIGHT)
    return odds
