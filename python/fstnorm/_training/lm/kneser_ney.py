"""Interpolated modified Kneser-Ney, as `lmplz` estimates it, for machines that lack `lmplz`."""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping
from pathlib import Path

_START, _END, _UNKNOWN = "<s>", "</s>", "<unk>"
_FALLBACK_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)

Ngram = tuple[str, ...]


def padded(sentence: str) -> Ngram:
    return (_START, *sentence.split(), _END)


def write_arpa(
    sentences: Iterable[str],
    order: int,
    vocabulary_size: int,
    path: Path,
    only: Container[Ngram] | None = None,
) -> None:
    """Unknown words share what is left over as if there were `vocabulary_size` words in all.

    An n-gram that is not among `only` is left out, and its share goes to the shorter ones.
    """
    counts = _adjusted_counts(sentences, order)
    counts[0].update({(_UNKNOWN,): 0, (_END,): 0})
    probabilities: dict[Ngram, float] = {(): 1 / max(vocabulary_size, len(counts[0]))}
    backoffs: dict[Ngram, float] = defaultdict(float)
    for of_length in counts:
        discounts = _discounts(of_length)
        totals: Counter[Ngram] = Counter()
        for ngram, count in of_length.items():
            totals[ngram[:-1]] += count
        for ngram, count in list(of_length.items()):
            is_kept = only is None or ngram in only or ngram in ((_UNKNOWN,), (_END,))
            given_up = discounts[min(count, 3)] if is_kept else of_length.pop(ngram)
            backoffs[ngram[:-1]] += given_up / totals[ngram[:-1]]
        for ngram, count in of_length.items():
            own = (count - discounts[min(count, 3)]) / totals[ngram[:-1]]
            probabilities[ngram] = own + backoffs[ngram[:-1]] * probabilities[ngram[1:]]
    counts[0][_START,] = 0
    probabilities[_START,] = 1.0

    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write("\\data\\\n")
        file.writelines(f"ngram {n}={len(each)}\n" for n, each in enumerate(counts, 1))
        for n, of_length in enumerate(counts, 1):
            file.write(f"\n\\{n}-grams:\n")
            for ngram in of_length:
                backoff = f"\t{math.log10(backoffs.get(ngram, 1.0)):.6g}" if n < order else ""
                file.write(f"{math.log10(probabilities[ngram]):.5f}\t{' '.join(ngram)}{backoff}\n")
        file.write("\n\\end\\\n")


def write_unigrams(shares: Mapping[str, float], vocabulary_size: int, path: Path) -> None:
    """A model without context. KenLM reads none of order 1, so it has one idle bigram."""
    least = min(shares.values(), default=1 / vocabulary_size)
    known = {**shares, _UNKNOWN: least / 10, _END: least, _START: 1.0}
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f"\\data\\\nngram 1={len(known)}\nngram 2=1\n\n\\1-grams:\n")
        file.writelines(f"{math.log10(share):.2f}\t{word}\t0\n" for word, share in known.items())
        file.write(f"\n\\2-grams:\n{math.log10(least):.2f}\t{_START} {_END}\n\n\\end\\\n")


def _adjusted_counts(sentences: Iterable[str], order: int) -> list[Counter[Ngram]]:
    """Real counts for the longest n-grams and those that open a sentence; for any other, the number
    of different words seen before it."""
    counts: list[Counter[Ngram]] = [Counter() for _ in range(order)]
    for sentence in sentences:
        words = padded(sentence)
        counts[-1].update(zip(*(words[i:] for i in range(order)), strict=False))
        for length in range(2, min(order, len(words) + 1)):
            counts[length - 1][words[:length]] += 1
    for length in range(order - 1, 0, -1):
        counts[length - 1].update(ngram[1:] for ngram in counts[length])
    return counts


def _discounts(counts: Counter[Ngram]) -> tuple[float, ...]:
    """Chen and Goodman's estimates, for counts of 0, 1, 2, and 3 or more."""
    n = Counter(counts.values())
    if not (n[1] and n[2] and n[3]):
        return _FALLBACK_DISCOUNTS
    y = n[1] / (n[1] + 2 * n[2])
    discounts = [k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3)]
    return (0.0, *discounts) if min(discounts) > 0 else _FALLBACK_DISCOUNTS
