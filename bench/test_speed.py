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
from bench.peers.texts import written
from bench.processes import cost_of

ROUNDS = 5


def measured(commands, text, tmp_path):
    """Each round is a new process, so start-up is included and every cache starts empty. The
    commands take turns, so that all meet the same load."""
    path = written(tmp_path / "text.txt", text)
    rounds = [[cost_of(command, path) for command in commands] for _ in range(ROUNDS)]
    return [tuple(map(median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]


def test_start_up(record_property, tmp_path):
    commands = ours("fr"), [sys.executable, "-c", "import numpy"]
    (own, _), (numpy, _) = measured(commands, ["slt, jvien 2m1"], tmp_path)
    record_property(
        "The first result, with `-l fr`", f"{own:.2f} s; importing NumPy takes {numpy:.2f} s"
    )


@pytest.mark.parametrize(
    ("flags", "lines"),
    [
        ("-l auto", 4000),
        ("--case restore", 4000),
        ("--keep keep.txt", 4000),
        ("--engine hybrid", 1000),
        ("--engine seq2seq", 1000),
    ],
)
def test_options(record_property, text_named, tmp_path, monkeypatch, flags, lines):
    monkeypatch.chdir(tmp_path)
    written(tmp_path / "keep.txt", ["de", "je", "et", "pas", "le"])
    text = text_named["French everyday"].lines[:lines]
    (plain, _), (own, peak) = measured([ours("fr"), ours("fr", *flags.split())], text, tmp_path)
    record_property(
        f"`{flags}`, on {lines:,} everyday messages",
        f"{own / plain:.2f} times as long, {peak:.0f} MB",
    )


def test_two_threads(record_property, text_named):
    path = text_named["French noisy messages"].path
    rounds = [[cost_of(ours("fr", "-j", n), path, cores=2) for n in "12"] for _ in range(ROUNDS)]
    gain = median(one.seconds / two.seconds for one, two in rounds)
    record_property(
        "`-j 2`, on the noisy messages",
        f"{gain:.2f} times as fast, {rounds[0][1].peak_megabytes:.0f} MB",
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
