"""Works out which gold words each token of a raw message became."""

from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from fstnorm._io.pairs import Pair
from fstnorm._pack.language import word_key
from fstnorm._segment import Segmenter
from fstnorm._segment.tokens import Token

# How many typed words become how many gold words.
_SHAPES = ((1, 1), (1, 2), (1, 3), (1, 4), (1, 5), (2, 1), (1, 0), (0, 1))
_UNEVEN_COST = 0.6
# A longer stretch without one word in common is a paraphrase, not a correction.
_MOST_WORDS = 40


class Aligned(NamedTuple):
    """`golds` has, for each token of `raw`, the text that it should be. That is empty if it merges
    into the token before it, and None if the gold rewrites it beyond what an edit can do."""

    raw: str
    golds: list[str | None]

    def span(self, position: int) -> int:
        """2 where a merge starts; else 1."""
        return 2 if position + 2 < len(self.golds) and self.golds[position + 1] == "" else 1


def align(pair: Pair, segmenter: Segmenter) -> Aligned:
    tokens = segmenter.segment(pair.raw)
    golds: list[str | None] = [token.piece.text for token in tokens]
    for start, end, gold, also in pair.corrections:
        inside = [i for i, t in enumerate(tokens) if start <= t.start < end and _is_wordlike(t)]
        # A standard word that may stay had better.
        if pair.raw[start:end] in also and all(tokens[i].piece.standard for i in inside):
            continue
        words = [token for token in segmenter.segment(gold) if _is_wordlike(token)]
        typed_keys = [word_key(tokens[i].piece.text) for i in inside]
        gold_keys = [word_key(word.piece.text) for word in words]
        for position in inside:
            golds[position] = None
        # Of three words that become one, no two may learn to write the third.
        if len(words) == 1 and len(inside) > 2:
            continue
        for typed, standard in matches(typed_keys, gold_keys):
            first, last = inside[typed[0]], inside[typed[-1]]
            if last - first == len(typed) - 1:
                golds[last] = ""
                golds[first] = gold[words[standard[0]].start : words[standard[-1]].end]
    return Aligned(pair.raw, golds)


def _is_wordlike(token: Token) -> bool:
    piece = token.piece
    return piece.is_word or (bool(piece.key) and any(map(str.isalnum, piece.text)))


def matches(typed: list[str], gold: list[str]) -> Iterator[tuple[range, range]]:
    """Which typed words became which gold words. Words that come or go are left out."""
    if len(typed) == 1 and gold:
        yield range(1), range(len(gold))
        return
    i = j = 0
    for block in Levenshtein.opcodes(typed, gold).as_matching_blocks():
        if block.a - i <= _MOST_WORDS and block.b - j <= _MOST_WORDS:
            for ours, theirs in _cheapest_matches(typed[i : block.a], gold[j : block.b]):
                yield range(i + ours.start, i + ours.stop), range(j + theirs.start, j + theirs.stop)
        for step in range(block.size):
            yield (
                range(block.a + step, block.a + step + 1),
                range(block.b + step, block.b + step + 1),
            )
        i, j = block.a + block.size, block.b + block.size


def _cheapest_matches(typed: list[str], gold: list[str]) -> Iterator[tuple[range, range]]:
    """The monotone matching with the least edit distance between its groups of words."""
    best: dict[tuple[int, int], tuple[float, int, int]] = {(0, 0): (0.0, 0, 0)}
    for i in range(len(typed) + 1):
        for j in range(len(gold) + 1):
            options = []
            for n, m in _SHAPES:
                if n <= i and m <= j:
                    cost = Levenshtein.distance("".join(typed[i - n : i]), "".join(gold[j - m : j]))
                    uneven = _UNEVEN_COST * (abs(n - m) + (not n * m))
                    options.append((best[i - n, j - m][0] + cost + uneven, n, m))
            best[i, j] = min(options, default=best[0, 0])
    i, j = len(typed), len(gold)
    while i or j:
        _, n, m = best[i, j]
        if n and m:
            yield range(i - n, i), range(j - m, j)
        i, j = i - n, j - m
