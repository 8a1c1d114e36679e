"""A self-contained page on which to vet a corpus's edits, and save the decisions as word lists."""

import base64
import hashlib
import json
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from string import Template

from fstnorm._io.printable import printable
from fstnorm._review.tally import BANDS, Example, Group, Tally

# More would slow the browser, and no one reads so far.
_MOST_GROUPS_SHOWN = 3_000
_MOST_KINDS_SHOWN = 6


def page(tally: Tally, given: Mapping[str, Sequence[Sequence[str]]]) -> str:
    """`given` has the rows that the lists `keep`, `reject` and `replace` have already."""
    groups, script = tally.by_damage(), _asset("review.js")
    rows = "\n".join(map(_row, groups[:_MOST_GROUPS_SHOWN]))
    edges = zip(BANDS, (*BANDS[1:], 1), strict=True)
    bands = [
        (f"{low:.0%} to {high:.0%}" if low else f"under {high:.0%}", tally.by_band[low])
        for low, high in edges
    ]
    return Template(_asset("review.html")).substitute(
        messages=_share(tally.changed_messages, tally.messages),
        words=_share(tally.edits, tally.words),
        damage=f"{sum(group.damage for group in groups):,.0f}",
        kinds=_bars(tally.by_kind.most_common(_MOST_KINDS_SHOWN)),
        bands=_bars(bands[::-1]),
        cut=f"Only the first {_MOST_GROUPS_SHOWN:,} are shown."
        * (len(groups) > _MOST_GROUPS_SHOWN),
        rows=rows,
        given=escape(json.dumps(given)),
        name=hashlib.sha256(rows.encode()).hexdigest(),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _html(text: str) -> str:
    return escape(printable(text.replace("\r", "").replace("\n", " ")))


def _share(part: int, whole: int) -> str:
    return f"<b>{part:,}</b> of {whole:,} ({part / max(whole, 1):.1%})"


def _bars(counts: Sequence[tuple[str, int]]) -> str:
    most = max((count for _, count in counts), default=0) or 1
    return "".join(
        f'<span>{name}</span><i style="width:{count / most:.1%}"></i><span>{count:,}</span>'
        for name, count in counts
    )


def _example(example: Example) -> str:
    before, source, replacement, after = map(_html, example[1:])
    return f"<li>{before}<del>{source}</del><ins>{replacement}</ins>{after}</li>"


def _row(group: Group) -> str:
    typed, written, confidence = (
        _html(group.typed),
        _html(group.written),
        1 - group.damage / group.count,
    )
    return (
        f'<tr data-typed="{typed}" data-written="{written}" data-count="{group.count}"'
        f' data-damage="{group.damage:.4f}" data-confidence="{confidence:.4f}">'
        f"<td><b>{typed}</b> → {written}<br><small>{', '.join(sorted(group.kinds))}</small></td>"
        f"<td>{group.damage:,.1f}</td><td>{group.count:,}</td><td>{confidence:.0%}</td>"
        f"<td><ul>{''.join(map(_example, group.examples))}</ul></td>"
        '<td><label><input type="checkbox" name="keep">Keep word</label>'
        '<label><input type="checkbox" name="reject">Reject</label>'
        '<input name="replace" placeholder="Always write…" aria-label="Always write"></td></tr>'
    )
