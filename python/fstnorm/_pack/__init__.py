"""A pack: the folder of built files that holds one language. docs/packs.md has the format."""

import hashlib
import json
import os
from functools import cached_property
from pathlib import Path
from typing import Any

from fstnorm._core import Table
from fstnorm._errors import FstnormError
from fstnorm._pack.language import Language

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
SHORTLIST_FILES = ("shortlists.fst", "shortlists.bin")
BUILT_IN_FOLDER = Path(__file__).parents[1] / "packs"
# A lexicon's values are costs in eighths of a nat.
LEXICON_UNITS_PER_NAT = 8


def built_in_languages() -> list[str]:
    return sorted(path.parent.name for path in BUILT_IN_FOLDER.glob(f"*/{MANIFEST}"))


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def manifest_checksum(manifest: dict[str, Any]) -> str:
    """Of its other entries, whatever their order and layout in the file."""
    others = {key: value for key, value in manifest.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(others, sort_keys=True).encode()).hexdigest()


class Pack:
    """Opens each file when it is first needed, and only if its checksum is the manifest's."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        path = folder / MANIFEST
        try:
            self.manifest: dict[str, Any] = json.loads(path.read_bytes())
            version = self.manifest["format_version"]
        except (OSError, ValueError, KeyError, TypeError, RecursionError):
            raise FstnormError(f"{path} is not a pack's manifest; build the pack again") from None
        if version != FORMAT_VERSION:
            raise FstnormError(
                f"{path}: expected format version {FORMAT_VERSION}, found {version};"
                " upgrade fstnorm to use this pack"
            )
        if self.manifest.get("checksum") != manifest_checksum(self.manifest):
            raise FstnormError(f"{path} is altered; reinstall, or delete and rebuild the pack")
        self._checksums: dict[str, str] = self.manifest["files"]

    @staticmethod
    def locate(name: str | os.PathLike[str]) -> str | Path:
        """A built-in language's code as it is, else the whole path of the pack's folder."""
        if isinstance(name, str) and name in built_in_languages():
            return name
        if not Path(name, MANIFEST).exists():
            raise FstnormError(
                f"unknown language {str(name)!r}: expected {', '.join(built_in_languages())},"
                f" or a pack's folder with its {MANIFEST}"
            )
        return Path(name).absolute()

    @classmethod
    def find(cls, name: str | Path) -> "Pack":
        return cls(BUILT_IN_FOLDER / cls.locate(name))

    def has(self, name: str) -> bool:
        return name in self._checksums

    def file(self, name: str) -> Path:
        path = self.folder / name
        if not self.has(name):
            raise FstnormError(f"the pack {self.folder} was built without {name}")
        if not path.is_file() or checksum(path) != self._checksums[name]:
            raise FstnormError(f"{path} is missing or altered; reinstall or rebuild the pack")
        return path

    def read_json(self, name: str) -> Any:
        return json.loads(self.file(name).read_bytes())

    @cached_property
    def language(self) -> Language:
        return Language.read(self.file("language.toml"))

    @cached_property
    def lexicon(self) -> Table:
        """The words that may be written, with their costs."""
        return Table(self.file("lexicon.fst"))

    @cached_property
    def evidence(self) -> Table:
        return Table(self.file("evidence.fst"))
