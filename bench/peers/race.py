"""Runs the contenders in turn, round after round, so that all meet the same load on the machine."""

from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import NamedTuple

from fstnorm._evaluate import figures_of
from fstnorm._io.lines import read_lines
from fstnorm._io.pairs import read_pairs

from bench.peers.commands import COMPOUND, OURS, commands
from bench.peers.texts import Text, first_words, written
from bench.processes import cost_of

# The peers remember nothing from word to word, so an even sample of a text gives their rate.
_SAMPLE_WORDS = {"symspellpy lookup": 15_000, COMPOUND: 60_000}
_USUAL_SAMPLE_WORDS = 3_000
# Caches flatter a long file.
FIRST_MESSAGES = 10_000
OURS_AT_FIRST = f"{OURS}, first {FIRST_MESSAGES:,} messages"
# Every text has so many, so that the languages can be compared.
FIRST_WORDS = 40_000
OURS_ON_FIRST_WORDS = f"{OURS}, first {FIRST_WORDS:,} words"
_GOLD = {
    "French everyday": "measure/fr/everyday.dev.inline",
    "Dutch everyday": "measure/nl/everyday.dev.inline",
    "French tweets": "measure/fr/social.dev.tsv",
    "French noisy messages": "measure/fr/sms.dev.tsv",
    "Dutch tweets": "multilexnorm/nl/dev.norm",
    "English tweets": "multilexnorm/en/dev.norm",
}
# Each has a word that no rule can mend, so that fstnorm must load its G2P model too.
FIRST_MESSAGE = {
    "fr": "slt, jvien 2m1 avec mrzkowitch",
    "nl": "kheb da gwn ni gezien, mrzkowitsj",
    "en": "c u tmrw, mrzkowitch",
}


class Run(NamedTuple):
    words: int
    seconds: float
    start_up_seconds: float
    peak_megabytes: float

    @property
    def rate(self) -> float:
        """Words a second, with start-up subtracted."""
        return self.words / (self.seconds - self.start_up_seconds)


class Result(NamedTuple):
    runs: list[Run]
    # Of word errors, on the dev file that is most like the text.
    reduction: float

    def median(self, name: str) -> float:
        return median(getattr(run, name) for run in self.runs)

    def times(self, other: "Result") -> float:
        return median(a.rate / b.rate for a, b in zip(self.runs, other.runs, strict=True))


def race(text: Text, data: Path, work: Path, rounds: int) -> dict[str, Result]:
    contenders, lines = commands(text.language, data, work), text.lines
    parts = {OURS_ON_FIRST_WORDS: first_words(lines, FIRST_WORDS)}
    if len(lines) > FIRST_MESSAGES:
        parts[OURS_AT_FIRST] = lines[:FIRST_MESSAGES]
    # The load changes within seconds, so the crate runs between the two that are set beside it.
    ours, compound = contenders[OURS], contenders[COMPOUND]
    contenders = dict.fromkeys(parts, ours) | {COMPOUND: compound} | contenders
    first = written(work / "first.txt", [FIRST_MESSAGE[text.language]])
    all_words, runs = sum(len(line.split()) for line in lines), defaultdict(list)
    for _ in range(rounds):
        for name, command in contenders.items():
            wanted = all_words if name == OURS else _SAMPLE_WORDS.get(name, _USUAL_SAMPLE_WORDS)
            sample = parts.get(name) or lines[:: max(1, all_words // wanted)]
            start_up = cost_of(command, first).seconds
            seconds, peak = cost_of(command, written(work / "sample.txt", sample))
            words = sum(len(line.split()) for line in sample)
            runs[name].append(Run(words, seconds, start_up, peak))
    return {
        name: Result(runs[name], _reduction(command, data / _GOLD[text.name], work))
        for name, command in contenders.items()
    }


def _reduction(command: list[str], gold: Path, work: Path) -> float:
    pairs, source, target = read_pairs(gold), work / "raw.txt", work / "corrected.txt"
    source.write_text("".join(f"{pair.raw}\n" for pair in pairs), encoding="utf-8")
    cost_of(command, source, target)
    return figures_of(pairs, list(read_lines(target)))["reduction"] or 0.0
