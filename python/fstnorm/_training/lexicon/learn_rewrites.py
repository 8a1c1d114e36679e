"""Learns weighted character rewrites in context from aligned words.

From `moete → moeten` and `zitte → zitten` comes `te$ → ten`, and with `lope → lopen`, `e$ → en`.
Each costs the negative log of how often its standard side, in the gold, had been typed that way.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain, groupby, product
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from fstnorm._kinds import kind_by_spelling
from fstnorm._pack.rewrites import Rewrite

_CONTEXTS = ((0, 0), (1, 0), (0, 1), (1, 1), (2, 1), (1, 2))
_LONGEST_SIDE = 8
_LEAST_WORDS = 2
_HIGHEST_COST = 7.0
# Counted in the denominator beyond what was seen, so that thin evidence makes a dear rule.
_DOUBT = 3.0
_WHOLE_WORD_COST = 1.5


class _Sighting(NamedTuple):
    """A rule in one word, with the letter on each side if a wider rule takes that letter in."""

    kind: str
    before: str | None
    after: str | None


def learn_rewrites(counts: Mapping[tuple[str, str], int]) -> list[Rewrite]:
    """`counts` says how often each typed word had each gold form, itself included."""
    # Logarithms keep a few frequent words from deciding what holds for all.
    weights = {pair: 1 + math.log(count) for pair, count in counts.items() if " " not in pair[0]}
    sightings: dict[tuple[str, str], list[tuple[_Sighting, float]]] = defaultdict(list)
    for (typed, gold), weight in weights.items():
        for rule, sighting in dict(_rules(typed, gold)).items():
            sightings[rule].append((sighting, weight))
    support = {
        rule: _support(seen) for rule, seen in sightings.items() if len(seen) >= _LEAST_WORDS
    }
    chances = _chances({standard for _, standard in support}, weights)

    rewrites = []
    for (typed, standard), weight in sorted(support.items()):
        if weight:
            cost = round(max(0.3, math.log((chances[standard] + _DOUBT) / weight)), 2)
            if cost <= _HIGHEST_COST:
                kind = sightings[typed, standard][0][0].kind
                rewrites.append(Rewrite(typed, standard.strip("^$"), cost, kind))
    return rewrites + list(_whole_words(counts))


def _support(seen: list[tuple[_Sighting, float]]) -> float:
    """The evidence that no one wider rule explains. `goin` and `doin` speak for `in$ → ing`, and
    say nothing for `$ → g`."""
    by_neighbour: dict[tuple[int, str], list[float]] = defaultdict(list)
    for (_, *neighbours), weight in seen:
        for side, letter in enumerate(neighbours):
            if letter:
                by_neighbour[side, letter].append(weight)
    shared = (sum(each) for each in by_neighbour.values() if len(each) >= _LEAST_WORDS)
    return round(sum(weight for _, weight in seen) - max(shared, default=0), 6)


def _chances(sides: set[str], weights: Mapping[tuple[str, str], float]) -> dict[str, float]:
    """How often each standard side occurs in the gold, however it was typed."""
    # Words that were rightly typed apart are counted apart, so a side that spans two of them is
    # estimated from its parts.
    parts = {side: side.replace(" ", "$ ^").replace("'", "'$ ^").split(" ") for side in sides}
    seen = dict.fromkeys(chain(sides, *parts.values(), "^"), 0.0)
    for (_, gold), weight in weights.items():
        padded = f"^{gold}$"
        for start, length in product(range(len(padded)), range(_LONGEST_SIDE + 1)):
            if start + length <= len(padded) and (side := padded[start : start + length]) in seen:
                seen[side] += weight
    words = seen["^"]
    return {
        side: max(seen[side], words * math.prod(seen[part] / words for part in parts[side]))
        for side in sides
    }


def _whole_words(counts: Mapping[tuple[str, str], int]) -> Iterator[Rewrite]:
    """Replacements too, so that clitics and flooding stack with them."""
    totals: Counter[str] = Counter()
    for (typed, _), count in counts.items():
        totals[typed] += count
    for (typed, gold), count in sorted(counts.items()):
        if typed != gold and " " not in typed:
            cost = _WHOLE_WORD_COST + math.log((totals[typed] + 1) / count)
            yield Rewrite(f"^{typed}$", gold, round(cost, 2), kind_by_spelling(typed, gold))


def _rules(typed: str, gold: str) -> Iterator[tuple[tuple[str, str], _Sighting]]:
    if typed == gold or Levenshtein.normalized_distance(typed, gold) > 0.7:
        return
    a, b = f"^{typed}$", f"^{gold}$"
    blocks = [
        list(group) for _, group in groupby(Levenshtein.opcodes(a, b), lambda op: op.tag == "equal")
    ]
    for before, changed, after in zip(blocks[::2], blocks[1::2], blocks[2::2], strict=False):
        i, j = changed[0].src_start, changed[-1].src_end
        k, m = changed[0].dest_start, changed[-1].dest_end
        contexts = [
            (left, right)
            for left, right in _CONTEXTS
            if left <= i - before[0].src_start and right <= after[-1].src_end - j
            if max(j - i, m - k) + left + right <= _LONGEST_SIDE
        ]
        for left, right in contexts:
            if (letters := a[i - left : j + right]) != "^$":
                sighting = _Sighting(
                    kind_by_spelling(a[i:j], b[k:m]),
                    a[i - left - 1] if (left + 1, right) in contexts else None,
                    a[j + right] if (left, right + 1) in contexts else None,
                )
                yield (letters, b[k - left : m + right]), sighting
