"""Adds a `normalized` column to Parquet files: `spark-submit spark_job.py INPUT OUTPUT`."""

import sys

from fstnorm import Normalizer
from fstnorm.spark import normalize
from pyspark.sql import SparkSession

source, target = sys.argv[1:]
messages = SparkSession.builder.getOrCreate().read.parquet(source)
messages.withColumn("normalized", normalize("text", Normalizer("fr"))).write.parquet(target)
