"""The texts that are timed. None has a line twice."""

import subprocess
import sys
from pathlib import Path
from random import Random
from typing import NamedTuple

from fstnorm._io.lines import read_lines
from fstnorm._io.pairs import read_pairs
from fstnorm._pack import Pack
from fstnorm._segment import Segmenter
from fstnorm._training.data import corpus

WORK = Path(__file__).parents[2] / "build/peers"
_NOISY_WORDS = 400_000
_CONVERSATION = ("tatoeba", "crowdagger_novels", "framabook_novels")
_TRIAL_LINES = 5000
_TRIALS = 7


class Text(NamedTuple):
    name: str
    language: str
    path: Path

    @property
    def lines(self) -> list[str]:
        return list(read_lines(self.path))


def written(path: Path, lines: list[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in dict.fromkeys(lines)), encoding="utf-8")
    return path


def texts(data: Path, work: Path) -> list[Text]:
    def raw(name: str) -> Path:
        lines = list(read_lines(data / f"raw/{name}.txt"))
        return written(work / f"{name}.txt", lines)

    work.mkdir(parents=True, exist_ok=True)
    parts = (data / f"multilexnorm/en/{part}.norm" for part in ("train", "dev"))
    english = [pair.raw for path in parts for pair in read_pairs(path)]
    return [
        Text("French everyday", "fr", raw("fr.everyday")),
        Text("French tweets", "fr", raw("fr.tweets")),
        Text("French noisy messages", "fr", _noisy_messages(data, work)),
        Text("Dutch everyday", "nl", raw("nl.everyday")),
        Text("Dutch tweets", "nl", raw("nl.tweets")),
        Text("English tweets", "en", written(work / "en.txt", english)),
    ]


def unknown_share(lines: list[str]) -> float:
    """Of the words of French text, those that are not standard."""
    pack = Pack.find("fr")
    segment = Segmenter(pack.language, pack.evidence).segment
    words = [piece for line in lines for _, piece in segment(line) if piece.is_word]
    return sum(not piece.standard for piece in words) / len(words)


def sms_unknown_share(data: Path) -> float:
    return unknown_share([pair.raw for pair in read_pairs(data / "measure/fr/sms.dev.tsv")])


def _noisy_messages(data: Path, work: Path) -> Path:
    if (path := work / "noisy.txt").exists():
        return path
    paths = (data / f"corpus/fr/{name}.txt.xz" for name in _CONVERSATION)
    standard = sorted({line for each in paths for line in corpus.read_text(each)})
    Random(0).shuffle(standard)

    wanted, low, high = sms_unknown_share(data), 0.0, 1.0
    for _ in range(_TRIALS):
        noise = (low + high) / 2
        is_too_tidy = unknown_share(_corrupted(standard[:_TRIAL_LINES], noise, work)) < wanted
        low, high = (noise, high) if is_too_tidy else (low, noise)
    # Corrupting joins some words, so this starts from a tenth more.
    lines = _corrupted(first_words(standard, _NOISY_WORDS * 11 // 10), high, work)
    return written(path, first_words(list(dict.fromkeys(lines)), _NOISY_WORDS))


def first_words(lines: list[str], count: int) -> list[str]:
    for number, line in enumerate(lines, 1):
        if (count := count - len(line.split())) <= 0:
            return lines[:number]
    return lines


def _corrupted(lines: list[str], noise: float, work: Path) -> list[str]:
    source, target = written(work / "standard.txt", lines), work / "pairs.tsv"
    arguments = ["augment", "-l", "fr", "--text", source, "--noise", str(noise), "-o", target]
    subprocess.run([sys.executable, "-m", "fstnorm", *arguments], check=True)
    return [pair.raw for pair in read_pairs(target)]
