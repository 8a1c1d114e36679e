"""A dictionary that computes what it lacks, and never grows past a limit."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

_DEFAULT_LIMIT = 100_000


class Cache(dict[Key, Value]):
    """Starts afresh when full, which keeps a hit as cheap as a plain lookup."""

    def __init__(self, compute: Callable[[Key], Value], limit: int = _DEFAULT_LIMIT) -> None:
        self._compute = compute
        self._limit = limit

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self._limit:
            self.clear()
        value = self[key] = self._compute(key)
        return value


class BatchCache(Generic[Key, Value]):
    """The same for values that are cheaper to compute many at a time."""

    def __init__(
        self, compute: Callable[[list[Key]], Sequence[Value]], limit: int = _DEFAULT_LIMIT
    ) -> None:
        self._compute = compute
        self._limit = limit
        self._known: dict[Key, Value] = {}

    def fetch(self, keys: Iterable[Key]) -> dict[Key, Value]:
        """A mapping that has at least `keys`. It stays valid whatever other threads fetch."""
        if len(self._known) >= self._limit:
            self._known = {}
        known = self._known
        if missing := [key for key in dict.fromkeys(keys) if key not in known]:
            known.update(zip(missing, self._compute(missing), strict=True))
        return known
