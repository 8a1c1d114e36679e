"""What the engine has to be told about a language: the contents of its `language.toml`."""

import json
import re
import tomllib
import unicodedata
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from pathlib import Path

from fstnorm import _core
from fstnorm._errors import FstnormError
from fstnorm._io.lines import read_lines

APOSTROPHES = "'’ʼ´"
# Lower-casing İ leaves a combining dot that no one types.
_TO_PLAIN = str.maketrans({**dict.fromkeys(APOSTROPHES, "'"), "\u0307": ""})


def word_key(text: str) -> str:
    """The form in which words are looked up: composed, in lower case, with plain apostrophes."""
    return unicodedata.normalize("NFC", text.lower()).translate(_TO_PLAIN)


@dataclass(frozen=True)
class Language:
    """The fields are described in docs/grammars.md."""

    letters: str
    one_letter_words: str = ""
    elisions: tuple[str, ...] = ()
    elide_before: str = ""
    clipped: tuple[str, ...] = ()
    detached_endings: tuple[str, ...] = ()
    signs: tuple[str, ...] = ()
    stress_marks: str = ""
    laughter: str = ""
    units: tuple[str, ...] = ()
    dotted: tuple[str, ...] = ()
    capital_digraphs: tuple[str, ...] = ()
    keyboards: tuple[str, ...] = ()
    alike_phones: tuple[str, ...] = ()
    optional_phones: str = ""
    confusable_letters: str = ""

    @classmethod
    def read(cls, path: Path) -> "Language":
        try:
            settings = tomllib.loads(unicodedata.normalize("NFC", "\n".join(read_lines(path))))
        except tomllib.TOMLDecodeError as error:
            raise FstnormError(f"{path}: {error}") from None
        known = [field.name for field in fields(cls)]
        if unknown := sorted(settings.keys() - known):
            raise FstnormError(f"{path}: unknown setting {unknown[0]}; expected {', '.join(known)}")
        if settings.get("letters", "") == "":
            raise FstnormError(f"{path}: the setting letters is missing or empty")
        for field in fields(cls):
            if (value := settings.get(field.name)) is None:
                continue
            if field.type is str:
                if not isinstance(value, str):
                    raise FstnormError(f"{path}: expected {field.name} to be a string")
            elif isinstance(value, list) and all(isinstance(item, str) for item in value):
                settings[field.name] = tuple(value)
            else:
                raise FstnormError(f"{path}: expected {field.name} to be a list of strings")
        language = cls(**settings)
        try:
            re.compile(language.laughter)
        except re.error as error:
            raise FstnormError(f"{path}: laughter is not a regular expression: {error}") from None
        return language

    @cached_property
    def native(self) -> _core.Language:
        return _core.Language(json.dumps(asdict(self)))

    @cached_property
    def elision(self) -> re.Pattern[str]:
        """Matches an elided word where the word after it allows the elision."""
        if not self.elisions:
            return re.compile("(?!)")
        return re.compile(f"(?:{'|'.join(self.elisions)})(?=[{self.elide_before}])")

    def split(self, key: str) -> list[str]:
        """The words of a key: `qu'est-ce que` has `qu'`, `est`, `ce` and `que`."""
        words = []
        for part in key.replace("-", " ").split():
            while elided := self.elision.match(part):
                words.append(elided.group())
                part = part[elided.end() :]
            words.append(part)
        return words

    def join(self, words: list[str]) -> str:
        return "".join(word if word in self.elisions else word + " " for word in words).rstrip()
