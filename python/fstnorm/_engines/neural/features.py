"""How the reader sees a line: for each token, the rows of one table that are summed to describe it.

Rows are found by hashing, so the model needs no vocabulary. Of a token that may not be edited it
sees only what sort of thing it is, and never its text.
"""

from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from fstnorm._cache import Cache
from fstnorm._core import Table
from fstnorm._pack.evidence import Evidence
from fstnorm._segment.tokens import Piece, Shape, Token, is_shouting

# The word itself, its edges, its letters in threes, and what the word list says of it.
GROUPS = 4
SLOTS = 8
WHOLE = slice(None)
# Tenths of a Zipf unit.
_FREQUENCY_STEP = 5


class TokenFeatures:
    def __init__(self, evidence: Table, rows: int) -> None:
        self._evidence = evidence
        self._rows = rows
        self._known: Cache[tuple[Piece, bool], bytes] = Cache(self._describe)

    def of(self, tokens: list[Token], part: slice = WHOLE) -> NDArray[np.int32]:
        """Token by group by slot. Row 0 fills the slots that are left over."""
        shouting = is_shouting(tokens)
        joined = b"".join([self._known[piece, shouting] for _, piece in tokens[part]])
        return np.frombuffer(joined, np.int32).reshape(-1, GROUPS, SLOTS)

    def _describe(self, asked: tuple[Piece, bool]) -> bytes:
        piece, shouting = asked
        key = piece.key
        known = Evidence.of(self._evidence, key)
        # Lines in capitals are rare in training, and their capitals say nothing.
        shape = Shape.LOWER if shouting else piece.shape
        if piece.editable:
            edged = f"^{key}$"
            frequencies = known.typed_frequency, known.standard_frequency, known.foreign_frequency
            groups = [
                [key, f"{key} again"],
                [*(edged[:n] for n in (2, 3, 4)), *(edged[-n:] for n in (2, 3, 4, 5))],
                [edged[at : at + 3] for at in range(1, len(key) - 1)],
                [
                    f"flags {known.flags} {piece.standard}",
                    f"shape {shape} {piece.hyphenated}",
                    f"class {known.word_class}",
                    f"capitalized {known.capitalized}",
                    f"length {min(len(key), 12)}",
                    *(f"frequency {n} {f // _FREQUENCY_STEP}" for n, f in enumerate(frequencies)),
                ],
            ]
        elif piece.is_word:
            groups = [["protected word"], [], [], [f"class {known.word_class}"]]
        else:
            groups = [[f"not a word {key} {piece.text == '-'}"], [], [], []]
        rows = np.zeros((GROUPS, SLOTS), np.int32)
        for group, names in enumerate(groups):
            for slot, name in enumerate(names[:SLOTS]):
                rows[group, slot] = 1 + crc32(f"{group}{name}".encode()) % (self._rows - 1)
        return rows.tobytes()
