"""The core's engine for one pack and one set of options, and the host that it calls out to."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from fstnorm import _core
from fstnorm._edit import Edit
from fstnorm._engines import OWN_WEIGHTS, reviser_for
from fstnorm._engines.reviser import Columns, Draft
from fstnorm._kinds import kind_names
from fstnorm._lattice.language_model import LanguageModel
from fstnorm._lattice.search import Choice, Weights
from fstnorm._options import Options
from fstnorm._pack import Pack
from fstnorm._pack.files import FILES
from fstnorm._segment import Segmenter, unpacked
from fstnorm._sound.phonetics import Phonetics


class Engine:
    def __init__(
        self, pack: Pack, options: Options, grammars: Sequence[_core.Grammar] = ()
    ) -> None:
        self.pack = pack
        self.options = options
        revises, own_weights = options.engine != "lattice", OWN_WEIGHTS.get(options.engine)
        self.native = _core.Engine(pack.native, options, list(grammars), revises, own_weights)
        self.weights = Weights(*self.native.weights)
        self._reviser = reviser_for(self) if revises else None

    @cached_property
    def segmenter(self) -> Segmenter:
        return Segmenter(self.pack.language, self.pack.evidence)

    @cached_property
    def phonetics(self) -> Phonetics | None:
        return (
            Phonetics(self.pack, self.options.phonetizer) if self.pack.has(FILES.PHONES) else None
        )

    @cached_property
    def language_model(self) -> LanguageModel:
        return LanguageModel(self.pack, self.segmenter.vocabulary)

    def edits(self, texts: list[str], joined: bool = False) -> list[list[Edit]]:
        """With `joined`, one edit may stand for many, and none is given its source."""
        return [
            [
                Edit(a, b, "" if joined else text[a:b], new, kind_names(kinds), sure)
                for a, b, new, kinds, sure in own
            ]
            if own
            else []
            for text, own in zip(texts, self.native.edits(texts, self, joined), strict=True)
        ]

    def candidates(self, key: str) -> dict[str, int]:
        """The kinds of all of a word's candidates, the pruned ones too."""
        return dict(self.native.candidates(key, self))

    def pronounce(self, words: list[str]) -> list[str]:
        """Called by the core."""
        assert self.phonetics
        return self.phonetics.guess(words)

    def revise(self, drafts: list[tuple[Any, ...]]) -> list[Columns]:
        """Called by the core."""
        assert self._reviser
        return self._reviser.revise([
            Draft(text, unpacked(tokens), [tuple(map(Choice._make, c)) for c in own], doubted)
            for text, tokens, own, doubted in drafts
        ])  # fmt: skip
