"""The command on whole files, one message at a time, and the distance beside PanPhon's."""

import random
import sys
import time
from statistics import median, quantiles

import panphon.distance
import pytest
from fstnorm import Normalizer
from fstnorm._pack import Pack
from fstnorm._pack.files import FILES
from fstnorm._sound.phonetics import Phonetics

from bench.peers.commands import ours
from bench.peers.race import FIRST_MESSAGE
from bench.peers.texts import written
from bench.processes import cost_of

ROUNDS = 5
MESSAGES = 4000


def compared(commands, text, tmp_path, cores=1):
    """How many times as long the second takes as the first, without start-up and with it, and its
    peak. Each round is a new process, so every cache starts empty. The commands take turns, so
    that both meet the same load."""
    paths = (
        written(tmp_path / "first.txt", [FIRST_MESSAGE["fr"]]),
        written(tmp_path / "text.txt", text),
    )
    rounds = []
    for _ in range(ROUNDS):
        (start, whole), (own_start, own) = (
            [cost_of(command, path, cores=cores) for path in paths] for command in commands
        )
        without = (own.seconds - own_start.seconds) / (whole.seconds - start.seconds)
        rounds.append((without, own.seconds / whole.seconds, own.peak_megabytes))
    return map(median, zip(*rounds, strict=True))


def test_start_up(record_property, tmp_path):
    path = written(tmp_path / "text.txt", ["slt, jvien 2m1"])
    commands = ours("fr"), [sys.executable, "-c", "import numpy"]
    rounds = [[cost_of(command, path).seconds for command in commands] for _ in range(ROUNDS)]
    own, numpy = map(median, zip(*rounds, strict=True))
    record_property(
        "The first result, with `-l fr`", f"{own:.2f} s; importing NumPy takes {numpy:.2f} s"
    )


@pytest.mark.parametrize(
    "flags", ["-l auto", "--case restore", "--keep keep.txt", "--engine hybrid", "--engine seq2seq"]
)
def test_options(record_property, text_named, tmp_path, monkeypatch, flags):
    monkeypatch.chdir(tmp_path)
    written(tmp_path / "keep.txt", ["de", "je", "et", "pas", "le"])
    text = text_named["French everyday"].lines[:MESSAGES]
    times, _, peak = compared([ours("fr"), ours("fr", *flags.split())], text, tmp_path)
    record_property(
        f"`{flags}`, on {MESSAGES:,} everyday messages", f"{times:.2f} times as long, {peak:.0f} MB"
    )


def test_two_threads(record_property, text_named, tmp_path):
    commands, text = [ours("fr", "-j", n) for n in "12"], text_named["French noisy messages"].lines
    times, with_start_up, peak = compared(commands, text, tmp_path, cores=2)
    record_property(
        "`-j 2`, on the noisy messages",
        f"{1 / times:.2f} times as fast ({1 / with_start_up:.2f} with start-up), {peak:.0f} MB",
    )


@pytest.mark.parametrize("name", ["French tweets", "French noisy messages"])
def test_one_message(record_property, text_named, name):
    """Of messages that the normalizer has not seen, after a thousand others."""
    lines, percentiles = text_named[name].lines, []
    for _ in range(3):
        normalizer, milliseconds = Normalizer("fr"), []
        normalizer.normalize_many(lines[:1000], jobs=1)
        for line in lines[1000:3000]:
            started = time.perf_counter()
            normalizer.normalize(line)
            milliseconds.append(1000 * (time.perf_counter() - started))
        percentiles.append(quantiles(milliseconds, n=100))
    usual, slow = (median(each[rank - 1] for each in percentiles) for rank in (50, 99))
    record_property(
        f"`normalize` on one of the {name}", f"{usual:.2f} ms; 1 in 100 takes {slow:.1f} ms"
    )


def test_distance(benchmark, record_property):
    """Both sides take IPA strings, so both pay for cutting them into phones."""
    pack = Pack.find("fr")
    listed = [key.split("\t")[1] for key, _ in pack.table(FILES.PRONUNCIATIONS).completions("")]
    rng = random.Random(0)
    pairs = [tuple(rng.choices(listed, k=2)) for _ in range(5000)]
    distance = Phonetics(pack).metric.distance
    distances = benchmark(lambda: [distance(a, b) for a, b in pairs])

    reference = panphon.distance.Distance().weighted_feature_edit_distance
    seconds = []
    for _ in range(ROUNDS):
        started = time.perf_counter()
        expected = [reference(a, b) for a, b in pairs]
        seconds.append(time.perf_counter() - started)
    panphon_seconds = median(seconds)
    assert distances == expected
    gain = panphon_seconds / benchmark.stats["median"]
    record_property(
        "Phonetic distance, from Python", f"{gain:.0f} times as fast as PanPhon's, and equal"
    )
