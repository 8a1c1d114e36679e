"""CoNLL-U, with Universal Dependencies' convention for typos.

FORM and the tree stay. A corrected token gets `CorrectForm` in MISC and `Typo=Yes` in FEATS.
"""

import re
from collections.abc import Iterator
from functools import partial

from rapidfuzz.distance.Levenshtein import distance

from fstnorm._edit import Edit
from fstnorm._io.record import Record, Request, verbatim
from fstnorm._io.source import LONE_RETURN, Source, blocks, split_ending
from fstnorm._io.tokenized import Tokenized

_COLUMNS = 10
_MOST_WORDS_IN_TOKEN = 100
_ID, _FORM, _FEATS, _HEAD, _RELATION, _MISC = 0, 1, 5, 6, 7, 9
_TOKEN_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")


def records(source: Source, request: Request) -> Iterator[Record]:
    for first, lines in blocks(source):
        if not (tokens := dict(_surface_tokens(lines, first, source))):
            yield verbatim("".join(lines))
            continue
        spaced = ["SpaceAfter=No" not in _items(cells[_MISC]) for cells in tokens.values()]
        sentence = Tokenized([cells[_FORM] for cells in tokens.values()], spaced)
        yield Record([sentence.text], partial(_written, lines, tokens, sentence), first)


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
    annotated = _annotated(lines)
    for first, last, text in sentence.corrections(edits):
        own = places[first : last + 1]
        if any(_words_of(tokens[place]) & annotated for place in own):
            continue
        pieces = _shared_out(text, sentence.tokens[first : last + 1])
        for number, (place, piece) in enumerate(zip(own, pieces, strict=True), first):
            cells, correct = list(tokens[place]), piece.strip()
            notes = [f"CorrectForm={_escaped(correct)}"] * (correct != cells[_FORM])
            if number < last and (is_spaced := piece.endswith(" ")) != sentence.spaced[number]:
                notes.append(f"CorrectSpaceAfter={'Yes' if is_spaced else 'No'}")
            # An abbreviation is meant, and is no typo.
            is_typo = correct != cells[_FORM] or number == first
            if notes and is_typo and "Abbr=Yes" not in _items(cells[_FEATS]):
                features = {*_items(cells[_FEATS]), "Typo=Yes"}
                cells[_FEATS] = "|".join(sorted(features, key=str.lower))
            cells[_MISC] = "|".join(dict.fromkeys([*_items(cells[_MISC]), *notes])) or "_"
            output[place] = "\t".join(cells) + split_ending(lines[place])[1]
    return "".join(output)


def _annotated(lines: list[str]) -> set[str]:
    """The IDs of the words whose spelling the treebank has already judged."""
    found, in_longer_token = set(), set()
    for cells in (line.split("\t") for line in lines if not line.startswith("#")):
        if "-" in cells[_ID]:
            in_longer_token |= _words_of(cells)
        is_marked = "Typo=Yes" in cells[_FEATS] or "Abbr=Yes" in cells[_FEATS]
        if "Correct" in cells[_MISC] or (is_marked and cells[_ID] in in_longer_token):
            found |= _words_of(cells)
        if cells[_RELATION] == "goeswith":
            found |= {cells[_ID], cells[_HEAD]}
    return found


def _words_of(cells: list[str]) -> set[str]:
    first, _, last = cells[_ID].partition("-")
    if not last:
        return {first}
    return set(map(str, range(int(first), int(last) + 1)[:_MOST_WORDS_IN_TOKEN]))


def _shared_out(text: str, forms: list[str]) -> list[str]:
    """Cuts `text` into a piece for each of the tokens that became it, with any space after it."""
    if len(words := re.findall(r"\S+\s*", text)) == len(forms):
        return words
    pieces = []
    for number, form in enumerate(forms[:-1], 1):
        rest = "".join(forms[number:])
        cuts = [at for at in range(1, len(text) - len(forms[number:]) + 1) if text[at] != " "]
        costs = [distance(form, text[:at].strip()) + distance(rest, text[at:]) for at in cuts]
        # Of equal cuts the last, so that the apostrophe of `j'ai` goes with `j`.
        cut = max(zip(cuts, costs, strict=True), key=lambda c: (-c[1], c[0]), default=(1, 0))[0]
        pieces.append(text[:cut] or "_")
        text = text[cut:]
    return [*pieces, text or "_"]


def _items(cell: str) -> list[str]:
    return [] if cell in ("_", "") else cell.split("|")


def _escaped(form: str) -> str:
    return form.replace("|", r"\p")
