"""The command on whole files, one message at a time, and the distance beside PanPhon's."""

import random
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


def record_rate(record_property, command, text, tmp_path):
    """Each round is a new process, so start-up is included and every cache starts empty."""
    path = written(tmp_path / "text.txt", text)
    costs = [cost_of(command, path) for _ in range(ROUNDS)]
    words = len(path.read_bytes().split())
    record_property("words a second", words / median(cost.seconds for cost in costs))
    record_property("peak MB", median(cost.peak_megabytes for cost in costs))


def test_without_a_language(record_property, text_named, tmp_path):
    record_rate(record_property, ours("auto"), text_named["French tweets"].lines, tmp_path)


@pytest.mark.parametrize("engine", ["seq2seq", "hybrid"])
@pytest.mark.parametrize("name", ["French tweets", "Dutch tweets"])
def test_neural_engines(record_property, text_named, tmp_path, name, engine):
    text = text_named[name]
    command = ours(text.language, "--engine", engine)
    record_rate(record_property, command, text.lines[:1500], tmp_path)


def test_two_threads(record_property, text_named):
    path = text_named["French noisy messages"].path
    rounds = [[cost_of(ours("fr", "-j", n), path, cores=2) for n in "12"] for _ in range(ROUNDS)]
    record_property("times one thread", median(one.seconds / two.seconds for one, two in rounds))
    record_property("peak MB", median(two.peak_megabytes for _, two in rounds))


@pytest.mark.parametrize("name", ["French tweets", "French noisy messages"])
def test_one_message(record_property, text_named, name):
    """Of messages that the normalizer has not seen, after a thousand others."""
    lines, percentiles = text_named[name].lines, []
    for _ in range(ROUNDS):
        normalizer, milliseconds = Normalizer("fr"), []
        normalizer.normalize_many(lines[:1000], jobs=1)
        for line in lines[1000:6000]:
            started = time.perf_counter()
            normalizer.normalize(line)
            milliseconds.append(1000 * (time.perf_counter() - started))
        percentiles.append(quantiles(milliseconds, n=100))
    for rank in (50, 99):
        record_property(f"ms at percentile {rank}", median(each[rank - 1] for each in percentiles))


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
    record_property("pairs a second", len(pairs) / benchmark.stats["median"])
    record_property("PanPhon's pairs a second", len(pairs) / panphon_seconds)
    record_property("times PanPhon", panphon_seconds / benchmark.stats["median"])
