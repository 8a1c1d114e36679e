"""The one exception that the package raises for input it cannot use."""

from collections.abc import Iterator
from contextlib import contextmanager


class FstnormError(Exception):
    """A language, pack, grammar or file cannot be used. The message names the cause."""


@contextmanager
def needing_extra(name: str) -> Iterator[None]:
    """Around the imports of what only an extra installs."""
    try:
        yield
    except ImportError as error:
        raise FstnormError(
            f"{error.name} is not installed; install fstnorm's {name} extra: fstnorm[{name}]"
        ) from None
