"""The lattice, with a second opinion from the neural model wherever the judge is unsure."""

from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from fstnorm._engines.engine import Engine
from fstnorm._engines.neural.context_model import ContextModel, Question
from fstnorm._engines.neural.guard import Guard
from fstnorm._engines.reviser import Columns, Draft
from fstnorm._engines.seq2seq import neural_settings
from fstnorm._errors import FstnormError
from fstnorm._lattice.search import Choice
from fstnorm._segment.tokens import Piece

# Reading takes most of the time, and tokens further from a doubted word tell the model little.
_CONTEXT_TOKENS = 8


class Blend(NamedTuple):
    """A share of the model's cost of an arc is added to the lattice's. Costs are in nats."""

    neural_share: float = 0.35
    # The model writes few words at all, so one that it finds very unlikely may yet be right.
    highest_neural_cost: float = 3.0
    # Taken off the cost of each change.
    boldness: float = 0.6
    # These stand in for the trees' cost of an arc that only the model puts in the lattice. It costs
    # more if the word is standard, or if no other source even proposed it; and more by the model's
    # cost of that spelling, and by the share of the letters that change.
    added_to_standard_word: float = 3.0
    unproposed: float = 2.0
    unsure_spelling: float = 1.0
    unlike: float = 2.0


def _excerpts(doubted: list[int]) -> list[tuple[int, int, list[int]]]:
    """Where each stretch worth reading starts and ends, and the doubted positions in it."""
    groups: list[list[int]] = []
    for at in doubted:
        if not groups or at - groups[-1][-1] > 2 * _CONTEXT_TOKENS:
            groups.append([])
        groups[-1].append(at)
    return [
        (max(0, own[0] - _CONTEXT_TOKENS), own[-1] + 1 + _CONTEXT_TOKENS, own) for own in groups
    ]


class Hybrid:
    def __init__(self, engine: Engine) -> None:
        pack = engine.pack
        settings = neural_settings(pack)
        if settings["model"] != "context":
            raise FstnormError(
                f"the neural model of the pack {pack.manifest['language']} rewrites whole messages;"
                " --engine hybrid needs one from fstnorm train --seq2seq context"
            )
        self._candidates = engine.candidates
        self._model = ContextModel(pack, settings)
        self._guard = Guard(engine)
        self._blend = Blend()

    def revise(self, drafts: list[Draft]) -> list[Columns]:
        questions, owners = [], []
        for draft in drafts:
            for start, end, doubted in _excerpts(draft.doubted):
                reading = self._model.read(draft.tokens, slice(start, end))
                for at in doubted:
                    texts = [choice.text for choice in draft.columns[at][1:] if choice.span == 1]
                    questions.append(Question(reading, at - start, texts))
                    owners.append((draft, at))
        answers = zip(questions, owners, self._model.rewrite(questions), strict=True)
        for (reading, position, _), (draft, at), costs in answers:
            draft.columns[at] = self._column(draft, at, costs, reading.doubts[position])
        return [draft.columns for draft in drafts]

    def _column(
        self, draft: Draft, at: int, neural_costs: dict[str, float], doubt: float
    ) -> tuple[Choice, ...]:
        piece, highest = draft.tokens[at].piece, self._blend.highest_neural_cost
        kept, *changes = draft.columns[at]
        known = {choice.text for choice in changes}
        changes += [
            self._added(piece, text, cost + doubt)
            for text, cost in neural_costs.items()
            if text not in known and self._guard.admits(draft.tokens, at, text)
        ]
        return kept, *(
            self._blended(choice, neural_costs.get(choice.text, highest)) for choice in changes
        )

    def _added(self, piece: Piece, text: str, spelling_cost: float) -> Choice:
        blend, kinds = self._blend, self._candidates(piece.key).get(text)
        cost = (
            blend.added_to_standard_word * piece.standard
            + blend.unproposed * (not kinds)
            + blend.unsure_spelling * spelling_cost
            + blend.unlike * Levenshtein.normalized_distance(piece.key, text)
        )
        return Choice(text, kinds or self._guard.kinds(piece.key, text), cost)

    def _blended(self, choice: Choice, neural_cost: float) -> Choice:
        blend = self._blend
        # The model knows nothing of merges.
        if choice.span > 1:
            return choice
        # The core's costs keep their scale, which the judge is used to.
        added = blend.neural_share * min(neural_cost, blend.highest_neural_cost) - blend.boldness
        return choice._replace(cost=choice.cost + added)
