"""A language's `recipe.toml`, and the folders that its paths refer to."""

import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from fstnorm._errors import FstnormError
from fstnorm._io.lines import read_lines
from fstnorm._io.pairs import Pair, read_pairs
from fstnorm._training.data import corpus
from fstnorm._training.data.labels import labelled_pairs


@dataclass(frozen=True)
class Recipe:
    grammar_folder: Path
    data_folder: Path
    build_folder: Path

    @cached_property
    def settings(self) -> dict[str, Any]:
        return tomllib.loads("\n".join(read_lines(self.grammar_folder / "recipe.toml")))

    @property
    def language(self) -> str:
        return self.grammar_folder.name

    @property
    def work_folder(self) -> Path:
        """Where this language's checkpoints and other intermediate files go."""
        folder = self.build_folder / self.language
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def path(self, template: str) -> Path:
        """Resolve a path that starts with `{data}`, `{sources}` or `{grammar}`."""
        path = Path(
            template.format(
                data=self.data_folder,
                sources=self.build_folder / "sources",
                grammar=self.grammar_folder,
            )
        )
        if not path.exists():
            raise FstnormError(f"the recipe needs {path}, which is missing; see docs/packs.md")
        return path

    def pairs(self, source: dict[str, Any]) -> list[Pair]:
        """Those of one `pairs` section."""
        if "corpora" in source:
            paths = self.corpus_paths(source["corpora"])
            lines = (line for path in paths for line in corpus.lines_in(corpus.FOR_RANKER, path))
            return list(labelled_pairs(self.path(source["labels"]), lines))
        path = self.path(source["path"])
        if "labels" in source:
            return list(labelled_pairs(self.path(source["labels"]), read_lines(path)))
        return read_pairs(path)[:: source.get("every", 1)]

    def corpus_paths(self, names: list[str]) -> list[Path]:
        """The language's corpus files that match any of `names`, which may be glob patterns."""
        folder = self.path(f"{{data}}/corpus/{self.language}")
        paths = []
        for name in names:
            if not (found := sorted(folder.glob(f"{name}.txt.xz"))):
                raise FstnormError(f"the recipe needs {folder / name}.txt.xz, which is missing")
            paths += found
        return paths
