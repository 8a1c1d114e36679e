"""Stage 5: edits, and the one way in which output is made from them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Edit:
    """Replace `source`, which is `text[start:end]`, with `replacement`.

    `kinds` says what was wrong, and `confidence` is the probability that the edit is right.
    """

    start: int
    end: int
    source: str
    replacement: str
    kinds: frozenset[str]
    confidence: float


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    if not edits:
        return text
    parts: list[str] = []
    copied = 0
    for edit in edits:
        parts += (text[copied : edit.start], edit.replacement)
        copied = edit.end
    return "".join((*parts, text[copied:]))


def shifted(edit: Edit, offset: int) -> Edit:
    return replace(edit, start=edit.start + offset, end=edit.end + offset) if offset else edit
