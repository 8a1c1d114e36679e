"""The rules that every language has, made from its letters and its keyboards.

troooop → trop        flooding
bonjoir → bonjour     typo: a neighbouring key
mesasge → message     typo: two letters swapped
bonnenuit → bonne nuit        split
"""

from collections.abc import Iterator
from itertools import permutations, product

import pynini
from pynini.lib import pynutil

from fstnorm._grammar.stack import Stack, any_of, mark

# In nats. Standard words are walked only up to a cost just below the cheapest slip.
_THREE_OR_MORE = 1.5
_DOUBLED = 4.5
_UNDOUBLED = 4.5
_SLIP = 7.0
_FAR_KEY = 9.0
_SPLIT = 5.0


def add_common_rules(stack: Stack) -> None:
    _add_flooding(stack)
    _add_typos(stack)
    stack.add("split", "split", pynutil.insert(" "), _SPLIT)


def _add_flooding(stack: Stack) -> None:
    letters = [pynini.escape(letter) for letter in stack.language.letters]
    flood = pynini.union(*(c + pynutil.delete(c).closure(2) for c in letters)).optimize()
    doubled = pynini.union(*(c + pynutil.delete(c) for c in letters)).optimize()
    stack.add("flooding", "inside", flood, _THREE_OR_MORE)
    stack.add("flooding", "inside", doubled, _DOUBLED)

    # A table's words may be flooded too, as in `bcppp`: only at the end, or the rule grows tenfold.
    run = pynutil.add_weight(flood, _THREE_OR_MORE) | pynutil.add_weight(doubled, _DOUBLED)
    flooded = (stack.character.star + run).optimize()
    stack.add("flooding", "word", flooded @ stack.at("word").arcsort("ilabel"))


def one_slip(stack: Stack) -> pynini.Fst:
    """A slip by itself. Among the stacked rules, many cheaper paths use up the walk's steps before
    a slip has had a chance to pay off."""
    return (
        stack.character.star + pynutil.add_weight(_slips(stack), _SLIP) + stack.character.star
    ).rmepsilon()


def _add_typos(stack: Stack) -> None:
    # The mark comes first here, so that the walk pays before it opens these many arcs.
    stack.rules["inside"].append(pynutil.add_weight(mark("typo"), _SLIP) + _slips(stack))
    stack.add("typo", "inside", pynini.string_map([(c, c + c) for c in _keys(stack)]), _UNDOUBLED)


def _keys(stack: Stack) -> list[str]:
    on_keys = "".join(stack.language.keyboards)
    # A language that names no keyboard may slip on any of its letters.
    return [letter for letter in stack.language.letters if letter in on_keys or not on_keys]


def _slips(stack: Stack) -> pynini.Fst:
    keys = _keys(stack)
    key = any_of(keys)
    slips = [
        pynutil.delete(stack.letter),
        pynutil.insert(stack.letter),
        pynini.string_map([(a + b, b + a) for a, b in permutations([*keys, "'"], 2)]),
        pynutil.add_weight(pynini.cross(key, key), _FAR_KEY - _SLIP),
    ]
    if neighbours := sorted(set(neighbouring_keys(stack.language.keyboards))):
        slips.append(pynini.string_map(neighbours))
    return pynini.union(*slips).optimize()


def neighbouring_keys(keyboards: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    for keyboard in keyboards:
        places = {
            key: (row, column + row / 2)
            for row, keys in enumerate(keyboard.split())
            for column, key in enumerate(keys)
        }
        for (a, (row_a, x_a)), (b, (row_b, x_b)) in product(places.items(), repeat=2):
            if a != b and abs(row_a - row_b) <= 1 and abs(x_a - x_b) <= 1:
                yield a, b
