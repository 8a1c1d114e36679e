"""Default settings on users' everyday text, beside other correctors, and on correct text."""

import re
import subprocess
import sys
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from fstnorm import Normalizer
from fstnorm._evaluate import figures_of
from fstnorm._evaluate.measures import clean_figures
from fstnorm._io.lines import read_lines
from fstnorm._io.pairs import read_pairs

from bench.pages import Table

_MISTAKEN = {
    "French reviews and support messages": ("fr", "measure/fr/everyday.dev.inline"),
    "Dutch reviews": ("nl", "measure/nl/everyday.dev.inline"),
    "English reviews, answers and mail": ("en", "measure/en/everyday.dev.inline"),
    "French SMS": ("fr", "measure/fr/sms.dev.tsv"),
    "French tweets and posts": ("fr", "measure/fr/social.dev.tsv"),
    "Dutch chat": ("nl", "multilexnorm/nl/dev.norm"),
    "English tweets": ("en", "multilexnorm/en/dev.norm"),
    "A French grammar checker's tests": ("fr", "measure/fr/grammalecte.dev.inline"),
    "Dutch Wikipedia's mistakes": ("nl", "measure/nl/clin28.dev.inline"),
}
_HEADLINES = 7
_CORRECT = {
    "News": "clean",
    "Programs' labels": "correct.labels",
    "Law, wrapped in mid-sentence": "correct.law",
    "Drug leaflets": "correct.leaflets",
    "Sentences made to trip a grammar checker": "correct.tricky",
}
_LANGUAGES = {"fr": "French", "nl": "Dutch", "en": "English"}
_HUNSPELL = {"fr": "fr_FR", "nl": "nl_NL", "en": "en_US"}
_PEER = Path(__file__).parents[1] / "peers/correct.py"


def _figures(correct: Callable[[list[str]], list[str]], path: Path) -> dict[str, float]:
    pairs = read_pairs(path)
    return figures_of(pairs, correct([pair.raw for pair in pairs]))


def results(data: Path) -> tuple[Table, Table]:
    """The whole table, and the part of it that the README repeats."""
    rows: Table = [
        ["Text", "Errors removed", "Precision", "Recall", "Harm", "Errors removed without `-l`"]
    ]
    for name, (language, path) in _MISTAKEN.items():
        own, told = (
            _figures(Normalizer(each).normalize_many, data / path) for each in (language, "auto")
        )
        shares = (f"{own[key]:.1f}" for key in ("reduction", "precision", "recall"))
        rows.append([name, *shares, f"{own['harm']:.2f}", f"{told['reduction']:.1f}"])
    headlines = [
        [name, f"{float(a):.0f}%", f"{float(b):.0f}%"]
        for name, a, b, *_ in rows[1 : 1 + _HEADLINES]
    ]
    return rows, [rows[0][:3], *headlines]


def correct_text(data: Path) -> Table:
    def changed(language: str, path: Path) -> str:
        lines = list(read_lines(path)) if path.exists() else []
        outputs = Normalizer(language).normalize_many(lines)
        return f"{clean_figures(lines, outputs)['changed']:.2f}" if lines else ""

    rows: Table = [["Words changed, %", *_LANGUAGES.values(), "Without `-l`"]]
    for name, stem in _CORRECT.items():
        rows.append(
            [name, *(changed(c, data / f"measure/{c}/{stem}.dev.txt") for c in _LANGUAGES), ""]
        )
    others = changed("auto", data / "measure/other/correct.languages.dev.txt")
    return [*rows, ["Eight languages that have no pack", "", "", "", others]]


def hyphens(data: Path) -> Table:
    """The other measures ignore them."""

    def joined(text: str) -> set[str]:
        return set(re.findall(r"(?=\b(\w+-\w+))", text.lower()))

    rows: Table = [["Hyphens", "Needed", "Put in", "Put in, and not in the gold"]]
    for name, (language, path) in islice(_MISTAKEN.items(), _HEADLINES):
        if language == "fr":
            pairs, counts = read_pairs(data / path), []
            outputs = Normalizer(language).normalize_many(pair.raw for pair in pairs)
            for pair, output in zip(pairs, outputs, strict=True):
                needed, made = (joined(text) - joined(pair.raw) for text in (pair.gold, output))
                counts.append((len(needed), len(made & needed), len(made - needed)))
            rows.append([name, *map(sum, zip(*counts, strict=True))])
    return rows


def peers(data: Path) -> Table:
    def peer(*command: str) -> Callable[[list[str]], list[str]]:
        return lambda lines: subprocess.check_output(
            command, input="\n".join(lines), encoding="utf-8"
        ).split("\n")[:-1]

    rows: Table = [["Everyday text", "Program", "Errors removed", "Precision", "Recall"]]
    for language, name in _LANGUAGES.items():
        programs = {
            "**fstnorm**": Normalizer(language).normalize_many,
            "Hunspell": peer(sys.executable, str(_PEER), "Hunspell", _HUNSPELL[language]),
        }
        if language == "fr":
            # Debian installs it for the system's Python.
            programs["Grammalecte"] = peer("/usr/bin/python3", str(_PEER), "Grammalecte", "fr")
        for program, correct in programs.items():
            found = _figures(correct, data / f"measure/{language}/everyday.dev.inline")
            rows.append(
                [name, program, *(f"{found[k]:.1f}" for k in ("reduction", "precision", "recall"))]
            )
    return rows
