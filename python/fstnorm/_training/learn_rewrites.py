"""Learns weighted character rewrites in context from aligned words.

From `moete → moeten` and `zitte → zitten` come `$ → n`, `e$ → en` and `te$ → ten`. Each costs
the negative log of how often its standard side, in the gold, had been typed that way.
"""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby, product

from rapidfuzz.distance import Levenshtein

from fstnorm._grammar.rewrites import Rewrite

_CONTEXTS = ((0, 0), (1, 0), (0, 1), (1, 1), (2, 1), (1, 2))
_LONGEST_SIDE = 8
_LEAST_WORDS = 2
_HIGHEST_COST = 7.0
# Counted in the denominator beyond what was seen, so that thin evidence makes a dear rule.
_DOUBT = 3.0
_WHOLE_WORD_COST = 1.5


def learn_rewrites(counts: Mapping[tuple[str, str], int]) -> list[Rewrite]:
    """`counts` says how often each typed word had each gold form, itself included."""
    # Logarithms keep a few frequent words from deciding what holds for all.
    weights = {pair: 1 + math.log(count) for pair, count in counts.items() if " " not in pair[0]}
    seen: dict[tuple[str, str], float] = {}
    words: Counter[tuple[str, str]] = Counter()
    kinds = {}
    for (typed, gold), weight in weights.items():
        for rule, kind in dict(_rules(typed, gold)).items():
            seen[rule] = seen.get(rule, 0) + weight
            words[rule] += 1
            kinds[rule] = kind
    chances = dict.fromkeys((s for (_, s), count in words.items() if count >= _LEAST_WORDS), 0.0)
    for (_, gold), weight in weights.items():
        padded = f"^{gold}$"
        for start, length in product(range(len(padded)), range(_LONGEST_SIDE + 1)):
            if (
                start + length <= len(padded)
                and (side := padded[start : start + length]) in chances
            ):
                chances[side] += weight

    rewrites = []
    for (typed, standard), weight in sorted(seen.items()):
        if words[typed, standard] >= _LEAST_WORDS:
            cost = max(0.3, math.log((chances[standard] + _DOUBT) / weight))
            if cost <= _HIGHEST_COST:
                rewrites.append(Rewrite(typed, standard.strip("^$"), cost, kinds[typed, standard]))
    return rewrites + list(_whole_words(counts))


def _whole_words(counts: Mapping[tuple[str, str], int]) -> Iterator[Rewrite]:
    """Replacements too, so that clitics and flooding stack with them."""
    totals: Counter[str] = Counter()
    for (typed, _), count in counts.items():
        totals[typed] += count
    for (typed, gold), count in sorted(counts.items()):
        if typed != gold and " " not in typed:
            cost = _WHOLE_WORD_COST + math.log((totals[typed] + 1) / count)
            yield Rewrite(f"^{typed}$", gold, cost, _kind(typed, gold))


def _rules(typed: str, gold: str) -> Iterator[tuple[tuple[str, str], str]]:
    if typed == gold or Levenshtein.normalized_distance(typed, gold) > 0.7:
        return
    a, b = f"^{typed}$", f"^{gold}$"
    blocks = [
        list(group) for _, group in groupby(Levenshtein.opcodes(a, b), lambda op: op.tag == "equal")
    ]
    for before, changed, after in zip(blocks[::2], blocks[1::2], blocks[2::2], strict=False):
        i, j = changed[0].src_start, changed[-1].src_end
        k, m = changed[0].dest_start, changed[-1].dest_end
        for left, right in _CONTEXTS:
            if left <= i - before[0].src_start and right <= after[-1].src_end - j:
                rule = a[i - left : j + right], b[k - left : m + right]
                if max(map(len, rule)) <= _LONGEST_SIDE and rule[0] != "^$":
                    yield rule, _kind(a[i:j], b[k:m])


def _kind(typed: str, standard: str) -> str:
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
