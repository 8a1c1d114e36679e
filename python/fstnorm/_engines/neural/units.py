"""The numbering of the words or characters that a model reads or writes."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

PAD, START, END, UNKNOWN = range(4)
_RESERVED = ("<pad>", "<s>", "</s>", "<unk>")

Numbers = tuple[int, ...]


class Units:
    def __init__(self, known: Iterable[str]) -> None:
        self.known = list(known)
        self._names = [*_RESERVED, *self.known]
        self._numbers = {unit: number for number, unit in enumerate(self.known, len(_RESERVED))}

    def __len__(self) -> int:
        return len(self._names)

    def numbers(self, units: Iterable[str]) -> Numbers:
        """Closed by `END`, so that no sequence is empty."""
        return (*(self._numbers.get(unit, UNKNOWN) for unit in units), END)

    def names(self, numbers: Numbers) -> list[str]:
        return [self._names[number] for number in numbers if number != END]


def padded(sequences: Sequence[Numbers]) -> NDArray[np.int64]:
    width = max(map(len, sequences))
    return np.array([each + (PAD,) * (width - len(each)) for each in sequences], np.int64)
