"""CoNLL-U, with Universal Dependencies' convention for typos.

FORM and the tree stay. A corrected token gets `CorrectForm` in MISC and `Typo=Yes` in FEATS.
"""

import re
from collections.abc import Iterator
from functools import partial

from fstnorm._edit import Edit
from fstnorm._io.record import Record, Request, verbatim
from fstnorm._io.source import LONE_RETURN, Source, blocks, split_ending
from fstnorm._io.tokenized import Tokenized

_COLUMNS = 10
_ID, _FORM, _FEATS, _MISC = 0, 1, 5, 9
_TOKEN_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")


def records(source: Source, request: Request) -> Iterator[Record]:
    for first, lines in blocks(source):
        if not (tokens := dict(_surface_tokens(lines, first, source))):
            yield verbatim("".join(lines))
            continue
        spaced = ["SpaceAfter=No" not in _items(cells[_MISC]) for cells in tokens.values()]
        sentence = Tokenized([cells[_FORM] for cells in tokens.values()], spaced)
        yield Record(sentence.text, partial(_written, lines, tokens, sentence), first)


def _surface_tokens(
    lines: list[str], first: int, source: Source
) -> Iterator[tuple[int, list[str]]]:
    """What was typed, by its place in `lines`: `du`, and not its words `de` and `le`."""
    covered = 0
    for place, line in enumerate(lines):
        # The whole file would else pass for one comment.
        if "\r" in split_ending(line)[0]:
            raise source.error(LONE_RETURN, first + place)
        if line.startswith("#") or not line.strip():
            continue
        cells = split_ending(line)[0].split("\t")
        if len(cells) != _COLUMNS or not (number := _TOKEN_ID.fullmatch(cells[_ID])):
            found = f"the ID {cells[_ID][:20]!r}" if len(cells) == _COLUMNS else len(cells)
            raise source.error(
                f"expected CoNLL-U's {_COLUMNS} columns with tabs between them, found {found}",
                first + place,
            )
        if number[2] != "." and int(number[1]) > covered:
            covered = int(number[3] or 0)
            yield place, cells


def _written(
    lines: list[str], tokens: dict[int, list[str]], sentence: Tokenized, edits: list[Edit]
) -> str:
    output, places = list(lines), list(tokens)
    for first, last, text in sentence.corrections(edits):
        forms = sentence.tokens[first : last + 1]
        if any("CorrectForm=" in tokens[place][_MISC] for place in places[first : last + 1]):
            continue
        for number, correct in enumerate(_shared_out(text, forms), first):
            cells = list(tokens[places[number]])
            notes = [f"CorrectForm={_escaped(correct)}"] * (correct != cells[_FORM])
            if number < last and sentence.spaced[number]:
                notes.append("CorrectSpaceAfter=No")
            if number == first:
                features = {*_items(cells[_FEATS]), "Typo=Yes"}
                cells[_FEATS] = "|".join(sorted(features, key=str.lower))
            cells[_MISC] = "|".join(dict.fromkeys([*_items(cells[_MISC]), *notes])) or "_"
            output[places[number]] = "\t".join(cells) + split_ending(lines[places[number]])[1]
    return "".join(output)


def _shared_out(text: str, forms: list[str]) -> list[str]:
    """A correct form for each of the tokens that became `text`. It spares the later ones."""
    rest = "".join(forms[1:])
    if text.endswith(rest) and text != rest:
        return [text.removesuffix(rest), *forms[1:]]
    return [text, *["_"] * (len(forms) - 1)]


def _items(cell: str) -> list[str]:
    return [] if cell in ("_", "") else cell.split("|")


def _escaped(form: str) -> str:
    return form.replace("|", r"\p")
