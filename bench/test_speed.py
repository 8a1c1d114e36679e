"""Whole files through the command, and the distance beside PanPhon's."""

import os
import random
import subprocess
import sys
import time

import panphon.distance
import pytest
from fstnorm._core import Table
from fstnorm._pack import Pack
from fstnorm._phonetics import Phonetics

# Started afresh, so that the peak is the command's own and not this process's.
PEAK_OF = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def on_one_core():
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


@pytest.mark.parametrize(("text", "language"), [("fr", "fr"), ("fr", "auto"), ("nl", "nl")])
def test_tweets(benchmark, record_property, data, text, language):
    """Each round is a new process, so start-up is included and every cache starts empty."""
    path = data / f"raw/{text}.tweets.txt"
    line = [sys.executable, "-m", "fstnorm", "normalize", "-l", language, path, "-o", os.devnull]
    peak_kib = benchmark.pedantic(
        lambda: subprocess.check_output(
            [sys.executable, "-c", PEAK_OF, *line], preexec_fn=on_one_core
        ),
        rounds=3,
    )
    record_property("words a second", len(path.read_bytes().split()) / benchmark.stats["median"])
    record_property("peak MB", int(peak_kib) * 1024 / 1e6)


def test_distance(benchmark, record_property):
    """Both sides take IPA strings, so both pay for cutting them into phones."""
    pack = Pack.find("fr")
    listed = [
        key.split("\t")[1] for key, _ in Table(pack.file("pronunciations.fst")).completions("")
    ]
    rng = random.Random(0)
    pairs = [tuple(rng.choices(listed, k=2)) for _ in range(5000)]
    distances = benchmark(Phonetics(pack).metric.distances, pairs)

    reference = panphon.distance.Distance().weighted_feature_edit_distance
    started = time.perf_counter()
    expected = [reference(a, b) for a, b in pairs]
    panphon_seconds = time.perf_counter() - started
    assert distances == expected
    record_property("pairs a second", len(pairs) / benchmark.stats["median"])
    record_property("PanPhon's pairs a second", len(pairs) / panphon_seconds)
    record_property("times PanPhon", panphon_seconds / benchmark.stats["median"])
