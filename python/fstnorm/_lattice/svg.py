"""Draws a lattice: a column of boxes for each token, with the best path in green."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple
from xml.etree import ElementTree

from fstnorm._io.printable import printable

if TYPE_CHECKING:
    from fstnorm._lattice import Arc

# In pixels. The fonts are of fixed width, so that a label's width is known without them.
_CHAR, _NOTE_CHAR, _PADDING = 9.1, 6.1, 14
_BOX_HEIGHT, _ROW_HEIGHT, _GAP, _MARGIN, _TOP = 38, 48, 22, 14, 38
_LONGEST_LABEL = 30
_ON_PATH = {"stroke": "#1a7f37", "stroke-width": "2.5"}
_OFF_PATH = {"stroke": "#9aa4af", "stroke-width": "1"}


class _Box(NamedTuple):
    arc: "Arc"
    # Between these two nodes.
    source: int
    target: int
    row: int
    label: str
    note: str

    @property
    def width(self) -> float:
        return max(_cells(self.label) * _CHAR, len(self.note) * _NOTE_CHAR) + _PADDING


def draw(text: str, arcs: Sequence["Arc"], best: Sequence["Arc"]) -> str:
    boxes = _boxes(arcs, chosen := set(best))
    nodes = [float(_MARGIN)]
    for node in range(1, max((box.target for box in boxes), default=0) + 1):
        ends = (nodes[box.source] + box.width + 2 * _GAP for box in boxes if box.target == node)
        nodes.append(max(ends))
    rows = max((box.row for box in boxes), default=0) + 1
    width, height = round(max(nodes[-1], 200) + _MARGIN), _TOP + rows * _ROW_HEIGHT

    root = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg")
    root.attrib |= {"width": str(width), "height": str(height), "viewBox": f"0 0 {width} {height}"}
    root.attrib |= {"font-family": "monospace", "text-anchor": "middle", "role": "img"}
    _add(root, "title").text = printable(text)
    _add(root, "rect", width=width, height=height, fill="white")
    for x in nodes:
        _add(root, "circle", cx=x, cy=_TOP + _BOX_HEIGHT / 2, r=4, fill="#1c2128")
    # The best path comes last, so that it is drawn over the others.
    for box in sorted(boxes, key=lambda box: box.arc in chosen):
        _draw_box(root, box, nodes[box.source], nodes[box.target], box.arc in chosen)
    return ElementTree.tostring(root, "unicode")


def _boxes(arcs: Sequence["Arc"], chosen: set["Arc"]) -> list[_Box]:
    starts = sorted({arc.start for arc in arcs})
    boxes, next_row = [], Counter[int]()
    for arc in sorted(arcs, key=lambda arc: (arc not in chosen, -arc.posterior)):
        source = starts.index(arc.start)
        target = sum(start < arc.end for start in starts)
        row = max(next_row[node] for node in range(source, target))
        for node in range(source, target):
            next_row[node] = row + 1
        barred = arc.kinds and arc.replacement == arc.source
        label = f"({arc.reading})" if barred else arc.replacement
        note = " ".join([f"{arc.posterior:.0%}", *sorted(arc.kinds)])
        boxes.append(_Box(arc, source, target, row, _shortened(label), note))
    return boxes


def _draw_box(root: ElementTree.Element, box: _Box, left: float, right: float, best: bool) -> None:
    group = _add(root, "g", **{"class": "best" if best else "other"})
    arc, stroke = box.arc, _ON_PATH if best else _OFF_PATH
    _add(group, "title").text = f"edit cost {arc.edit_cost:.1f}, model cost {arc.model_cost:.1f}"
    top, centre = _TOP + box.row * _ROW_HEIGHT, (left + right) / 2
    line, y = _TOP + _BOX_HEIGHT / 2, top + _BOX_HEIGHT / 2
    inner_left, inner_right = left + _GAP, right - _GAP
    curve = (
        f"M{left:.1f} {line}C{inner_left:.1f} {line} {left:.1f} {y} {inner_left:.1f} {y}"
        f"H{inner_right:.1f}C{right:.1f} {y} {inner_right:.1f} {line} {right:.1f} {line}"
    )
    _add(group, "path", d=curve, fill="none", **stroke)
    size = {"width": inner_right - inner_left, "height": _BOX_HEIGHT}
    fill = "#dafbe1" if best and arc.replacement != arc.source else "white"
    _add(group, "rect", x=inner_left, y=top, rx=6, fill=fill, **size, **stroke)
    _write(group, box.label, centre, top + 17, 15, "#1c2128")
    _write(group, box.note, centre, top + 31, 10, "#59636e")
    if best:
        _write(group, _shortened(arc.source), centre, _TOP - 12, 13, "#59636e")


def _write(group: ElementTree.Element, text: str, x: float, y: float, size: int, fill: str) -> None:
    _add(group, "text", x=x, y=y, fill=fill, **{"font-size": size}).text = text


def _add(parent: ElementTree.Element, tag: str, **attributes: str | float) -> ElementTree.Element:
    shown = {k: v if isinstance(v, str) else f"{round(v, 1):g}" for k, v in attributes.items()}
    return ElementTree.SubElement(parent, tag, shown)


def _shortened(text: str) -> str:
    return printable(text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…")


def _cells(label: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in label)
