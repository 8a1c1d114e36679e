"""Any command that maps lines to lines, behind a cache of its translations."""

import hashlib
import logging
import sqlite3
import subprocess
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from fstnorm import FstnormError

_LOG = logging.getLogger(__name__)
# Each run pays for loading a model, and an interruption loses the run in progress.
_LINES_A_RUN = 400


class Translator:
    """`command` is a line for the shell. Its text names the cache, in `cache_folder`."""

    def __init__(self, command: str, cache_folder: Path, lines_a_run: int = _LINES_A_RUN) -> None:
        self.command = command
        self._lines_a_run = lines_a_run
        cache_folder.mkdir(parents=True, exist_ok=True)
        self._cache = cache_folder / f"{hashlib.sha256(command.encode()).hexdigest()[:16]}.sqlite"

    def translate(self, lines: Sequence[str]) -> list[str]:
        with closing(sqlite3.connect(self._cache)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS lines (source TEXT PRIMARY KEY, target TEXT)")
            known = dict(cache.execute("SELECT source, target FROM lines"))
            # By length, so that a translator which pads its batches wastes little.
            missing = sorted(set(lines) - known.keys(), key=lambda line: (len(line), line))
            for start in range(0, len(missing), self._lines_a_run):
                _LOG.info("%d lines left to translate", len(missing) - start)
                sources = missing[start : start + self._lines_a_run]
                translated = dict(zip(sources, self._run(sources), strict=True))
                with cache:
                    cache.executemany("REPLACE INTO lines VALUES (?, ?)", translated.items())
                known |= translated
        return [known[line] for line in lines]

    def _run(self, lines: list[str]) -> list[str]:
        text = "".join(f"{line}\n" for line in lines).encode()
        run = subprocess.run(self.command, shell=True, input=text, stdout=subprocess.PIPE)
        name = f"the translator `{self.command}`"
        if run.returncode:
            raise FstnormError(f"{name} failed with exit status {run.returncode}")
        # Split as bytes: a string would also be cut at Unicode's line separators.
        written = run.stdout.splitlines()
        if len(written) != len(lines):
            raise FstnormError(f"{name} was given {len(lines)} lines, and returned {len(written)}")
        try:
            return [line.decode() for line in written]
        except UnicodeDecodeError:
            raise FstnormError(f"{name} wrote text that is not UTF-8") from None
