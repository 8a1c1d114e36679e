"""`fstnorm augment`: applies the chosen methods to each message, by itself."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from fstnorm._augment.corrupter import Corrupter, rewrites_of
from fstnorm._augment.variants import Variants
from fstnorm._augment.vectors import Vectors
from fstnorm._errors import FstnormError
from fstnorm._io.pairs import Pair
from fstnorm._pack import Pack
from fstnorm._pack.rewrites import read_rewrites


class Methods(NamedTuple):
    names: tuple[str, ...]
    # How many variants of a message `embeddings` and `noise` try to make.
    copies: int = 1
    seed: int = 0
    vectors: str | None = None
    # A table to use in place of the pack's own abbreviations.
    abbreviations: Path | None = None
    noise: float = 1.0


class Augmenter:
    def __init__(self, pack: Pack, methods: Methods) -> None:
        self._methods = methods
        self._vectors = None
        if "embeddings" in methods.names:
            if not methods.vectors:
                raise FstnormError("the method embeddings needs --vectors")
            self._vectors = Vectors(methods.vectors, lambda w: w.isalpha() and w in pack.lexicon)
        if methods.abbreviations:
            rows = list(read_rewrites(methods.abbreviations, "abbreviation"))
        else:
            rows = [r for r in rewrites_of(pack) if r.kind == "abbreviation" and r.place == "word"]
        if "abbreviations" in methods.names and not rows:
            raise FstnormError("there are no abbreviations to put in; give --abbreviations a table")
        self._variants = Variants(pack, rows)
        self._corrupter = (
            Corrupter.of_pack(pack, methods.noise) if "noise" in methods.names else None
        )

    def augment(self, pair: Pair, number: int) -> Iterator[Pair]:
        """The new pairs from message `number`. As in the paper, abbreviations are put into the
        variants from embeddings too."""
        names, copies = self._methods.names, self._methods.copies
        rng = Random(f"{self._methods.seed} {number}")
        near = (
            self._variants.with_neighbours(pair, self._vectors, copies, rng)
            if self._vectors
            else []
        )
        yield from near
        if "abbreviations" in names:
            for each in (pair, *near):
                yield from self._variants.with_abbreviations(each)
        if "copy" in names:
            yield Pair(pair.gold)
        if self._corrupter:
            yield from (self._corrupter.corrupt(pair.gold, rng) for _ in range(copies))
