"""The Spark function on one task slot, with Arrow and the worker's start included."""

import re
import sys
import time
from pathlib import Path
from statistics import median

from fstnorm import Normalizer
from fstnorm.spark import normalize
from pyspark.sql import SparkSession, functions

from bench.pages import three_figures

ROUNDS = 5


def test_one_task(record_property, text_named, monkeypatch):
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    # A worker that was kept would have the words of the last round in its caches.
    settings = {"spark.python.worker.reuse": "false", "spark.ui.enabled": "false"}
    path, seconds = text_named["French noisy messages"].path, []
    with SparkSession.builder.master("local[1]").config(map=settings).getOrCreate() as spark:

        @functions.pandas_udf("long")
        def peak_kibibytes(texts):
            peak = int(re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[1])
            return texts.map(lambda _: peak)

        normalized = normalize("value", Normalizer("fr"))
        peaks = spark.read.text(str(path)).select(peak_kibibytes(normalized))
        for _ in range(ROUNDS):
            started = time.perf_counter()
            (peak,) = peaks.groupBy().max().first()
            seconds.append(time.perf_counter() - started)
    rate = len(path.read_bytes().split()) / median(seconds)
    record_property(
        "One Spark task, on the noisy messages",
        f"{three_figures(rate)} words a second, {peak * 1024 / 1e6:.0f} MB",
    )
    record_property("A billion messages of 15 words", f"{15e9 / rate / 3600:.0f} core-hours")
