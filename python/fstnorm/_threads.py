"""Runs batches on several threads, which the core lets work side by side, and keeps their order."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Batch = TypeVar("Batch")
Result = TypeVar("Result")


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def fork_safe_lock() -> threading.Lock:
    """A child would else inherit the lock as held, by a thread that it does not have."""
    lock = threading.Lock()
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(
            before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release
        )
    return lock


def in_order(
    work: Callable[[Batch], Result],
    batches: Iterable[Batch],
    jobs: int,
    is_last_for_now: Callable[[Batch], bool] = lambda _: False,
) -> Iterator[Result]:
    """Like `map`, with only a few batches read ahead. An error in a thread is raised here."""
    if jobs == 1:
        yield from map(work, batches)
        return
    from concurrent.futures import Future, ThreadPoolExecutor  # Slow to import.

    threads = ThreadPoolExecutor(jobs)
    pending: deque[Future[Result]] = deque()
    try:
        for batch in batches:
            pending.append(threads.submit(work, batch))
            allowed = 0 if is_last_for_now(batch) else 2 * jobs
            while len(pending) > allowed:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        threads.shutdown(cancel_futures=True)
