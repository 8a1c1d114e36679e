"""Text that someone else has cut into tokens, and its edits told token by token."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from fstnorm._edit import Edit, apply_edits, shifted


class TokenCorrection(NamedTuple):
    """The tokens from `first` to `last`, both included, become `text`."""

    first: int
    last: int
    text: str


class Tokenized:
    """`spaced` says whether a space follows each token. By default one does."""

    def __init__(self, tokens: list[str], spaced: Sequence[bool] | None = None) -> None:
        self.tokens = tokens
        self.spaced = [*(spaced or [True] * len(tokens))[:-1], False][: len(tokens)]
        pieces = [token + " " * space for token, space in zip(tokens, self.spaced, strict=True)]
        self.text = "".join(pieces)
        self.starts = list(accumulate(map(len, pieces), initial=0))[:-1]

    def corrections(self, edits: list[Edit]) -> Iterator[TokenCorrection]:
        """`edits` are those of `text`."""
        groups: list[tuple[int, int, list[Edit]]] = []
        for edit in edits:
            first, last = (bisect_right(self.starts, at) - 1 for at in (edit.start, edit.end - 1))
            # An elision that takes the space after it makes one word of two tokens.
            last += edit.end > self._end(last)
            own = [edit]
            if groups and groups[-1][1] >= first:
                first, _, own = groups.pop()
                own.append(edit)
            groups.append((first, last, own))
        for first, last, own in groups:
            start = self.starts[first]
            moved = [shifted(edit, -start) for edit in own]
            yield TokenCorrection(
                first, last, apply_edits(self.text[start : self._end(last)], moved)
            )

    def normalized(self, edits: list[Edit]) -> list[str]:
        """A text for each token. A merge leaves its later tokens empty."""
        cells = list(self.tokens)
        for first, last, text in self.corrections(edits):
            # A tokenizer cuts `l'tps` in two, and each part has its own word in `le temps`.
            if not any(self.spaced[first:last]) and text.count(" ") == last - first:
                cells[first : last + 1] = text.split(" ")
            else:
                cells[first : last + 1] = [text, *[""] * (last - first)]
        return cells

    def _end(self, number: int) -> int:
        return self.starts[number] + len(self.tokens[number])
