"""The options of a `Normalizer`, checked once."""

import math
from dataclasses import dataclass
from pathlib import Path

from fstnorm._errors import FstnormError
from fstnorm._io.word_lists import phrase_key
from fstnorm._kinds import BIT, KINDS
from fstnorm._sound.phonetics import PHONETIZERS

LEVELS = ("careful", "spelling", "standard")
CASES = ("keep", "restore")
ENGINES = ("lattice", "phonetic", "seq2seq", "hybrid")


@dataclass(frozen=True)
class Options:
    level: str = "spelling"
    case: str = "keep"
    engine: str = "lattice"
    min_confidence: float = 0.0
    skip: tuple[str, ...] = ()
    threshold: float = 0.0
    phonetizer: str = "g2p"
    # As `fstnorm._io.word_lists` reads them. They are sorted, so that equal options pickle alike.
    keep: tuple[str, ...] = ()
    replace: tuple[tuple[str, str], ...] = ()
    grammar: tuple[Path, ...] = ()
    keep_exact: tuple[str, ...] = ()
    reject: tuple[tuple[str, str], ...] = ()
    # Sources' columns and models to do without, for measuring what each is worth.
    without: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        choices = [
            ("level", self.level, LEVELS),
            ("case", self.case, CASES),
            ("engine", self.engine, ENGINES),
            ("phonetizer", self.phonetizer, PHONETIZERS),
            *(("kind", kind, KINDS) for kind in self.skip),
        ]
        for name, value, known in choices:
            if value not in known:
                raise FstnormError(f"unknown {name} {value!r}: expected {', '.join(known)}")
        if not 0 <= self.min_confidence <= 1:
            raise FstnormError(f"expected a confidence from 0 to 1, found {self.min_confidence}")
        if not 0 <= self.threshold < math.inf:
            raise FstnormError(f"expected a threshold of 0 or more, found {self.threshold}")
        if self.engine != "phonetic" and (self.threshold or self.phonetizer != "g2p"):
            raise FstnormError("threshold and phonetizer are options of the phonetic engine only")
        if both := {phrase_key(source) for source, _ in self.replace}.intersection(self.keep):
            raise FstnormError(f"{min(both)!r} is both to be kept and to be replaced")

    @property
    def restores_case(self) -> bool:
        return self.case == "restore" and "case" not in self.skip

    @property
    def barred_kinds(self) -> int:
        barred = {*self.skip} if self.level == "standard" else {*self.skip, "dialect"}
        return sum(BIT[kind] for kind in barred)
