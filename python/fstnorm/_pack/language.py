"""What the engine has to be told about a language: the contents of its `language.toml`."""

import json
from pathlib import Path

from fstnorm import _core
from fstnorm._core import APOSTROPHES, word_key
from fstnorm._errors import FstnormError
from fstnorm._io.lines import read_lines

__all__ = ["APOSTROPHES", "Language", "word_key"]


class Language(_core.Language):
    """The core reads and checks the settings, which docs/grammars.md describes."""

    # Those that Python uses.
    letters: str
    vowels: str
    one_letter_words: str
    elisions: tuple[str, ...]
    elide_before: str
    elided_only_before: dict[str, list[str]]
    clipped: tuple[str, ...]
    compounds: bool
    linking_letters: tuple[str, ...]
    keyboards: tuple[str, ...]
    alike_phones: tuple[str, ...]
    optional_phones: str
    confusable_letters: str

    def __init__(self, toml: str) -> None:
        for name, value in json.loads(self.settings_json()).items():
            setattr(self, name, tuple(value) if isinstance(value, list) else value)

    @classmethod
    def read(cls, path: Path) -> "Language":
        toml = "\n".join(read_lines(path))
        try:
            return cls(toml)
        except FstnormError as error:
            raise FstnormError(f"{path}: {error}") from None

    def join(self, words: list[str]) -> str:
        return "".join(word if word in self.elisions else word + " " for word in words).rstrip()
