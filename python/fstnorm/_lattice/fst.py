"""Spells a searched lattice out as a Pynini transducer over bytes."""

from itertools import zip_longest
from typing import NamedTuple

import pynini


class Stretch(NamedTuple):
    source_node: int
    target_node: int
    cost: float
    typed: str
    written: str


def transducer(stretches: list[Stretch], final_nodes: list[int]) -> pynini.Fst:
    fst = pynini.Fst()
    fst.add_states(1 + max(stretch.target_node for stretch in stretches))
    fst.set_start(0)
    for node in final_nodes:
        fst.set_final(node)
    for state, target, cost, typed, written in stretches:
        labels = list(zip_longest(typed.encode(), written.encode(), fillvalue=0)) or [(0, 0)]
        for position, (read, write) in enumerate(labels, 1):
            after = target if position == len(labels) else fst.add_state()
            fst.add_arc(state, pynini.Arc(read, write, cost if position == 1 else 0.0, after))
            state = after
    return fst
