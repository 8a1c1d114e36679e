"""The Rust core. Its documentation is in `rust/core/src`."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fstnorm._propose import Sources

KINDS: tuple[str, ...]
# Those with which a grammar may mark a path, as bits.
KINDS_BY_RULE: int
# The names of the ranker's columns.
COLUMNS: list[str]
SEARCH_BEAMS: tuple[float, float]
FIRST_MARK: int

def shape_of(text: str) -> int: ...

class Language:
    def __init__(self, json: str) -> None: ...

class Table:
    def __init__(self, path: Path) -> None: ...
    @staticmethod
    def write(path: Path, entries: Mapping[str, int]) -> None: ...
    def get(self, key: str) -> int | None: ...
    def __contains__(self, key: str) -> bool: ...
    def completions(self, prefix: str) -> list[tuple[str, int]]:
        """What follows `prefix` in each key that starts with it, and that key's value."""

class Grammar:
    def __init__(self, path: Path) -> None: ...
    @property
    def rule_names(self) -> list[str]: ...
    def walk(
        self,
        rule_name: str,
        word: str,
        lexicon: Table | None,
        limits: tuple[int, float, float, int, float],
    ) -> list[tuple[str, float, int, int]]:
        """Each rewrite's text, grammar cost, marks as bits and number of marks, best first."""

class Metric:
    def __init__(
        self, phones: Sequence[tuple[str, Sequence[int]]], weights: Sequence[float]
    ) -> None: ...
    def relaxed(
        self, scale: float, alike: Sequence[str], optional: str, slight: float
    ) -> Metric: ...
    def distance(self, a: str, b: str, bound: float = ...) -> float | None:
        """The distance between two IPA strings, or None if it is over `bound`."""
    def distances(self, pairs: list[tuple[str, str]]) -> list[float]: ...

class HomophoneIndex:
    def __init__(self, path: Path) -> None: ...
    @staticmethod
    def write(path: Path, metric: Metric, entries: Sequence[tuple[str, str]]) -> None: ...
    def search(self, metric: Metric, ipa: str, threshold: float) -> list[tuple[str, str, float]]:
        """Each match's word, IPA and distance, nearest first."""

class SpellingModel:
    def __init__(self, path: Path) -> None: ...
    def oddness(self, texts: Sequence[str]) -> list[float]:
        """How unlike the language's words each text is spelled, in log10 for each letter."""

class Models:
    def __init__(
        self,
        words: Sequence[tuple[Path, float]],
        classes: Path | None,
        evidence: Table,
        language: Language,
    ) -> None: ...
    def knows(self, word: str) -> bool: ...
    def costs_alone(self, texts: Sequence[str]) -> list[float]: ...
    def costs_between(self, gaps: Sequence[tuple[str, Sequence[str], str]]) -> list[list[float]]:
        """The word and class costs of each option of each gap, between the texts around it."""
    def changes(
        self,
        lattices: Sequence[Sequence[Sequence[tuple[str, int, float, int]]]],
        weights: tuple[float, float],
    ) -> list[list[tuple[int, int, float]]]:
        """The position, number and posterior of each choice on a best path that is not a first."""

class Forest:
    def __init__(self, path: Path, columns: Sequence[str]) -> None: ...
    def scores(self, rows: NDArray[np.float32]) -> list[float]: ...

class Segmenter:
    def __init__(
        self,
        language: Language,
        evidence: Table,
        cut: Callable[[list[str]], list[list[tuple[int, int]]]],
        cuts_plain_chunks: bool,
    ) -> None: ...
    def segment(self, line: str) -> list[tuple[int, tuple[str, str, int]]]:
        """Each token's start, and its text, key, and shape and flags as bits."""

class Vetter:
    def __init__(self, language: Language, blocked: Sequence[str]) -> None: ...
    def may_write(self, key: str, text: str) -> bool: ...

class Proposer:
    def __init__(self, sources: Sources, models: Models) -> None: ...
    def questions(self, segmenter: Segmenter, line: str) -> list[tuple[int, str, bytes]]:
        """The position, key and setting of each word that may be edited, or pair that may merge."""
    def propose(self, key: str) -> list[tuple[str, int]]:
        """Each candidate's text and kinds. The first is the key itself."""
    def describe(self, keys: Sequence[str]) -> list[tuple[list[str], list[int], bytes]]:
        """Each key's candidates, their kinds, and their rows as little-endian floats."""

class Policy:
    def __init__(
        self,
        barred_kinds: int,
        careful: bool,
        min_confidence: float,
        calibration: Sequence[float],
        reserved: Sequence[str],
    ) -> None: ...

class Engine:
    def __init__(
        self,
        segmenter: Segmenter,
        proposer: Proposer,
        ranker: Path,
        shortlists: tuple[Path, Path] | None,
    ) -> None: ...
    @property
    def weights(self) -> tuple[float, float]: ...
    def edits(
        self, lines: Sequence[str], policy: Policy
    ) -> list[list[tuple[int, int, str, int, float]] | None]:
        """Each edit's start, end, replacement, kinds and confidence; None for a reserved line."""
    def changes(self, lines: Sequence[str]) -> list[list[list[tuple[str, int, float, int]]]]:
        """For each token of each line: the text, kinds, cost and span of each change."""
    def write_shortlists(self, keys: Sequence[str], offsets: Path, records: Path) -> None: ...
