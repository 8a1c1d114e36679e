"""Runs the Dutch paper's experiment, and rewrites its table and bar charts in docs/papers.md."""

import argparse
import logging
from pathlib import Path
from typing import Any

from fstnorm._evaluate.operations import operation_figures
from matplotlib.figure import Figure

from bench.augmentation.setups import Experiment, Result
from bench.pages import rewrite_tables

_ROOT = Path(__file__).parents[2]
_PAGE = _ROOT / "docs/papers.md"


def _row(result: Result, figures: dict[str, Any]) -> list[Any]:
    rates, characters = figures["by_sentence"], figures["characters"]
    return [
        result.name,
        f"{result.training_pairs:,}" if result.training_pairs else "",
        *(f"{rates[f'{rate}_raw']:.1f} → {rates[rate]:.1f}" for rate in ("wer", "cer")),
        *(f"{characters['solved'][name]} of {n}" for name, n in characters["needed"].items()),
        characters["over_normalized"],
    ]


def _draw(names: list[str], measured: list[dict[str, Any]], path: Path) -> None:
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    for axes, rate in zip(figure.subplots(1, 2, sharey=True), ("wer", "cer"), strict=True):
        after, before = ([each["by_sentence"][rate + s] for each in measured] for s in ("", "_raw"))
        colours = ["tab:green" if name.startswith("fstnorm") else "tab:blue" for name in names]
        axes.bar_label(axes.barh(names, after, color=colours), fmt="%.1f", padding=3)
        axes.scatter(before, names, marker="|", s=260, color="black", label="the raw text")
        axes.set_xlabel(f"{rate.upper()} by sentence (%)")
        axes.margins(x=0.12)
    axes.invert_yaxis()
    axes.legend(loc="lower right", markerscale=0.7)
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    about = "a word2vec text file, or a spaCy pipeline's name or folder"
    parser.add_argument("--vectors", default="nl_core_news_md", help=about)
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("fstnorm").setLevel(logging.INFO)

    experiment = Experiment(arguments.data, arguments.vectors, _ROOT / "build/augmentation")
    results = list(experiment.results())
    measured = [operation_figures(each.raws, each.golds, each.outputs) for each in results]
    header = ["Setup", "Pairs", "WER", "CER", "Insertions solved", "Deletions", "Substitutions"]
    rows = [[*header, "Over-normalizations"], *map(_row, results, measured)]
    rewrite_tables(_PAGE, {"dutch setups": rows})
    _draw([result.name for result in results], measured, _PAGE.with_name("dutch-setups.png"))


main()
