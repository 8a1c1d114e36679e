"""Measures everything on the accuracy page, and rewrites the tables between its markers."""

import argparse
from collections.abc import Callable
from pathlib import Path

from fstnorm._pack import Pack
from fstnorm._pack.files import FILES

from bench.accuracy import dev_sets, everyday, users_packs
from bench.accuracy.confidence import calibration_and_plot
from bench.accuracy.g2p import g2p_row
from bench.accuracy.other_languages import other_languages
from bench.pages import Table, rewrite_tables

_ROOT = Path(__file__).parents[2]
_PAGE = _ROOT / "docs/accuracy.md"


def _results(data: Path) -> dict[str, Table]:
    results, headlines = everyday.results(data)
    rewrite_tables(_ROOT / "README.md", {"accuracy": headlines})
    return {
        "results": results,
        "benchmarks": dev_sets.benchmarks(data),
        "correct text": everyday.correct_text(data),
    }


def _errors(data: Path) -> dict[str, Table]:
    return {
        "causes": dev_sets.causes(data),
        "ablations": dev_sets.ablations(data),
        "calibration": calibration_and_plot(data, _PAGE.with_name("precision-recall.png")),
    }


def _g2p(data: Path) -> dict[str, Table]:
    rows = [g2p_row(code, Pack.find(code).file(FILES.G2P), data) for code in ("fr", "nl")]
    return {"g2p": [["Language", "Held-out WikiPron words", "SIGMORPHON 2021 test"], *rows]}


_PARTS: dict[str, Callable[[Path], dict[str, Table]]] = {
    "results": _results,
    "hyphens": lambda data: {"hyphens": everyday.hyphens(data)},
    "errors": _errors,
    "peers": lambda data: {"peers": everyday.peers(data)},
    "neural": lambda data: {"neural engines": dev_sets.neural_engines(data)},
    "baseline": lambda data: {"baseline": dev_sets.baseline(data)},
    "corpus": lambda data: {"own words": users_packs.own_words(data)},
    "privacy": lambda data: {"privacy": users_packs.privacy(data)},
    "g2p": _g2p,
    "languages": lambda data: {
        "other languages": other_languages(data, _ROOT / "build/other-languages")
    },
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    parser.add_argument("--only", action="append", choices=_PARTS, help="may be repeated")
    arguments = parser.parse_args()
    for part in arguments.only or _PARTS:
        rewrite_tables(_PAGE, _PARTS[part](arguments.data))


main()
