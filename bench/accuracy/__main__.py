"""Measures everything on the accuracy page, and rewrites the tables between its markers."""

import argparse
from pathlib import Path

from fstnorm._pack import Pack
from fstnorm._pack.files import FILES

from bench.accuracy import dev_sets
from bench.accuracy.confidence import calibration_and_plot
from bench.accuracy.g2p import g2p_row
from bench.accuracy.other_languages import other_languages
from bench.pages import rewrite_tables

_ROOT = Path(__file__).parents[2]
_PAGE = _ROOT / "docs/accuracy.md"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    data = parser.parse_args().data
    causes, kinds = dev_sets.causes_and_kinds(data)
    g2p = [
        g2p_row(language, Pack.find(language).file(FILES.G2P), data) for language in ("fr", "nl")
    ]
    tables = {
        "results": dev_sets.results(data),
        "clean text": dev_sets.harm_to_clean_text(data),
        "neural engines": dev_sets.neural_engines(data),
        "baseline": dev_sets.baseline(data),
        "causes": causes,
        "kinds": kinds,
        "ablations": dev_sets.ablations(data),
        "calibration": calibration_and_plot(data, _PAGE.with_name("precision-recall.png")),
        "g2p": [["Language", "Held-out WikiPron words", "SIGMORPHON 2021 test"], *g2p],
        "other languages": other_languages(data, _ROOT / "build/other-languages.json"),
    }
    rewrite_tables(_PAGE, tables)


main()
