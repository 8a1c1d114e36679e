"""Takes a `Normalizer` to Spark's executors, and runs it there over Arrow batches."""

import atexit
import hashlib
import shutil
import tarfile
import tempfile
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from pyspark import SparkFiles
from pyspark.sql import Column, SparkSession, functions
from pyspark.sql.types import StringType

from fstnorm._errors import FstnormError
from fstnorm._normalizer import Normalizer
from fstnorm._options import Options
from fstnorm._pack import MANIFEST, Pack, checksum

_NORMALIZERS_IN_A_WORKER = 4


class _Order(NamedTuple):
    """What a worker needs to make the same normalizer. Its paths are among Spark's own files."""

    language: str | Path
    options: Options


def normalized_column(column: Column | str, normalizer: Normalizer) -> Column:
    language, options = normalizer.__getstate__()
    if isinstance(language, Path):
        pack = Pack(language)
        language = _shipped([language / MANIFEST, *map(pack.file, pack.manifest["files"])])
    grammars = tuple(_shipped([path]) / path.name for path in options.grammar)
    order = _Order(language, replace(options, grammar=grammars))

    def normalized(texts: pd.Series) -> pd.Series:
        # Spark gives each task one core.
        found = iter(_opened(order).normalize_many(texts.dropna(), jobs=1))
        return pd.Series([None if null else next(found) for null in texts.isna()], dtype=object)

    typed = functions.col(column) if isinstance(column, str) else column
    result: Column = functions.pandas_udf(normalized, StringType())(typed.cast("string"))
    return result


def _shipped(files: list[Path]) -> Path:
    """The folder in which executors find `files`. It is named after their content, since Spark
    refuses two files of one name."""
    session = SparkSession.active()
    if not hasattr(session, "sparkContext"):
        raise FstnormError("your own pack or grammar cannot be sent through Spark Connect")
    digest = hashlib.sha256(repr([(path.name, checksum(path)) for path in files]).encode())
    archive = _outbox(session.sparkContext.applicationId) / f"fstnorm-{digest.hexdigest()}.tar"
    if not archive.exists():
        with tarfile.open(archive, "w", dereference=True) as tar:
            for path in files:
                tar.add(path, path.name)
        session.sparkContext.addArchive(str(archive))
    return Path(archive.name)


@cache
def _outbox(application: str) -> Path:
    """Executors may join at any time, and fetch from it for as long as the driver lives."""
    folder = tempfile.mkdtemp(prefix="fstnorm-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


@lru_cache(_NORMALIZERS_IN_A_WORKER)
def _opened(order: _Order) -> Normalizer:
    def fetched(path: Path) -> Path:
        return Path(SparkFiles.get(str(path)))

    language, options = order
    normalizer = Normalizer.__new__(Normalizer)
    normalizer.__setstate__((
        fetched(language) if isinstance(language, Path) else language,
        replace(options, grammar=tuple(map(fetched, options.grammar))),
    ))  # fmt: skip
    return normalizer
