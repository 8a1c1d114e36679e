"""The Spark function on real PySpark, with two executors in processes of their own."""

import os
import runpy
import shutil
import subprocess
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
    if not shutil.which("java"):
        pytest.skip("needs java on the PATH")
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


def test_a_row_that_is_not_utf8_stays_as_it_is(spark):
    rows = spark.createDataFrame([(b"merci bcp \xe9",), (b"merci bcp",)], "text binary")
    found = rows.select(normalize(rows.text.cast("string"), Normalizer("fr")).cast("binary"))
    assert [row[0] for row in found.collect()] == [b"merci bcp \xe9", b"merci beaucoup"]


THROUGH_CONNECT = """
import pyspark
from pyspark.sql import SparkSession
spark = SparkSession.builder.remote("local[1]").config("spark.ui.enabled", "false").getOrCreate()
del pyspark.SparkFiles  # As in pyspark-client.
from fstnorm import Normalizer
from fstnorm.spark import normalize
columns = [normalize("text", Normalizer(*own)) for own in (["en"], ["own"])]
print(list(spark.createDataFrame([("thx",)], "text string").select(*columns).first()))
"""


@pytest.mark.skipif(not shutil.which("java"), reason="needs java on the PATH")
def test_packs_go_through_spark_connect(tmp_path):
    shutil.copytree(BUILT_IN_FOLDER / "en", tmp_path / "own")
    settings = {**os.environ, "SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    line = [sys.executable, "-c", THROUGH_CONNECT]
    result = subprocess.run(line, cwd=tmp_path, env=settings, capture_output=True, text=True)
    assert "['thanks', 'thanks']" in result.stdout, result.stderr[-3000:]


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
        normalized(spark, TEXTS, Normalizer("nl"))
        found = frame(spark, TEXTS).repartition(16).select(worker("text")).collect()
        return {pid: (hits, misses) for ((pid, hits, misses),) in found}

    before, after = counts(), counts()
    hits, misses = zip(
        *(map(int.__sub__, after[p], before[p]) for p in before.keys() & after), strict=True
    )
    assert max(misses) <= 1 < sum(hits)


def test_the_example_job(spark, tmp_path, monkeypatch):
    source, target = str(tmp_path / "in"), str(tmp_path / "out")
    frame(spark, ["merci bcp"]).write.parquet(source)
    monkeypatch.setattr(sys, "argv", ["spark_job.py", source, target])
    runpy.run_path(ROOT / "examples/spark_job.py")
    assert spark.read.parquet(target).collect() == [("merci bcp", "merci beaucoup")]


def test_a_language_is_not_taken_for_a_normalizer():
    with pytest.raises(TypeError, match="expected a Normalizer, found str"):
        normalize("text", "fr")
