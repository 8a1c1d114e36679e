"""Beam search for a batch of sources, with one run of the decoder for each step of all of them."""

import math
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fstnorm._engines.neural.units import END, START, Numbers, padded
from fstnorm._onnx import open_session


class Request(NamedTuple):
    source: Numbers
    # A hypothesis that grows past this many units has run away, and is dropped.
    longest: int
    # So is one that costs more than this many nats.
    dearest: float = math.inf
    # Targets that are followed to their end and given a cost, whether or not the beam holds them.
    scored: Sequence[Numbers] = ()


class _Hypothesis(NamedTuple):
    cost: float
    units: Numbers
    request: int
    # The row of the decoder's last output that it continues.
    row: int


class BeamSearch:
    """`margin` is how many nats a hypothesis may be behind the best that has ended."""

    def __init__(self, encoder: Path, decoder: Path, width: int, margin: float) -> None:
        self._encoder = open_session(encoder)
        self._decoder = open_session(decoder)
        self._width = width
        self._margin = margin

    def run(
        self, requests: Sequence[Request], contexts: NDArray[np.float32] | None = None
    ) -> list[dict[Numbers, float]]:
        """For each request, the cost in nats of each target that was found or asked for."""
        sources = padded([request.source for request in requests])
        lengths = np.array([len(request.source) for request in requests], np.int32)
        given = {"source": sources, "lengths": lengths}
        memory, keys, state = self._encoder.run(
            None, given if contexts is None else given | {"context": contexts}
        )
        mask = np.where(sources[:, None], np.float32(0), np.float32(-1e9))
        fixed = {"memory": memory, "keys": keys, "mask": mask}

        wanted = [_continuations(request.scored) for request in requests]
        bounds = [request.dearest for request in requests]
        ended: list[dict[Numbers, float]] = [{} for _ in requests]
        live = [_Hypothesis(0.0, (), number, number) for number in range(len(requests))]
        while live:
            step = {
                "previous": np.array([h.units[-1] if h.units else START for h in live], np.int64),
                "owner": np.array([h.request for h in live], np.int64),
                "state": state[[h.row for h in live]],
            }
            scores, state = self._decoder.run(None, fixed | step)
            longer = self._extended(live, scores, bounds)
            for row, (cost, units, number, _) in enumerate(live):
                for unit in wanted[number].get(units, ()):
                    total = cost - float(scores[row, unit])
                    longer[number, (*units, unit)] = total, row
            live = []
            for (number, units), (cost, row) in longer.items():
                if units[-1] == END:
                    ended[number][units] = cost
                    bounds[number] = min(bounds[number], cost + self._margin)
                elif len(units) <= requests[number].longest or units in wanted[number]:
                    live.append(_Hypothesis(cost, units, number, row))
        return ended

    def _extended(
        self, live: list[_Hypothesis], scores: NDArray[np.float32], bounds: list[float]
    ) -> dict[tuple[int, Numbers], tuple[float, int]]:
        """The cost and row of each request's cheapest continuations."""
        totals = np.array([h.cost for h in live])[:, None] - scores
        ceilings = np.array([bounds[h.request] for h in live])
        if self._width < scores.shape[1]:
            cheapest = np.partition(totals, self._width - 1, axis=1)[:, self._width - 1]
            ceilings = np.minimum(ceilings, cheapest)
        rows, units = np.nonzero(totals <= ceilings[:, None])
        taken: dict[int, int] = defaultdict(int)
        longer = {}
        for cost, row, unit in sorted(
            zip(totals[rows, units].tolist(), rows.tolist(), units.tolist(), strict=True)
        ):
            _, prefix, number, _ = live[row]
            if taken[number] < self._width:
                taken[number] += 1
                longer[number, (*prefix, unit)] = cost, row
        return longer


def _continuations(targets: Sequence[Numbers]) -> dict[Numbers, list[int]]:
    following = defaultdict(list)
    for target in targets:
        for length, unit in enumerate(target):
            following[target[:length]].append(unit)
    return following
