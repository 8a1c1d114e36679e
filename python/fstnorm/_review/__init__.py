"""A self-contained page of a corpus's edits, grouped by replacement, most doubtful first."""

import base64
import hashlib
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from string import Template

from fstnorm._edit import Edit
from fstnorm._io.printable import printable
from fstnorm._pack.language import word_key

_EXAMPLES = 3
_CONTEXT_CHARS = 50
# More would slow the browser, and no one reads so far.
_MOST_GROUPS_SHOWN = 5_000
# Past this many, the surer half is forgotten, which bounds the memory.
_MOST_GROUPS_HELD = 100_000


@dataclass(slots=True)
class _Group:
    count: int = 0
    total_confidence: float = 0.0
    kinds: frozenset[str] = frozenset()
    # The least sure, as their confidence and their HTML.
    examples: list[tuple[float, str]] = field(default_factory=list)

    @property
    def confidence(self) -> float:
        return self.total_confidence / self.count


class Review:
    def __init__(self, kept_already: list[str]) -> None:
        self._kept_already = kept_already
        self._groups: dict[tuple[str, str], _Group] = {}
        self._messages = self._edits = 0

    def add(self, text: str, edits: list[Edit]) -> None:
        self._messages += 1
        self._edits += len(edits)
        for edit in edits:
            typed, written = word_key(edit.source).strip(), edit.replacement
            key = typed, written if "case" in edit.kinds else word_key(written)
            group = self._groups.setdefault(key, _Group())
            group.count += 1
            group.total_confidence += edit.confidence
            group.kinds |= edit.kinds
            if len(group.examples) < _EXAMPLES or edit.confidence < group.examples[-1][0]:
                example = edit.confidence, _example(text, edit)
                group.examples = sorted({*group.examples, example})[:_EXAMPLES]
        if len(self._groups) > _MOST_GROUPS_HELD:
            self._groups = dict(self._by_doubt()[: _MOST_GROUPS_HELD // 2])

    def page(self) -> str:
        groups = self._by_doubt()
        summary = f"Messages: {self._messages:,}. Edits: {self._edits:,}."
        if len(groups) > _MOST_GROUPS_SHOWN:
            summary += f" Only the {_MOST_GROUPS_SHOWN:,} most doubtful replacements are shown."
        script = _asset("review.js")
        return Template(_asset("review.html")).substitute(
            summary=summary,
            rows="\n".join(_row(*key, group) for key, group in groups[:_MOST_GROUPS_SHOWN]),
            kept="".join(f"{_html(word)}\n" for word in self._kept_already),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )

    def _by_doubt(self) -> list[tuple[tuple[str, str], _Group]]:
        return sorted(self._groups.items(), key=lambda each: (each[1].confidence, -each[1].count))


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _html(text: str) -> str:
    return escape(printable(text))


def _example(text: str, edit: Edit) -> str:
    start, end = max(0, edit.start - _CONTEXT_CHARS), edit.end + _CONTEXT_CHARS
    before = "…" * bool(start) + text[start : edit.start]
    after = text[edit.end : end] + "…" * (end < len(text))
    change = f"<del>{_html(edit.source)}</del><ins>{_html(edit.replacement)}</ins>"
    return f"<li>{_html(before)}{change}{_html(after)}</li>"


def _row(typed: str, written: str, group: _Group) -> str:
    cells = (
        f'<label><input type="checkbox" value="{_html(typed)}"> {_html(typed)}</label>',
        _html(written),
        f"{group.count:,}",
        f"{group.confidence:.0%}",
        ", ".join(sorted(group.kinds)),
        f"<ul>{''.join(html for _, html in group.examples)}</ul>",
    )
    return f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
