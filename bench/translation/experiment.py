"""The test sets, and what each normalizer and then the translator make of them."""

from pathlib import Path
from typing import NamedTuple

from fstnorm import FstnormError, Normalizer
from fstnorm._io.lines import read_lines

from bench.translation.translator import Translator

RAW = "Raw"
CRAPBANK = "Cr#pbank"
_FILES = {CRAPBANK: "crapbank", "MTNT": "mtnt", "News": "news"}


class Bitext(NamedTuple):
    sources: list[str]
    references: list[str]


class Outcome(NamedTuple):
    """What became of one test set. Both dictionaries are by system, and start with `RAW`."""

    references: list[str]
    sources: dict[str, list[str]]
    translations: dict[str, list[str]]


def read_test_sets(data: Path) -> dict[str, Bitext]:
    return {
        name: _read_bitext(data / f"measure/fr/translate.{stem}.tsv")
        for name, stem in _FILES.items()
    }


def _read_bitext(path: Path) -> Bitext:
    bitext = Bitext([], [])
    for number, line in enumerate(read_lines(path), 1):
        if line.count("\t") != 1:
            raise FstnormError(f"{path}, line {number}: expected French TAB English")
        source, reference = line.split("\t")
        bitext.sources.append(source)
        bitext.references.append(reference)
    if not bitext.sources:
        raise FstnormError(f"{path} is empty")
    return bitext


def run(
    test_sets: dict[str, Bitext], systems: dict[str, Normalizer], translator: Translator
) -> dict[str, Outcome]:
    outcomes = {
        name: Outcome(each.references, {RAW: each.sources}, {}) for name, each in test_sets.items()
    }
    # Normalizing is quick, so whatever can go wrong there does so before the long wait.
    for outcome in outcomes.values():
        for system, normalizer in systems.items():
            outcome.sources[system] = normalizer.normalize_many(outcome.sources[RAW])
    for system in (RAW, *systems):
        # All sets at once, for fewer and fuller runs of the translator.
        lines = [line for outcome in outcomes.values() for line in outcome.sources[system]]
        translated = dict(zip(lines, translator.translate(lines), strict=True))
        for outcome in outcomes.values():
            outcome.translations[system] = [translated[line] for line in outcome.sources[system]]
    return outcomes
