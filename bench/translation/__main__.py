"""Runs the French paper's experiment, and rewrites its tables and plots in docs/papers.md."""

import argparse
import logging
import sys
from pathlib import Path

from fstnorm import FstnormError, Normalizer
from fstnorm._training.data.recipe import Recipe

from bench.pages import Table, rewrite_tables
from bench.translation import bleu, experiment, replacements
from bench.translation.five_gram import five_gram_pack
from bench.translation.translator import Translator

_ROOT = Path(__file__).parents[2]
_PAGE = _ROOT / "docs/papers.md"
_WORK = _ROOT / "build/translation"


def _measure(data: Path, translator: Translator) -> dict[str, Table]:
    test_sets = experiment.read_test_sets(data)
    pack = five_gram_pack(Recipe(_ROOT / "grammars/fr", data, _ROOT / "build"), _WORK)
    systems = {
        "Default engine": Normalizer("fr"),
        "Phonetic, G2P": Normalizer(pack, engine="phonetic", phonetizer="g2p"),
        "Phonetic, eSpeak": Normalizer(pack, engine="phonetic", phonetizer="espeak"),
    }
    outcomes = experiment.run(test_sets, systems, translator)
    posts = test_sets[experiment.CRAPBANK].sources
    return {
        "translator": [
            ["Translator", "SacreBLEU"],
            [f"`{text}`".replace("|", r"\|") for text in (translator.command, bleu.signature())],
        ],
        "bleu": bleu.scores(outcomes),
        "lines changed": bleu.lines_changed(outcomes),
        "bleu by length": bleu.by_length_and_plot(
            outcomes[experiment.CRAPBANK], _PAGE.with_name("bleu-by-length.png")
        ),
        "commonest replacements": replacements.commonest(systems, posts),
        "replacements by threshold": replacements.by_threshold_and_plot(
            pack, posts, _PAGE.with_name("replacements-by-threshold.png")
        ),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.translation", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    parser.add_argument(
        "--translator",
        required=True,
        metavar="COMMAND",
        help="a shell command that reads French lines and writes an English line for each",
    )
    arguments = parser.parse_args()
    logging.getLogger("bench").addHandler(logging.StreamHandler())
    logging.getLogger("bench").setLevel(logging.INFO)
    try:
        tables = _measure(arguments.data, Translator(arguments.translator, _WORK / "cache"))
    except FstnormError as error:
        sys.exit(f"bench.translation: {error}")
    except KeyboardInterrupt:
        sys.exit("bench.translation: interrupted; the same command goes on from here")
    rewrite_tables(_PAGE, tables)


main()
