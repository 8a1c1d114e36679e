"""The lattice, with a second opinion from the neural model wherever either of the two is unsure."""

from collections.abc import Sequence
from typing import NamedTuple

from fstnorm._choose.chooser import Line
from fstnorm._choose.lattice import LatticeChooser
from fstnorm._choose.seq2seq import neural_settings
from fstnorm._core import Models
from fstnorm._errors import FstnormError
from fstnorm._pack import Pack
from fstnorm._propose import Rule
from fstnorm._search import Choice, Weights
from fstnorm._segment import Segmenter
from fstnorm._segment.tokens import Token
from fstnorm._seq2seq.context_model import ContextModel
from fstnorm._seq2seq.guard import Guard

# The model is not asked about a change that has this posterior, unless it would keep the word,
_SURE_POSTERIOR = 0.97
# nor about a word that the lattice keeps, if its own log odds of a change are under these.
_LEAST_DOUBT = -1.5


class Blend(NamedTuple):
    """An arc's cost is a weighted mean of the lattice's and the model's. Costs are in nats."""

    neural_share: float = 0.4
    # The model writes few words at all, so one that it finds very unlikely may yet be right.
    highest_neural_cost: float = 8.0
    # Added to each change.
    caution: float = 0.0
    # Stands in for the trees' cost of an arc that only the model proposes.
    unproposed: float = 3.0
    unproposed_for_standard_word: float = 6.0


class HybridChooser(LatticeChooser):
    def __init__(
        self, pack: Pack, models: Models, segmenter: Segmenter, own_rules: Sequence[Rule]
    ) -> None:
        settings = neural_settings(pack)
        if settings["model"] != "context":
            raise FstnormError(
                f"the neural model of the pack {pack.manifest['language']} rewrites whole messages;"
                " --engine hybrid needs one from fstnorm train --seq2seq context"
            )
        super().__init__(pack, models, segmenter, own_rules)
        self._models = models
        self._model = ContextModel(pack, settings)
        self._guard = Guard(pack)
        self._blend = Blend()
        self._own_weights = self.weights
        self.weights = Weights(
            *(weight * (1 - self._blend.neural_share) for weight in self.weights)
        )

    def choose(self, texts: list[str], tokenized: list[list[Token]]) -> list[Line]:
        lines = super().choose(texts, tokenized)
        first_opinions = self._models.changes([line.columns for line in lines], self._own_weights)
        return [
            line._replace(columns=self._blended(line, {at: p for at, _, p in changes}))
            for line, changes in zip(lines, first_opinions, strict=True)
        ]

    def _blended(self, line: Line, posteriors: dict[int, float]) -> list[tuple[Choice, ...]]:
        reading = self._model.read(line.tokens)
        asked = {
            at: [choice.text for choice in line.columns[at][1:] if choice.span == 1]
            for at, doubt in enumerate(reading.doubts)
            if line.tokens[at].piece.editable and _is_unsure(posteriors.get(at), doubt)
        }
        opinions = self._model.rewrite(reading, asked)
        return [
            self._column(line, at, opinions[at])
            if at in opinions
            else self._unasked(column, at in posteriors, reading.doubts[at])
            for at, column in enumerate(line.columns)
        ]

    def _column(self, line: Line, at: int, neural_costs: dict[str, float]) -> tuple[Choice, ...]:
        blend, piece = self._blend, line.tokens[at].piece
        kept, *changes = line.columns[at]
        unproposed = blend.unproposed_for_standard_word if piece.standard else blend.unproposed
        known = {choice.text for choice in changes}
        for text in neural_costs:
            if text not in known and self._guard.admits(line.tokens, at, text):
                kinds = self.proposed(piece.key).get(text) or self._guard.kinds(piece.key, text)
                changes.append(Choice(text, kinds, unproposed))
        return kept, *(
            self._mean(choice, neural_costs.get(choice.text, blend.highest_neural_cost))
            for choice in changes
        )

    def _unasked(
        self, column: tuple[Choice, ...], changed: bool, doubt: float
    ) -> tuple[Choice, ...]:
        """The two agree, so the model's odds of some change stand for those of each."""
        if len(column) == 1:
            return column
        return column[0], *(self._mean(choice, -doubt) for choice in column[1:])

    def _mean(self, choice: Choice, neural_cost: float) -> Choice:
        blend = self._blend
        cost = (1 - blend.neural_share) * choice.cost
        # The model knows nothing of merges.
        if choice.span == 1:
            neural_cost = min(neural_cost, blend.highest_neural_cost)
            cost += blend.neural_share * neural_cost + blend.caution
        return Choice(choice.text, choice.kinds, cost, choice.span)


def _is_unsure(posterior_of_change: float | None, doubt: float) -> bool:
    if posterior_of_change is None:
        return doubt > _LEAST_DOUBT
    return posterior_of_change < _SURE_POSTERIOR or doubt < 0
