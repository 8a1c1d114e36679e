"""The default engine: every source proposes, and the trees weigh."""

from collections.abc import Collection, Sequence

from fstnorm._choose.chooser import Line, lines_from_answers
from fstnorm._core import Models
from fstnorm._pack import Pack
from fstnorm._propose import Proposer
from fstnorm._propose.grammar import Rule
from fstnorm._segment.tokens import Token
from fstnorm._weigh import Weigher


class LatticeChooser:
    def __init__(
        self,
        pack: Pack,
        models: Models,
        without: Collection[str] = (),
        own_rules: Sequence[Rule] = (),
    ) -> None:
        proposer = Proposer(pack, without, own_rules)
        self._might_merge = proposer.merges.might_merge
        self._weigher = Weigher(pack, proposer, models)
        self.weights = self._weigher.weights
        self.calibration: Sequence[float] = pack.manifest["calibration"]

    def choose(self, texts: list[str], tokenized: list[list[Token]]) -> list[Line]:
        return lines_from_answers(texts, tokenized, self._weigher.choices, self._might_merge)

    def proposed(self, key: str) -> dict[str, int]:
        """The kinds of all of a word's candidates, the pruned ones too."""
        described = self._weigher.described.fetch([key])[key]
        return dict(zip(described.texts, described.kinds, strict=True))
