"""Normalizes a column of a Spark DataFrame. It needs the `spark` extra; see docs/spark.md."""

from typing import TYPE_CHECKING

from fstnorm._errors import FstnormError
from fstnorm._normalizer import Normalizer

if TYPE_CHECKING:
    from pyspark.sql import Column

__all__ = ["normalize"]


def normalize(column: "Column | str", normalizer: Normalizer | None = None) -> "Column":
    """A column of the normalized texts of `column`, in which a null stays a null.

    By default the language is told from each line. The options, lists, grammars and pack of
    `normalizer` go to the executors, which need only fstnorm itself.
    """
    if not isinstance(normalizer, Normalizer | None):
        raise TypeError(f"expected a Normalizer, found {type(normalizer).__name__}")
    try:
        from fstnorm._integrations.spark import normalized_column

        return normalized_column(column, normalizer or Normalizer())
    except ImportError as error:
        raise FstnormError(f"{error}; install fstnorm's spark extra") from None
