"""The lattice of one line, as users inspect it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from fstnorm._errors import FstnormError
from fstnorm._io.printable import printable
from fstnorm._kinds import kind_names
from fstnorm._lattice.search import NARROW, UNBOUNDED, Beams, Choice, Composition, Step
from fstnorm._segment import unpacked

if TYPE_CHECKING:
    import pynini

    from fstnorm._engines.engine import Engine

# One long link must not pad every row of the table.
_WIDEST_COLUMN = 40
# Barred arcs make paths that read alike, so finding n different texts may take more than n paths.
_PATHS_TRIED_FOR_EACH_TEXT = 100


@dataclass(frozen=True, slots=True)
class Arc:
    """One way to write `source`, which is `text[start:end]`. Costs are in nats; lower is better.

    `reading` is what the language model takes the source for. It differs from `replacement` in
    more than case only where the options or the judge bar the edit, and the source stays.
    `edit_cost` and `context_cost` are relative to keeping the source, and may be negative.
    `model_cost` is the language model's, on the best path through this arc.
    """

    start: int
    end: int
    source: str
    replacement: str
    reading: str
    kinds: frozenset[str]
    edit_cost: float
    model_cost: float
    posterior: float
    pronunciation: str | None
    context_cost: float


@dataclass(frozen=True, slots=True)
class Path:
    """One way to write the whole line."""

    text: str
    cost: float
    arcs: tuple[Arc, ...]


class Lattice:
    """Every reading of a line that was considered. Get one from `Normalizer.lattice`.

    `language` is None, and there are no arcs, if the line is in none of the built-in languages.
    """

    def __init__(self, text: str, engine: "Engine | None") -> None:
        self.text = text
        self.language: str | None = engine.pack.manifest["language"] if engine else None
        self._engine = engine
        shown = engine.native.lattice(text, engine) if engine else []
        self._tokens = unpacked(token for token, _ in shown)
        self._columns = [[Choice._make(choice) for choice, _ in column] for _, column in shown]
        # The length of the source, and the replacement, of each choice that makes an edit.
        self._edits = {
            (at, c): edit for at, (_, own) in enumerate(shown) for c, edit in own if edit
        }
        self._composition = self._composed(UNBOUNDED)

    def _composed(self, beams: Beams) -> Composition | None:
        engine = self._engine
        return (
            Composition(self._columns, engine.language_model, engine.weights, beams)
            if engine
            else None
        )

    @property
    def arcs(self) -> list[Arc]:
        """In order of `start`. The first arc of each token keeps it."""
        return [arc for arc in self._arcs.values() if arc.source]

    def best_path(self) -> Path:
        """The path that `normalize` takes."""
        narrow = self._composed(NARROW)
        return self._path(narrow.best_path() if narrow else [])

    def n_best(self, n: int) -> list[Path]:
        """Up to `n` paths with different texts, best first."""
        best = self.best_path()
        paths = {best.text: best}
        if self._composition:
            for steps in islice(self._composition.paths(), max(n, 0) * _PATHS_TRIED_FOR_EACH_TEXT):
                if len(paths) >= n:
                    break
                path = self._path(steps)
                paths.setdefault(path.text, path)
        return list(paths.values())[: max(n, 0)]

    def to_fst(self) -> "pynini.Fst":
        """The lattice composed with the language model, from the line's UTF-8 bytes to each way
        of writing it. Its shortest path is `best_path`, unless the search's beam lost a better one.
        Needs the `grammar` extra."""
        try:
            import pynini
        except ImportError:
            raise FstnormError("to_fst needs Pynini; install fstnorm's grammar extra") from None
        from fstnorm._lattice.fst import Stretch, transducer

        if not self._composition:
            return pynini.accep(pynini.escape(self.text))
        stretches = [
            Stretch(step.source, step.target, step.cost, *self._with_gaps(step))
            for step in self._composition.steps
        ]
        return transducer(stretches, self._composition.ends)

    def to_svg(self) -> str:
        """A drawing of the arcs with the best path marked, which is also what a notebook shows."""
        from fstnorm._lattice.svg import draw

        return draw(self.text, self.arcs, self.best_path().arcs)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __str__(self) -> str:
        best = self.best_path()
        chosen = set(best.arcs)
        rows = [
            (
                "",
                "span",
                "typed",
                "written",
                "edit",
                "context",
                "model",
                "posterior",
                "sound",
                "kinds",
            )
        ]
        for arc in self.arcs:
            barred = arc.kinds and arc.replacement == arc.source
            rows.append((
                "*" if arc in chosen else "",
                f"{arc.start}-{arc.end}",
                arc.source,
                f"{arc.source} (read as {arc.reading})" if barred else arc.replacement,
                f"{arc.edit_cost:.1f}",
                f"{arc.context_cost:.1f}",
                f"{arc.model_cost:.1f}",
                f"{arc.posterior:.3f}",
                f"/{arc.pronunciation}/" if arc.pronunciation else "",
                ", ".join(sorted(arc.kinds)),
            ))  # fmt: skip
        shown = [list(map(printable, row)) for row in rows]
        widths = [min(_WIDEST_COLUMN, max(map(len, column))) for column in zip(*shown, strict=True)]
        table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in shown if self.arcs]
        language = self.language or "not a built-in language, so left as it is"
        return "\n".join([f"language: {language}", *table, f"result: {printable(best.text)}"])

    @cached_property
    def _arcs(self) -> dict[tuple[int, Choice], Arc]:
        engine, composition, tokens = self._engine, self._composition, self._tokens
        if not (engine and composition):
            return {}
        sounds = self._pronunciations(engine)
        arcs = {}
        for (position, choice), step in composition.best_steps().items():
            (start, piece), end = tokens[position], tokens[position + choice.span - 1].end
            length, replacement = self._edits.get(
                (position, choice), (end - start, self.text[start:end])
            )
            is_word, end = piece.is_word, start + length
            reading = choice.text if choice.kinds else piece.key
            context_cost = engine.weights.context * choice.context_cost
            words = engine.pack.language.split(reading) if is_word else []
            arcs[position, choice] = Arc(
                start,
                end,
                self.text[start:end],
                replacement,
                reading if is_word else replacement,
                kind_names(choice.kinds),
                choice.cost,
                step.cost - choice.cost - context_cost,
                min(1.0, composition.posteriors[position, choice.span, choice.text]),
                " ".join(sounds[w] for w in words)
                if all(map(sounds.get, words)) and words
                else None,
                context_cost,
            )
        return arcs

    def _pronunciations(self, engine: "Engine") -> dict[str, str]:
        if not engine.phonetics:
            return {}
        split = engine.pack.language.split
        words = list({
            word
            for (_, piece), column in zip(self._tokens, self._columns, strict=True)
            for choice in column if piece.is_word
            for word in split(choice.text if choice.kinds else piece.key)
        })  # fmt: skip
        found = engine.phonetics.pronounce(words)
        # Dictionaries also list reduced forms, such as /a/ for `elle`. Show the fullest.
        return {w: max(known, key=len) for w, known in zip(words, found, strict=True) if known}

    def _with_gaps(self, step: Step) -> tuple[str, str]:
        """What a step reads and writes, with the spaces up to the next token."""
        arc, tokens = self._arcs[step.position, step.choice], self._tokens
        after = step.position + step.choice.span
        start = arc.start if step.position else 0
        end = tokens[after].start if after < len(tokens) else len(self.text)
        written = self.text[start : arc.start] + arc.replacement + self.text[arc.end : end]
        return self.text[start:end], written

    def _path(self, steps: list[Step]) -> Path:
        text = "".join(self._with_gaps(step)[1] for step in steps) if steps else self.text
        arcs = (self._arcs[step.position, step.choice] for step in steps)
        return Path(text, sum(step.cost for step in steps), tuple(a for a in arcs if a.source))
