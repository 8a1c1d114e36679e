"""The measures of Matos Veliz et al. (2019): rates by sentence, and operations on characters.

An operation is known by its place in the gold. One that the raw text needs is solved if the output
needs none there, and one that only the output needs is an over-normalization.
"""

from collections import Counter
from statistics import fmean
from typing import Any

from rapidfuzz.distance import Levenshtein

from fstnorm._evaluate.words import compared_words, language_of

_NAMES = {"insert": "insertions", "delete": "deletions", "replace": "substitutions"}


def operation_figures(raws: list[str], golds: list[str], outputs: list[str]) -> dict[str, Any]:
    language = language_of(golds)
    rates: dict[str, list[float]] = {"wer_raw": [], "wer": [], "cer_raw": [], "cer": []}
    needed, solved = (dict.fromkeys(_NAMES.values(), 0) for _ in range(2))
    over_normalizations = 0
    for texts in zip(raws, golds, outputs, strict=True):
        raw, gold, output = (compared_words(text, language) for text in texts)
        if not gold:
            continue
        before, after = (Levenshtein.editops(" ".join(w), " ".join(gold)) for w in (raw, output))
        for suffix, words, operations in (("_raw", raw, before), ("", output, after)):
            rates["wer" + suffix].append(Levenshtein.distance(words, gold) / len(gold))
            rates["cer" + suffix].append(len(operations) / len(" ".join(gold)))
        left = Counter(operation.dest_pos for operation in after)
        for operation in before:
            needed[_NAMES[operation.tag]] += 1
            if left[operation.dest_pos]:
                left[operation.dest_pos] -= 1
            else:
                solved[_NAMES[operation.tag]] += 1
        over_normalizations += left.total()
    means = {name: round(100 * fmean(each), 2) if each else None for name, each in rates.items()}
    return {
        "by_sentence": means,
        "characters": {"needed": needed, "solved": solved, "over_normalized": over_normalizations},
    }
