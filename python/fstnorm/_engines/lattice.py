"""The default engine: every source proposes, and the trees weigh."""

from collections.abc import Collection, Sequence

from fstnorm import _core
from fstnorm._engines.chooser import Line
from fstnorm._lattice.search import Choice, Weights
from fstnorm._pack import SHORTLIST_FILES, Pack
from fstnorm._propose import Rule, open_proposer
from fstnorm._segment import Segmenter
from fstnorm._segment.tokens import Token


class LatticeChooser:
    def __init__(
        self,
        pack: Pack,
        models: _core.Models,
        segmenter: Segmenter,
        own_rules: Sequence[Rule] = (),
        without: Collection[str] = (),
    ) -> None:
        self._proposer = open_proposer(pack, models, without, own_rules)
        offsets, records = SHORTLIST_FILES
        # The shortlists were made with all of the pack's sources, and no others.
        has_shortlists = pack.has(offsets) and not without and not own_rules
        shortlists = (pack.file(offsets), pack.file(records)) if has_shortlists else None
        ranker = pack.file("ranker.json")
        self.native = _core.Engine(segmenter.native, self._proposer, ranker, shortlists)
        self.weights = Weights(*self.native.weights)
        self.calibration: Sequence[float] = pack.manifest["calibration"]

    def choose(self, texts: list[str], tokenized: list[list[Token]]) -> list[Line]:
        found = self.native.changes(texts)
        return list(map(Line, texts, tokenized, map(_columns, tokenized, found)))

    def proposed(self, key: str) -> dict[str, int]:
        """The kinds of all of a word's candidates, the pruned ones too."""
        return dict(self._proposer.propose(key))


def _columns(
    tokens: list[Token], changes: list[list[tuple[str, int, float, int]]]
) -> list[tuple[Choice, ...]]:
    return [
        (Choice(piece.key, 0, 0.0), *map(Choice._make, own))
        for (_, piece), own in zip(tokens, changes, strict=True)
    ]
