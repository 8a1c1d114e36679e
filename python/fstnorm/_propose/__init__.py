"""Stage 2: gather what each source proposes for a word into one list of candidates."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from fstnorm._evidence import REGIONAL, Evidence
from fstnorm._kinds import BIT
from fstnorm._pack import Pack
from fstnorm._propose.grammar import GrammarSource, Rule
from fstnorm._propose.memory import MemorySource
from fstnorm._propose.merges import MergeSource
from fstnorm._propose.numbers import NumberSource
from fstnorm._propose.sound import SoundSource
from fstnorm._propose.source import COLUMNS, MEMORY, SOUND, TABLE, Proposal, Source, Word
from fstnorm._propose.vetting import Vetter

NOT_PROPOSED = 30.0


class Candidate(NamedTuple):
    text: str
    kinds: int
    # One for each of `COLUMNS`.
    source_costs: list[float]


class Proposer:
    """`without` names columns to leave empty, for measuring what each source is worth."""

    def __init__(
        self, pack: Pack, without: Collection[str] = (), own_rules: Sequence[Rule] = ()
    ) -> None:
        self._evidence = pack.evidence
        self._may_write = Vetter(pack).may_write
        self._ignored = {COLUMNS.index(column) for column in without}
        self._pairs_replace_dialect: bool = pack.manifest["pairs_replace_dialect"]
        self.merges = MergeSource(pack)
        self._sources: list[Source] = [
            GrammarSource(pack, own_rules),
            MemorySource(pack),
            NumberSource(pack),
            self.merges,
        ]
        if pack.has("phones.json"):
            self._sources.append(SoundSource(pack))

    def propose(self, keys: list[str]) -> list[list[Candidate]]:
        """Each key's candidates. The first is always the key itself."""
        evidence = [Evidence.of(self._evidence, key) for key in keys]
        words = [Word(key, known.is_standard) for key, known in zip(keys, evidence, strict=True)]
        proposals = zip(*(source.propose(words) for source in self._sources), strict=True)
        return [self._gather(*each) for each in zip(keys, evidence, proposals, strict=True)]

    def _gather(
        self, key: str, evidence: Evidence, proposals: Iterable[Iterable[Proposal]]
    ) -> list[Candidate]:
        found = {key: ([0] * len(COLUMNS), [NOT_PROPOSED] * len(COLUMNS))}
        for from_one_source in proposals:
            for text, bits, column, cost in from_one_source:
                if column in self._ignored:
                    continue
                if text not in found:
                    found[text] = ([0] * len(COLUMNS), [NOT_PROPOSED] * len(COLUMNS))
                kinds, costs = found[text]
                if cost < costs[column]:
                    kinds[column], costs[column] = bits, cost
        kept = [NOT_PROPOSED] * len(COLUMNS)
        kept[MEMORY] = found.pop(key)[1][MEMORY]
        return [Candidate(key, 0, kept)] + [
            Candidate(text, self._kinds(key, text, evidence, kinds), costs)
            for text, (kinds, costs) in found.items()
            if self._may_write(key, text)
        ]

    def _kinds(self, key: str, text: str, evidence: Evidence, by_column: list[int]) -> int:
        kinds = next(filter(None, by_column), BIT["learned"])
        if " " in key:
            return BIT["merge"]
        if kinds & BIT["dropped"] and text.replace(" ", "") == key:
            # The cheapest path may be a learned rewrite that happens to add a space.
            kinds = kinds & ~BIT["dropped"] | BIT["split"]
        if by_column[TABLE]:
            return _kinds_of_row(key, evidence, kinds, sounds_alike=bool(by_column[SOUND]))
        if evidence.is_standard and by_column[SOUND]:
            return kinds & ~BIT["learned"] | BIT["homophone"]
        # Some training pairs also swap one right word for another, which is more than spelling.
        swaps_words = (
            self._pairs_replace_dialect and evidence.is_standard and kinds & BIT["learned"]
        )
        if evidence.flags & REGIONAL or swaps_words:
            return kinds | BIT["dialect"]
        return kinds


def _kinds_of_row(key: str, evidence: Evidence, kinds: int, sounds_alike: bool) -> int:
    """The table of abbreviations also lists common forms of other kinds: `sa`, `2m1`."""
    if kinds != BIT["abbreviation"]:
        return kinds
    if evidence.is_standard and sounds_alike:
        return BIT["homophone"]
    return kinds | BIT["rebus"] if any(map(str.isdigit, key)) else kinds
