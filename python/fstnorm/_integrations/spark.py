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
from pyspark.sql import Column, SparkSession, functions
from pyspark.sql.types import BinaryType

from fstnorm._normalizer import Normalizer
from fstnorm._options import Options
from fstnorm._pack import Pack, checksum
from fstnorm._pack.files import FILES

_NORMALIZERS_IN_A_WORKER = 4


class _Order(NamedTuple):
    """What a worker needs to make the same normalizer. Its paths are among Spark's own files."""

    language: str | Path
    options: Options


def normalized_column(column: Column | str, normalizer: Normalizer) -> Column:
    language, options, _ = normalizer.__getstate__()
    if isinstance(language, Path):
        pack = Pack(language)
        language = _shipped([language / FILES.MANIFEST, *map(pack.file, pack.manifest["files"])])
    grammars = tuple(_shipped([path]) / path.name for path in options.grammar)
    order = _Order(language, replace(options, grammar=grammars))

    def normalized(cells: pd.Series) -> pd.Series:
        texts = list(map(_decoded, cells))
        # Spark gives each task one core.
        found = _opened(order).normalize_many(texts, jobs=1)
        results = zip(cells, found, strict=True)
        return pd.Series([c if new is None else new.encode() for c, new in results], dtype=object)

    # Spark's strings may hold any bytes, and Arrow's may not.
    typed = functions.col(column) if isinstance(column, str) else column
    in_bytes = functions.pandas_udf(normalized, BinaryType())(typed.cast("string").cast("binary"))
    result: Column = in_bytes.cast("string")
    return result


def _decoded(cell: bytes | None) -> str | None:
    try:
        return None if cell is None else cell.decode()
    except UnicodeDecodeError:
        return None


def _shipped(files: list[Path]) -> Path:
    """The folder in which executors find `files`. It is named after their content, since Spark
    refuses two files of one name."""
    session = SparkSession.active()
    context = getattr(session, "sparkContext", None)
    digest = hashlib.sha256(repr([(path.name, checksum(path)) for path in files]).encode())
    outbox = _outbox(context.applicationId if context else session.session_id)
    archive = outbox / f"fstnorm-{digest.hexdigest()}.tar"
    if not archive.exists():
        with tarfile.open(archive, "w", dereference=True) as tar:
            for path in files:
                tar.add(path, path.name)
        if context:
            context.addArchive(str(archive))
        else:
            session.addArtifacts(str(archive), archive=True)
    return Path(archive.name)


@cache
def _outbox(application: str) -> Path:
    """Executors may join at any time, and fetch from it for as long as the driver lives."""
    folder = tempfile.mkdtemp(prefix="fstnorm-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


@lru_cache(_NORMALIZERS_IN_A_WORKER)
def _opened(order: _Order) -> Normalizer:
    # A client of Spark Connect lacks it.
    from pyspark import SparkFiles

    def fetched(path: Path) -> Path:
        return Path(SparkFiles.get(str(path)))

    language, options = order
    normalizer = Normalizer.__new__(Normalizer)
    normalizer.__setstate__((
        fetched(language) if isinstance(language, Path) else language,
        replace(options, grammar=tuple(map(fetched, options.grammar))),
        None,
    ))  # fmt: skip
    return normalizer
