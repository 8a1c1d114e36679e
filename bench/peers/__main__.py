"""Times fstnorm beside its peers, and rewrites the tables and the plot of docs/speed.md."""

import argparse
from pathlib import Path

from matplotlib.figure import Figure

from bench.pages import Table, rewrite_tables, three_figures
from bench.peers.commands import COMPOUND, OURS
from bench.peers.race import (
    FIRST_MESSAGES,
    FIRST_WORDS,
    OURS_AT_FIRST,
    OURS_ON_FIRST_WORDS,
    Result,
    race,
)
from bench.peers.texts import WORK, sms_unknown_share, texts, unknown_share

_PAGE = Path(__file__).parents[2] / "docs/speed.md"

_PARTS = (OURS_AT_FIRST, OURS_ON_FIRST_WORDS)

Results = dict[str, dict[str, Result]]


def _whole(contenders: dict[str, Result]) -> list[tuple[str, Result]]:
    """Ours first, and without its runs on a part of the text."""
    whole = (each for each in contenders.items() if each[0] not in _PARTS)
    return sorted(whole, key=lambda each: each[0] != OURS)


def _results(results: Results) -> Table:
    header = ["Text", "Program", "Words a second", "Start-up", "Peak memory", "Error reduction"]
    return [header] + [
        [
            text if name == OURS else "",
            f"**{name}**" if name == OURS else name,
            three_figures(result.median("rate")),
            f"{result.median('start_up_seconds'):.2f} s",
            f"{result.median('peak_megabytes'):.0f} MB",
            f"{result.reduction:.1f}",
        ]
        for text, contenders in results.items()
        for name, result in _whole(contenders)
    ]


def _ratios(results: Results) -> Table:
    header = ["Text", "Words a second", "Times SymSpell's crate"]
    header += [
        f"Times, on the first {FIRST_MESSAGES:,} messages",
        f"Words a second, on the first {FIRST_WORDS:,} words",
    ]
    return [header] + [
        [
            text,
            three_figures(each[OURS].median("rate")),
            *(
                f"{each.get(own, each[OURS]).times(each[COMPOUND]):.1f}"
                for own in (OURS, OURS_AT_FIRST)
            ),
            three_figures(each[OURS_ON_FIRST_WORDS].median("rate")),
        ]
        for text, each in results.items()
    ]


def _draw(results: Results, path: Path) -> None:
    figure = Figure(figsize=(9, 6), layout="constrained")
    grid = figure.subplots(2, 3, sharex=True, sharey=True)
    for axes, (text, contenders) in zip(grid.flat, results.items(), strict=True):
        for (name, result), marker in zip(_whole(contenders), "*sD^o", strict=False):
            size = 220 if name == OURS else 50
            axes.scatter(result.median("rate"), result.reduction, size, marker=marker, label=name)
        axes.axhline(0, color="grey", linewidth=0.8)
        axes.set(title=text, xscale="log")
        axes.grid(alpha=0.3)
    figure.supxlabel("Words a second")
    figure.supylabel("Reduction of word errors (%)")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=5)
    figure.savefig(path, dpi=90, metadata={"Software": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    data = arguments.data
    found = texts(data, WORK)
    shares = unknown_share(found[2].lines), sms_unknown_share(data)
    print("unknown words: {:.1%} in the noisy messages, {:.1%} in the SMS".format(*shares))
    results = {text.name: race(text, data, WORK, arguments.rounds) for text in found}
    rewrite_tables(_PAGE, {"peers": _results(results), "ratios": _ratios(results)})
    rewrite_tables(
        _PAGE.parents[1] / "README.md", {"speed": [row[:3] for row in _ratios(results)[:4]]}
    )
    _draw(results, _PAGE.with_name("peers.png"))


main()
