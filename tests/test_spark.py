"""The Spark function on real PySpark, with two executors in processes of their own."""

import os
import runpy
import shutil
import sys

import pynini
import pytest
from conftest import ROOT
from fstnorm import Normalizer
from fstnorm._io.pairs import read_pairs
from fstnorm._pack import BUILT_IN_FOLDER
from fstnorm.spark import normalize
from pyspark.sql import SparkSession, functions

TEXTS = [
    pair.raw
    for name in ("fr/messages/texters", "nl/messages/texts")
    for pair in read_pairs(ROOT / f"grammars/{name}.inline")[:150]
]


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spark")
    with pytest.MonkeyPatch.context() as patch:
        # Executors are started from SPARK_HOME, and keep their work in it unless told otherwise.
        home = folder / "home"
        home.mkdir()
        installed = sys.modules["pyspark"].__path__[0]
        for name in ("bin", "jars", "python"):
            (home / name).symlink_to(f"{installed}/{name}")
        patch.setenv("SPARK_HOME", str(home))
        patch.setenv("SPARK_SCALA_VERSION", "2.13")
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        settings = {
            "spark.driver.host": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.scheduler.minRegisteredResourcesRatio": "1",
            "spark.scheduler.maxRegisteredResourcesWaitingTime": "120s",
            "spark.sql.execution.arrow.maxRecordsPerBatch": "40",
            "spark.sql.warehouse.dir": str(folder / "warehouse"),
        }
        session = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings)
        with session.getOrCreate() as started:
            yield started


def frame(spark, texts):
    return spark.createDataFrame([(text,) for text in texts], "text string")


def normalized(spark, texts, *normalizer):
    return [row[0] for row in frame(spark, texts).select(normalize("text", *normalizer)).collect()]


def test_the_output_is_the_command_lines(spark, command):
    written = command("normalize", stdin="\n".join(TEXTS).encode()).stdout.decode().split("\n")
    assert written != TEXTS
    assert normalized(spark, TEXTS) == written


def test_nulls_and_odd_texts_are_kept(spark):
    texts = [*[None] * 90, "", "merci bcp\r\nslt 😀\0", None, "nan"]
    expected = [*[None] * 90, "", "merci beaucoup\r\nsalut 😀\0", None, "nan"]
    assert normalized(spark, texts, Normalizer("fr", keep=["nan"])) == expected


def test_a_users_pack_grammar_and_lists_reach_the_executors(spark, tmp_path):
    own = tmp_path / "own"
    shutil.copytree(BUILT_IN_FOLDER / "en", own / "my pack")
    (own / "keep.txt").write_text("tmrw\n")
    columns = []
    # Two grammars with one file name, and the same pack twice.
    for meaning in ("refund", "rebate"):
        with pynini.Far(str(own / "shop #1.far"), "w") as far:
            far["abbreviation"] = pynini.cross("rbt", meaning)
        overlays = {"keep": own / "keep.txt", "replace": {"cmd": "order"}}
        normalizer = Normalizer(own / "my pack", grammar=own / "shop #1.far", **overlays)
        columns.append(normalize(functions.col("text"), normalizer))
    shutil.rmtree(own)
    rows = frame(spark, ["thx for the cmd rbt tmrw"] * 4).select(*columns).collect()
    expected = tuple(f"thanks for the order {meaning} tmrw" for meaning in ("refund", "rebate"))
    assert list(map(tuple, rows)) == [expected] * 4


def test_each_worker_opens_a_pack_once(spark):
    @functions.pandas_udf("array<long>")
    def worker(texts):
        from fstnorm._integrations.spark import _opened

        return texts.map(lambda _: [os.getpid(), *_opened.cache_info()[:2]])

    def counts():
        found = frame(spark, TEXTS).select(worker(normalize("text", Normalizer("nl")))).collect()
        return [row[0] for row in found]

    rows = counts() + counts()
    for process in {pid for pid, _, _ in rows}:
        assert len({misses for pid, _, misses in rows if pid == process}) == 1
    assert len({(pid, hits) for pid, hits, _ in rows}) >= 2 * len(TEXTS) // 40


def test_the_example_job(spark, tmp_path, monkeypatch):
    source, target = str(tmp_path / "in"), str(tmp_path / "out")
    frame(spark, ["merci bcp"]).write.parquet(source)
    monkeypatch.setattr(sys, "argv", ["spark_job.py", source, target])
    runpy.run_path(ROOT / "examples/spark_job.py")
    assert spark.read.parquet(target).collect() == [("merci bcp", "merci beaucoup")]


def test_a_language_is_not_taken_for_a_normalizer():
    with pytest.raises(TypeError, match="expected a Normalizer, found str"):
        normalize("text", "fr")
