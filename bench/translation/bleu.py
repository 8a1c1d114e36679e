"""BLEU before and after normalizing: for whole sets, and by the length of the sentence."""

from collections.abc import Sequence
from pathlib import Path
from typing import cast

import numpy as np
from matplotlib.figure import Figure
from sacrebleu import BLEU
from sacrebleu.significance import PairedTest, Result

from bench.pages import Table
from bench.translation.experiment import RAW, Outcome

_RESAMPLES = 1000
_LENGTHS = {
    "1–10": range(1, 11),
    "11–20": range(11, 21),
    "21–30": range(21, 31),
    "31–40": range(31, 41),
    "over 40": range(41, 1 << 30),
}


def signature() -> str:
    return str(BLEU(references=[[""]]).get_signature())


def scores(outcomes: dict[str, Outcome]) -> Table:
    columns = [_compared_with_raw(outcome) for outcome in outcomes.values()]
    rows = [[system, *(column[system] for column in columns)] for system in columns[0]]
    return [["Source text", *outcomes], *rows]


def _compared_with_raw(outcome: Outcome) -> dict[str, str]:
    systems: list[tuple[str, Sequence[str]]] = list(outcome.translations.items())
    metrics = {"BLEU": BLEU(force=True)}
    _, results = PairedTest(systems, metrics, [outcome.references], "bs", _RESAMPLES)()
    raw, *others = cast(list[Result], results["BLEU"])
    cells = {RAW: f"{raw.score:.2f}"}
    for (system, _), result in zip(systems[1:], others, strict=True):
        # SacreBLEU counts the resamples that differ by more, so gives equal systems its least p.
        p_value = result.p_value if result.score != raw.score else 1.0
        cells[system] = f"{result.score:.2f} ({result.score - raw.score:+.2f}, p = {p_value:.3f})"
    return cells


def lines_changed(outcomes: dict[str, Outcome]) -> Table:
    """A line that is left alone has the same translation, so these bound what BLEU can gain."""
    rows: Table = [
        ["Lines changed", *(f"{name}, of {len(o.references):,}" for name, o in outcomes.items())]
    ]
    for system in list(next(iter(outcomes.values())).sources)[1:]:
        counts = (
            sum(map(str.__ne__, o.sources[RAW], o.sources[system])) for o in outcomes.values()
        )
        rows.append([system, *counts])
    return rows


def by_length_and_plot(outcome: Outcome, plot_path: Path) -> Table:
    """Lines are grouped by their raw words, so that every system is scored on the same groups."""
    lengths = [len(source.split()) for source in outcome.sources[RAW]]
    groups = {
        name: numbers
        for name, span in _LENGTHS.items()
        if (numbers := [n for n, length in enumerate(lengths) if length in span])
    }
    found = {
        system: [_bleu(translations, outcome.references, numbers) for numbers in groups.values()]
        for system, translations in outcome.translations.items()
    }
    _plot(found, list(groups), plot_path)
    rows: Table = [["Words", *groups], ["Lines", *map(len, groups.values())]]
    rows.append([RAW, *(f"{score:.1f}" for score in found[RAW])])
    for system in list(found)[1:]:
        rows.append([system, *(f"{gain:+.1f}" for gain in np.subtract(found[system], found[RAW]))])
    return rows


def _bleu(translations: list[str], references: list[str], numbers: list[int]) -> float:
    chosen, expected = ([lines[n] for n in numbers] for lines in (translations, references))
    return float(BLEU(force=True).corpus_score(chosen, [expected]).score)


def _plot(found: dict[str, list[float]], groups: list[str], path: Path) -> None:
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    places, width = np.arange(len(groups)), 0.8 / len(found)
    for number, (system, heights) in enumerate(found.items()):
        axes.bar(places - 0.4 + (number + 0.5) * width, heights, width, label=system)
    axes.set_xticks(places, groups)
    axes.set(xlabel="Words in the raw line", ylabel="BLEU", axisbelow=True)
    axes.grid(axis="y", alpha=0.3)
    figure.legend(loc="outside upper center", ncols=len(found), frameon=False, fontsize="small")
    figure.savefig(path, dpi=100, metadata={"Software": None})
