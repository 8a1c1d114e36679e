"""Learns from standard text which words a hyphen joins. `rust/core/src/hyphens.rs` is the model."""

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
from scipy import optimize, sparse, special

from fstnorm._core import HYPHEN_SIDE, HYPHEN_WEIGHT_SCALE, Vocabulary
from fstnorm._segment import Segmenter
from fstnorm._segment.tokens import STOP, Shape
from fstnorm._training.data.corpus import ModelText, as_typed
from fstnorm._training.ranker.boosting import Floats

# A joint is weighed if its words, or else their kind, have so many hyphens, and such a share.
_LEAST_HYPHENS = (3, 20)
_LEAST_SHARE = 0.1
_LEAST_EXAMPLES_OF_A_FEATURE = 3
_DAMPING = 1.5
_MOST_STEPS = 150
_SLIGHT_NATS = 0.2

# The words around it, and whether it has a hyphen.
Joint = tuple[list[str], bool]


class _MarkedText(ModelText):
    """Its words are as typed, and one that a hyphen follows ends in it."""

    def words_of(self, chunk: str) -> str:
        pieces = [piece for _, piece in self._segmenter.segment(chunk)[:-1]]
        text = " ".join(piece.key or "-" * (piece.text == "-") for piece in pieces)
        text = re.sub(r"(?<=\w) - (?=\w)", "-", text)
        is_name = any(piece.shape != Shape.LOWER for piece in pieces[1:]) or any(
            map(str.isupper, chunk.partition("-")[2])
        )
        return " ".join(
            " ".join(self._segmenter.language.split(part)) + hyphen * (not is_name)
            for part, hyphen in re.findall(r"([^ -]+)(-?)", text)
        )


def hyphen_weights(lines: Iterable[str], segmenter: Segmenter) -> dict[str, int]:
    """The entries of the model's table."""
    vocabulary = segmenter.vocabulary
    sentences = list(as_typed(_MarkedText(segmenter).sentences(lines), []))
    joints, gates = _doubtful_joints(sentences, vocabulary)
    numbers: dict[str, int] = {}
    columns, hyphenated = array("i"), []
    for words, has_hyphen in joints:
        columns.extend(
            numbers.setdefault(f, len(numbers)) for f in vocabulary.hyphen_features(words)
        )
        hyphenated.append(has_hyphen)
    rows = np.arange(len(columns)) * len(hyphenated) // len(columns)
    examples = sparse.csr_array((np.ones(len(columns)), (rows, columns)))
    is_used = examples.sum(axis=0) >= _LEAST_EXAMPLES_OF_A_FEATURE
    # The core takes any joint's own feature for a sign that the joint is worth weighing.
    pairs = {(words[HYPHEN_SIDE - 1], words[HYPHEN_SIDE]) for words, _ in joints}
    others = {name for pair in pairs for name in vocabulary.joint_features(*pair)} - gates
    is_used &= [name not in others for name in numbers]
    weights = _regression(examples[:, is_used], np.array(hyphenated))
    units_per_nat, zero = HYPHEN_WEIGHT_SCALE
    names = (name for name, own in zip(numbers, is_used, strict=True) if own)
    return {
        name: max(0, zero + round(units_per_nat * weight))
        for name, weight in zip(names, weights.tolist(), strict=True)
        if abs(weight) > _SLIGHT_NATS or name in gates
    }


def _doubtful_joints(sentences: list[str], vocabulary: Vocabulary) -> tuple[list[Joint], set[str]]:
    """And the features by which they are known."""
    seconds = {word for each in sentences for word in re.findall(r"(?<=\w- )[\w']+", each)}
    own_features = cache(vocabulary.joint_features)
    seen: Counter[tuple[str, str, bool]] = Counter()
    in_longer: Counter[tuple[str, str]] = Counter()
    for marked, words, at in _joints(sentences, seconds):
        before, has_hyphen, after = (word.endswith("-") for word in marked[at - 2 : at + 1])
        seen[words[at - 1], words[at], has_hyphen] += 1
        in_longer[words[at - 1], words[at]] += has_hyphen and (before or after)
    times: Counter[tuple[int, str, bool]] = Counter()
    for (first, second, has_hyphen), count in seen.items():
        for number, name in enumerate(own_features(first, second)):
            times[number, name, has_hyphen] += count
    gates = {
        name
        for (number, name, has_hyphen), count in times.items()
        if has_hyphen
        and count
        >= max(_LEAST_HYPHENS[number], _LEAST_SHARE * (count + times[number, name, False]))
        # The classes of names, of numbers and of unknown words say nothing.
        and not name.endswith(("#0", ">"))
    }
    # Else `c'est à dire` would get only its second hyphen.
    gates |= {own_features(*pair)[0] for pair, n in in_longer.items() if n >= _LEAST_HYPHENS[0]}
    joints = [
        (words[at - HYPHEN_SIDE : at + HYPHEN_SIDE], marked[at - 1] != words[at - 1])
        for marked, words, at in _joints(sentences, seconds)
        if not gates.isdisjoint(own_features(words[at - 1], words[at]))
    ]
    return joints, gates


def _joints(sentences: list[str], seconds: set[str]) -> Iterator[tuple[list[str], list[str], int]]:
    """A sentence with its hyphens and without, and the place of each of `seconds` in it."""
    edge = f" {STOP} " * HYPHEN_SIDE
    for sentence in sentences:
        marked = (edge + sentence + edge).split()
        words = [word.removesuffix("-") for word in marked] if "-" in sentence else marked
        for at, word in enumerate(words):
            if word in seconds and words[at - 1].isalpha():
                yield marked, words, at


def _regression(examples: sparse.csr_array, is_true: np.typing.NDArray[np.bool_]) -> Floats:
    def loss(weights: Floats) -> tuple[float, Floats]:
        log_odds = examples @ weights
        value = (np.logaddexp(0, log_odds) - is_true * log_odds).sum()
        slope = (special.expit(log_odds) - is_true) @ examples
        return value + _DAMPING * weights @ weights / 2, slope + _DAMPING * weights

    start, options = np.zeros(examples.shape[1]), {"maxiter": _MOST_STEPS}
    weights: Floats = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x
    return weights
