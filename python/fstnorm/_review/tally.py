"""A corpus's edits, grouped by replacement."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from fstnorm._edit import Edit
from fstnorm._pack.language import word_key

_EXAMPLES = 2
_CONTEXT_CHARS = 40
# Past this many, the safer half is forgotten, which bounds the memory.
_MOST_GROUPS_HELD = 100_000
# The lower edges of the bands of confidence.
BANDS = (0.0, 0.6, 0.7, 0.8, 0.9, 0.97)


class Example(NamedTuple):
    confidence: float
    before: str
    source: str
    replacement: str
    after: str


@dataclass(slots=True)
class Group:
    typed: str
    written: str
    count: int = 0
    # How many of its edits are expected to be wrong.
    damage: float = 0.0
    kinds: frozenset[str] = frozenset()
    # The least sure.
    examples: list[Example] = field(default_factory=list)


class Tally:
    def __init__(self) -> None:
        self.messages = self.changed_messages = self.words = self.edits = 0
        self.by_kind: Counter[str] = Counter()
        self.by_band: Counter[float] = Counter()
        self._groups: dict[tuple[str, str], Group] = {}

    def add(self, text: str, edits: list[Edit]) -> None:
        self.messages += 1
        self.changed_messages += bool(edits)
        self.words += len(text.split())
        self.edits += len(edits)
        for edit in edits:
            self.by_kind.update(edit.kinds)
            self.by_band[max(band for band in BANDS if band <= edit.confidence)] += 1
            written = edit.replacement if "case" in edit.kinds else word_key(edit.replacement)
            key = word_key(edit.source).strip(), written
            group = self._groups.setdefault(key, Group(*key))
            group.count += 1
            group.damage += 1 - edit.confidence
            group.kinds |= edit.kinds
            if len(group.examples) < _EXAMPLES or edit.confidence < group.examples[-1].confidence:
                group.examples = sorted({*group.examples, _example(text, edit)})[:_EXAMPLES]
        if len(self._groups) > _MOST_GROUPS_HELD:
            held = self.by_damage()[: _MOST_GROUPS_HELD // 2]
            self._groups = {(group.typed, group.written): group for group in held}

    def by_damage(self) -> list[Group]:
        return sorted(self._groups.values(), key=lambda group: (-group.damage, -group.count))


def _example(text: str, edit: Edit) -> Example:
    start, end = max(0, edit.start - _CONTEXT_CHARS), edit.end + _CONTEXT_CHARS
    before = "…" * bool(start) + text[start : edit.start]
    after = text[edit.end : end] + "…" * (end < len(text))
    return Example(edit.confidence, before, edit.source, edit.replacement, after)
