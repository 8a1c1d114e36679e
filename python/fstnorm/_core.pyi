"""The Rust core. Its documentation is in `rust/core/src`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

FEATURE_NAMES: list[str]
FIRST_MARK: int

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
        elisions: Sequence[str],
        elide_before: str,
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
    def __init__(
        self,
        trees: Sequence[tuple[Sequence[tuple[int, float, int, int]], Sequence[float]]],
        width: int,
    ) -> None: ...
    def scores(self, rows: NDArray[np.float32]) -> NDArray[np.float32]: ...

def describe(evidence: Table, words: Sequence[tuple[str, Sequence[str]]]) -> NDArray[np.float32]:
    """A row of `FEATURE_NAMES` for each candidate of each word."""
