"""The public way in: text in, text or edits or a lattice out."""

import math
import os
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import accumulate, chain
from numbers import Real
from pathlib import Path
from typing import TypeVar, cast

from fstnorm._core import Grammar
from fstnorm._edit import Edit, apply_edits
from fstnorm._engines import serves
from fstnorm._engines.engine import Engine
from fstnorm._errors import FstnormError
from fstnorm._fingerprint import fingerprint
from fstnorm._identify import Identifier
from fstnorm._io.word_lists import File, Replacements, read_keep, read_reject, read_replace
from fstnorm._lattice import Lattice
from fstnorm._options import Options
from fstnorm._pack import Pack, built_in_languages, checksum
from fstnorm._threads import available_cores, fork_safe_lock, in_order

Cell = TypeVar("Cell", bound=str | float | None)
_AUTO = "auto"
_BATCH_LINES = 1000
_LOADING = fork_safe_lock()


class Normalizer:
    """Turns what people type in messages into standard spelling.

    >>> Normalizer("fr").normalize("slt, jvien 2m1")
    'salut, je viens demain'

    `language` is a built-in language's code, a pack's folder, or "auto" to tell it from each line.
    docs/python.md describes the options.
    """

    def __init__(
        self,
        language: str | os.PathLike[str] = _AUTO,
        *,
        level: str = "spelling",
        case: str = "keep",
        engine: str = "lattice",
        min_confidence: float = 0.0,
        skip: Iterable[str] = (),
        threshold: float = 0.0,
        phonetizer: str = "g2p",
        keep: File | Iterable[str] = (),
        replace: Replacements | None = None,
        grammar: File | Iterable[File] = (),
        keep_exact: File | Iterable[str] = (),
        reject: Replacements = (),
    ) -> None:
        skipped = (skip,) if isinstance(skip, str) else tuple(skip)
        grammars = [grammar] if isinstance(grammar, str | os.PathLike) else grammar
        options = Options(
            *(level, case, engine, min_confidence, skipped, threshold, phonetizer),
            read_keep(keep),
            read_replace({} if replace is None else replace),
            tuple(Path(path).absolute() for path in grammars),
            read_keep(keep_exact, is_exact=True),
            read_reject(reject),
        )
        # A copy that is unpickled elsewhere must find the same folder.
        self._open(language if language == _AUTO else Pack.locate(language), options)

    def _open(self, language: str | Path, options: Options) -> None:
        self._language, self._options = language, options
        self._engines: dict[str | Path, Engine] = {}
        self._grammars = [Grammar(path, is_users=True) for path in options.grammar]
        packs = built_in_languages() if language == _AUTO else [language]
        self._checksums = [
            *(Pack.find(name).manifest["checksum"] for name in packs),
            *map(checksum, options.grammar),
        ]
        self._identifier = Identifier(built_in_languages()) if language == _AUTO else None
        if self._identifier:
            self._served = {c for c in built_in_languages() if serves(Pack.find(c), options.engine)}
        else:
            self._engine(language)

    def __getstate__(self) -> tuple[str | Path, Options, str]:
        """The fingerprint is for whatever caches results by a pickle's hash, as `datasets` does."""
        return self._language, self._options, fingerprint(self._checksums)

    def __setstate__(self, state: tuple[str | Path, Options, object]) -> None:
        self._open(*state[:2])

    def normalize(self, text: str) -> str:
        return apply_edits(text, self._edits_of([text], joined=True)[0])

    def normalize_many(self, texts: Iterable[Cell], jobs: int | None = None) -> list[Cell]:
        """The same as `normalize` on each text, and faster: by default it uses every core.

        A missing value, such as `None` or NaN, is returned as it is.
        """
        cells = _several(texts, "normalize")
        edited = zip(cells, self._in_batches(cells, jobs, joined=True), strict=True)
        return [cast(Cell, apply_edits(str(cell), own)) if own else cell for cell, own in edited]

    def edits(self, text: str) -> list[Edit]:
        """The edits that `normalize` applies, in order. They never overlap."""
        return self._edits_of([text])[0]

    def edits_many(self, texts: Iterable[Cell], jobs: int | None = None) -> list[list[Edit]]:
        """The same for `edits`."""
        return self._in_batches(_several(texts, "edits"), jobs, joined=False)

    def _in_batches(self, cells: list[Cell], jobs: int | None, joined: bool) -> list[list[Edit]]:
        if jobs is not None and not (isinstance(jobs, int) and jobs > 0):
            raise FstnormError(f"expected jobs to be a whole number of 1 or more, found {jobs!r}")
        filled = [_text_of(cell) for cell in cells]
        batches = [filled[at : at + _BATCH_LINES] for at in range(0, len(filled), _BATCH_LINES)]
        jobs = min(jobs or available_cores(), len(batches)) or 1
        return list(
            chain.from_iterable(in_order(partial(self._edits_of, joined=joined), batches, jobs))
        )

    def lattice(self, text: str) -> Lattice:
        """Every reading considered for one line, before `min_confidence` and `case` apply."""
        if "\n" in _checked(text).rstrip("\n"):
            raise FstnormError("a lattice is for one line; this text has several")
        return Lattice(text, self._engine_for(text))

    def _edits_of(self, texts: list[str], joined: bool = False) -> list[list[Edit]]:
        if not self._identifier:
            return self._engine(self._language).edits(list(map(_checked, texts)), joined)
        # An engine reads a whole message, and edits the lines that are in its language.
        by_line = [list(map(self._engine_for, _checked(text).split("\n"))) for text in texts]
        edits: list[list[Edit]] = [[] for _ in texts]
        joined = joined and all(len(engines) == 1 for engines in by_line)
        for engine in filter(None, dict.fromkeys(chain.from_iterable(by_line))):
            numbers = [number for number, engines in enumerate(by_line) if engine in engines]
            for number, found in zip(
                numbers, engine.edits([texts[n] for n in numbers], joined), strict=True
            ):
                if len(engines := by_line[number]) == 1:
                    edits[number] = found
                    continue
                ends = list(accumulate(len(line) + 1 for line in texts[number].split("\n")))
                own = (edit for edit in found if engines[bisect_right(ends, edit.start)] is engine)
                edits[number] = sorted((*edits[number], *own), key=lambda edit: edit.start)
        return edits

    def _engine_for(self, line: str) -> Engine | None:
        if not self._identifier:
            return self._engine(self._language)
        language = self._identifier.identify(line)
        return self._engine(language) if language and language in self._served else None

    def _engine(self, language: str | Path) -> Engine:
        if engine := self._engines.get(language):
            return engine
        with _LOADING:
            if language not in self._engines:
                self._engines[language] = Engine(Pack.find(language), self._options, self._grammars)
            return self._engines[language]


def _several(texts: Iterable[Cell], method: str) -> list[Cell]:
    if isinstance(texts, str):
        raise TypeError(f"{method}_many takes several texts; use {method} for one")
    # Going through a table or a mapping gives the names of its columns.
    if isinstance(texts, Mapping) or getattr(texts, "ndim", 1) != 1:
        raise TypeError(f"{method}_many takes one column, not a whole {type(texts).__name__}")
    return list(texts)


def _text_of(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    # pandas.NA is told by its name, so that pandas need not be imported.
    is_nan = isinstance(cell, Real) and math.isnan(cell)
    return "" if cell is None or is_nan or type(cell).__name__ == "NAType" else _checked(cell)


def _checked(text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f"expected a str, found {type(text).__name__}")
    return text
