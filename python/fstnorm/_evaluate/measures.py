"""Error rates, error reduction and harm. docs/accuracy.md defines them. Rates are percentages."""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from fstnorm._evaluate.words import compared_words, language_of

Figures = dict[str, float | None]
_WITHOUT_ACCENT = str.maketrans("ÀÂÇÉÈÊÎÔ", "AACEEEIO")


def percent(part: float, whole: float) -> float | None:
    return round(100 * part / whole, 2) if whole else None


class Comparison(NamedTuple):
    errors: int
    right_positions: set[int]
    stray_words: int


def compare(written: Sequence[str], gold: Sequence[str]) -> Comparison:
    """Levenshtein alignment. Harm depends on how ties break, so each cell records its move: a match
    if it can, then a missing word, then a stray one, and last a substitution."""
    costs = list(range(len(gold) + 1))
    moves = [[(0, 1)] * len(costs)]
    for word in written:
        above, costs = costs, [costs[0] + 1]
        moves.append([(1, 0)])
        for j, expected in enumerate(gold):
            options = [(above[j], (1, 1))] if word == expected else []
            options += [(costs[j] + 1, (0, 1)), (above[j + 1] + 1, (1, 0)), (above[j] + 1, (1, 1))]
            cost, move = min(options, key=lambda option: option[0])
            costs.append(cost)
            moves[-1].append(move)
    right, stray = set(), 0
    i, j = len(written), len(gold)
    while i or j:
        move = moves[i][j]
        i, j = i - move[0], j - move[1]
        stray += move == (1, 0)
        if move == (1, 1) and written[i] == gold[j]:
            right.add(j)
    return Comparison(costs[-1], right, stray)


def message_figures(
    raws: list[str], golds: list[str], outputs: list[str], raw_golds: list[str] | None = None
) -> Figures:
    """Where several answers are right, `golds` suit the outputs best, and `raw_golds` the raws."""
    language = language_of(raw_golds or golds)
    words = characters = right = broken = needed = mended = changed = good = 0
    word_errors, character_errors = [0, 0], [0, 0]
    for texts in zip(raws, raw_golds or golds, outputs, golds, strict=True):
        raw, raw_gold, output, gold = (compared_words(text, language) for text in texts)
        before, after = compare(raw, raw_gold), compare(output, gold)
        for n, (found, *versions) in enumerate([(before, raw, raw_gold), (after, output, gold)]):
            word_errors[n] += found.errors
            character_errors[n] += Levenshtein.distance(*map(" ".join, versions))
        words += len(raw_gold)
        characters += len(" ".join(raw_gold))
        right += len(before.right_positions)
        needed += (own_needed := len(raw_gold) - len(before.right_positions))
        if gold != raw_gold:
            before = compare(raw, gold)
        lost = len(before.right_positions - after.right_positions)
        mended += max(0, own_needed - (len(gold) - len(after.right_positions) - lost))
        new = set(range(len(output))) - compare(raw, output).right_positions
        changed += len(new)
        good += len(new & compare(gold, output).right_positions) if new else 0
        broken += lost
        broken += max(0, after.stray_words - before.stray_words)
    return {
        "words": words,
        "wer_raw": percent(word_errors[0], words),
        "wer": percent(word_errors[1], words),
        "cer_raw": percent(character_errors[0], characters),
        "cer": percent(character_errors[1], characters),
        "reduction": percent(word_errors[0] - word_errors[1], word_errors[0]),
        "harm": percent(broken, right),
        "precision": percent(good, changed),
        "recall": percent(mended, needed),
    }


def token_figures(raws: list[str], golds: list[str], outputs: list[str]) -> Figures:
    """MultiLexNorm's measures, in which a token is right only if it is exactly its gold."""

    def reduction(fold: bool) -> float | None:
        before, after = (
            sum(
                a.lower() != b.lower() if fold else a != b for a, b in zip(each, golds, strict=True)
            )
            for each in (raws, outputs)
        )
        return percent(before - after, before)

    kept = [out == raw for raw, gold, out in zip(raws, golds, outputs, strict=True) if raw == gold]
    return {
        "tokens": len(raws),
        "err": reduction(fold=False),
        "err_caseless": reduction(fold=True),
        "harm": percent(kept.count(False), len(kept)),
    }


def clean_figures(lines: list[str], outputs: list[str]) -> Figures:
    """How much of a standard text was changed. Giving a capital its accent is not counted."""
    touched = [(line, out) for line, out in zip(lines, outputs, strict=True) if line != out]
    language = language_of(lines)
    changes = sum(
        compare(*(compared_words(t.translate(_WITHOUT_ACCENT), language) for t in pair)).errors
        for pair in touched
    )
    words = sum(len(compared_words(line, language)) for line in lines)
    return {
        "words": words,
        "changed": percent(changes, words),
        "touched": percent(len(touched), len(lines)),
    }
