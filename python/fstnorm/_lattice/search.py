"""Stage 4: compose a lattice with the language model, and search the result.

The lattice is a list of columns, one for each token, of the choices that start at that token.
Composing pairs each position with every model state that can occur there.

This is the search that users inspect. `rust/core/src/lattice/search.rs` finds the same best path
for `normalize`, with the `NARROW` beams, and is tested against it.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from itertools import groupby
from typing import NamedTuple

from fstnorm._core import SEARCH_BEAMS
from fstnorm._lattice.language_model import LanguageModel, State


class Choice(NamedTuple):
    """One way to write one token, or `span` tokens in a row. It has no kinds if it keeps them."""

    text: str
    kinds: int
    cost: float
    span: int = 1
    # The context scorer's, before it is weighted.
    context_cost: float = 0.0


class Weights(NamedTuple):
    """How much the costs of the models count beside the choices' own."""

    words: float
    classes: float
    context: float


class Beams(NamedTuple):
    """How many nats a path may be behind the best one to the same token, to be kept; and how many
    a path and a choice may be behind together, the choice without context, to be tried."""

    path: float
    outlook: float


UNBOUNDED = Beams(math.inf, math.inf)
NARROW = Beams(*SEARCH_BEAMS)


class Step(NamedTuple):
    """An arc of the composition. Its cost is the choice's and the language model's together."""

    source: int
    target: int
    cost: float
    position: int
    choice: Choice


Columns = Sequence[Sequence[Choice]]


class Composition:
    """Nodes are numbered from 0, the start; `ends` has those after the last token."""

    def __init__(
        self, columns: Columns, model: LanguageModel, weights: Weights, beams: Beams = UNBOUNDED
    ) -> None:
        # Steps are in order of position, and so every step into a node precedes those out of it.
        self.steps: list[Step] = []
        self._best_cost = [0.0]
        self._best_step: dict[int, Step] = {}
        nodes: dict[int, dict[State, int]] = defaultdict(dict, {0: {model.sentence_start: 0}})
        for position, choices in enumerate(columns):
            sources = dict(self._hopeful(nodes.pop(position), beams.path))
            for choice, behind in zip(choices, _handicaps(choices, model, weights), strict=True):
                for state, source in self._hopeful(sources, max(0.0, beams.outlook - behind)):
                    word_cost, class_cost, after = model.advance(state, choice.text)
                    cost = choice.cost + weights.words * word_cost + weights.classes * class_cost
                    cost += weights.context * choice.context_cost
                    target = nodes[position + choice.span].setdefault(after, len(self._best_cost))
                    self._add(Step(source, target, cost, position, choice))
        self.ends = [node for _, node in self._hopeful(nodes[len(columns)], beams.path)]

    def _hopeful(self, nodes: dict[State, int], beam: float) -> list[tuple[State, int]]:
        ceiling = min(self._best_cost[node] for node in nodes.values()) + beam
        return [each for each in nodes.items() if self._best_cost[each[1]] <= ceiling]

    def _add(self, step: Step) -> None:
        self.steps.append(step)
        if step.target == len(self._best_cost):
            self._best_cost.append(math.inf)
        total = self._best_cost[step.source] + step.cost
        # Strictly less: keeping comes first in each column, and so wins a tie.
        if total < self._best_cost[step.target]:
            self._best_cost[step.target], self._best_step[step.target] = total, step

    def best_steps(self) -> dict[tuple[int, Choice], Step]:
        """For each choice, in the lattice's order, its step on the best path that takes it."""
        to_end = [math.inf] * len(self._best_cost)
        for node in self.ends:
            to_end[node] = 0.0
        for source, target, cost, _, _ in reversed(self.steps):
            to_end[source] = min(to_end[source], cost + to_end[target])
        return {
            key: min(group, key=lambda s: self._best_cost[s.source] + s.cost + to_end[s.target])
            for key, group in groupby(self.steps, lambda step: (step.position, step.choice))
        }

    def best_path(self) -> list[Step]:
        path = []
        node = min(self.ends, key=self._best_cost.__getitem__)
        while node:
            path.append(self._best_step[node])
            node = path[-1].source
        return path[::-1]

    def paths(self) -> Iterator[list[Step]]:
        """Every path, cheapest first: A* from the end, with exact costs from the start."""
        incoming: list[list[Step]] = [[] for _ in self._best_cost]
        for step in self.steps:
            incoming[step.target].append(step)
        # Each partial path is a step and the number of the partial path that follows it.
        links: list[tuple[Step, int]] = []
        # The newest of equal totals comes first, so that ties do not make the search broad.
        queue = [(self._best_cost[node], 1, 0.0, node) for node in self.ends]
        heapq.heapify(queue)
        while queue:
            _, negated_link, cost_to_end, node = heapq.heappop(queue)
            link = -negated_link
            if not node:
                path = []
                while link >= 0:
                    step, link = links[link]
                    path.append(step)
                yield path
                continue
            for step in incoming[node]:
                cost = cost_to_end + step.cost
                total = self._best_cost[step.source] + cost
                heapq.heappush(queue, (total, -len(links), cost, step.source))
                links.append((step, link))

    @cached_property
    def posteriors(self) -> dict[tuple[int, int, str], float]:
        """The probability of the paths through each choice, by its position, span and text."""
        forward = [math.inf] * len(self._best_cost)
        forward[0] = 0.0
        for source, target, cost, _, _ in self.steps:
            forward[target] = _either(forward[target], forward[source] + cost)
        whole = reduce(_either, (forward[node] for node in self.ends))

        # Going back, a node's probability is shared among the steps into it by their mass.
        through = [0.0] * len(forward)
        for node in self.ends:
            through[node] = math.exp(whole - forward[node])
        posteriors: dict[tuple[int, int, str], float] = defaultdict(float)
        for source, target, cost, position, choice in reversed(self.steps):
            share = through[target] * math.exp(forward[target] - forward[source] - cost)
            through[source] += share
            posteriors[position, choice.span, choice.text] += share
        return posteriors


def _handicaps(choices: Sequence[Choice], model: LanguageModel, weights: Weights) -> list[float]:
    """How far each choice is behind the best, without context. A merge has none to compare with."""
    outlooks = {
        c: c.cost + weights.words * model.prior(c.text) + weights.context * c.context_cost
        for c in choices
        if c.span == 1
    }
    best = min(outlooks.values())
    return [outlooks.get(choice, best) - best for choice in choices]


def _either(a: float, b: float) -> float:
    """The cost of one path or the other: addition in the log semiring."""
    return min(a, b) - math.log1p(math.exp(-abs(a - b)))
