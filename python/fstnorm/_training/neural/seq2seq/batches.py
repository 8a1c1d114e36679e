"""Puts training examples in an order that depends on the seed alone."""

import hashlib
from collections.abc import Callable, Iterable
from random import Random
from typing import TypeVar

Example = TypeVar("Example")
# The cost of a batch grows with its longest example. Longer ones than this are left out.
_LONGEST_EXAMPLE = 400


def batches_of_like_length(
    examples: Iterable[Example], length: Callable[[Example], int], size: int, rng: Random
) -> list[list[Example]]:
    """Shuffled batches whose lengths add up to about `size`."""
    measured = [(length(example), rng.random(), example) for example in examples]
    batches: list[list[Example]] = []
    filled = size
    for own, _, example in sorted(measured, key=lambda each: each[:2]):
        if 0 < own <= _LONGEST_EXAMPLE:
            if filled >= size:
                batches.append([])
                filled = 0
            batches[-1].append(example)
            filled += own
    rng.shuffle(batches)
    return batches


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()
