"""Which words the normalizers replace, and how many as the phonetic threshold rises."""

from collections import Counter
from itertools import zip_longest
from pathlib import Path

from fstnorm import Normalizer
from fstnorm._pack import Pack
from fstnorm._pack.language import word_key
from fstnorm._sound.phonetics import Phonetics
from matplotlib.figure import Figure

from bench.pages import Table

_COMMONEST = 10
# No two phones of French are nearer than 0.25.
_THRESHOLDS = (0.0, 0.25, 0.5, 0.75, 1.0)


def _replacements(normalizer: Normalizer, lines: list[str]) -> Counter[tuple[str, str]]:
    edits = (edit for line in lines for edit in normalizer.edits(line))
    return Counter((word_key(edit.source.strip()), word_key(edit.replacement)) for edit in edits)


def commonest(systems: dict[str, Normalizer], lines: list[str]) -> Table:
    counted = [_replacements(normalizer, lines) for normalizer in systems.values()]
    columns = (
        [f"{typed} → {written}, {n}" for (typed, written), n in counts.most_common(_COMMONEST)]
        for counts in counted
    )
    totals = [f"{counts.total():,} in all" for counts in counted]
    return [list(systems), *map(list, zip_longest(*columns, fillvalue="")), totals]


def by_threshold_and_plot(pack: Path, lines: list[str], plot_path: Path) -> Table:
    phonetics = Phonetics(Pack.find(pack))
    totals, unlike = [], []
    for threshold in _THRESHOLDS:
        counts = _replacements(Normalizer(pack, engine="phonetic", threshold=threshold), lines)
        totals.append(counts.total())
        unlike.append(sum(n for pair, n in counts.items() if not _homophones(phonetics, *pair)))
    _plot(totals, unlike, plot_path)
    return [
        ["Threshold", *(f"{threshold:g}" for threshold in _THRESHOLDS)],
        ["Replacements", *totals],
        ["Not homophones", *unlike],
    ]


def _homophones(phonetics: Phonetics, typed: str, written: str) -> bool:
    return written in phonetics.sounds_like(phonetics.pronounce([typed])[0], 0.0)


def _plot(totals: list[int], unlike: list[int], path: Path) -> None:
    figure = Figure(figsize=(6, 3.2), layout="constrained")
    axes = figure.subplots()
    axes.plot(_THRESHOLDS, totals, "o-", label="All replacements")
    axes.plot(_THRESHOLDS, unlike, "s-", label="Not homophones")
    axes.set(xlabel="Threshold of phonetic distance", ylabel="Replacements", xticks=_THRESHOLDS)
    axes.set_ylim(bottom=0)
    axes.legend()
    axes.grid(alpha=0.3)
    figure.savefig(path, dpi=100, metadata={"Software": None})
