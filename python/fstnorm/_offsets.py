"""Carries spans between a text and its normalized form, so that labels survive normalizing."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from fstnorm._edit import Edit

_Span = tuple[int, int]


class OffsetMap:
    """Made from a text's edits. A span that starts or ends inside an edit takes in all of it.

    >>> from fstnorm import Normalizer
    >>> OffsetMap(Normalizer("fr").edits("slt Léa")).to_output(4, 7)
    (6, 9)
    """

    def __init__(self, edits: Iterable[Edit]) -> None:
        self._inputs: list[_Span] = []
        self._outputs: list[_Span] = []
        shift = 0
        for edit in edits:
            if self._inputs and edit.start < self._inputs[-1][1]:
                raise ValueError("expected the edits of one text, in order")
            self._inputs.append((edit.start, edit.end))
            self._outputs.append((edit.start + shift, edit.start + shift + len(edit.replacement)))
            shift = self._outputs[-1][1] - edit.end

    def to_output(self, start: int, end: int) -> tuple[int, int]:
        """Where `text[start:end]` is in the normalized text."""
        return _carried(start, end, self._inputs, self._outputs)

    def to_input(self, start: int, end: int) -> tuple[int, int]:
        """Where `normalized[start:end]` came from."""
        return _carried(start, end, self._outputs, self._inputs)


def _carried(start: int, end: int, here: list[_Span], there: list[_Span]) -> _Span:
    if not 0 <= start <= end:
        raise ValueError(f"expected 0 <= start <= end, found {start} and {end}")
    is_empty = start == end
    # Each end of the span is placed by the last edit that starts on its left.
    if (n := bisect_right(here, start, key=lambda span: span[0]) - 1) >= 0:
        start = there[n][0] if start < here[n][1] else start - here[n][1] + there[n][1]
    if (n := bisect_left(here, end, key=lambda span: span[0]) - 1) >= 0:
        end = there[n][1] + max(0, end - here[n][1])
    return start, start if is_empty else end
