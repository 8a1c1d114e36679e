"""Very short messages, cut from longer ones.

The correct training text has many labels of a few words. Without these, the trees would take any
line so short for one of them.
"""

import re
from random import Random

from fstnorm._io.pairs import Correction, Pair

_LENGTHS = (1, 2, 2, 3, 3, 4)
_SHOUTED_SHARE = 0.12


def fragment_of(pair: Pair, rng: Random) -> Pair | None:
    """The start or the end of a message. None if that would cut a correction in two."""
    chunks, length = list(re.finditer(r"\S+", pair.raw)), rng.choice(_LENGTHS)
    if len(chunks) <= length:
        return None
    own = chunks[:length] if rng.random() < 0.6 else chunks[-length:]
    start, end = own[0].start(), own[-1].end()
    met = [c for c in pair.corrections if c.start < end and c.end > start]
    if any(c.start < start or c.end > end for c in met):
        return None
    raw = pair.raw[start:end]
    is_shouted = rng.random() < _SHOUTED_SHARE and len(raw.upper()) == len(raw) and length > 1
    shape = str.upper if is_shouted else str
    moved = (Correction(c.start - start, c.end - start, shape(c.gold)) for c in met)
    return Pair(shape(raw), tuple(moved))
