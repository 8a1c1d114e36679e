"""A pack: the folder of built files that holds one language. docs/packs.md has the format."""

import json
import os
from functools import cached_property
from pathlib import Path
from typing import Any

from fstnorm import _core
from fstnorm._core import Table
from fstnorm._errors import FstnormError
from fstnorm._pack.files import FILES
from fstnorm._pack.language import Language

BUILT_IN_FOLDER = Path(__file__).parents[1] / "packs"
# A lexicon's values are costs in eighths of a nat.
LEXICON_UNITS_PER_NAT = 8


def built_in_languages() -> list[str]:
    return sorted(path.parent.name for path in BUILT_IN_FOLDER.glob(f"*/{FILES.MANIFEST}"))


def checksum(path: Path) -> str:
    """Not by hashlib, which would load four megabytes of OpenSSL."""
    return _core.sha256(path.read_bytes())


def write_manifest(folder: Path, entries: dict[str, Any]) -> None:
    """Adds the format's version, and the checksums of the files now in `folder`."""
    _core.Pack.write_manifest(folder, json.dumps(entries))


class Pack:
    """The core opens all its files together, and checks each when it is read."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.native = _core.Pack(folder)
        self.manifest: dict[str, Any] = json.loads(self.native.manifest_json)
        self._checksums: dict[str, str] = self.manifest["files"]

    @staticmethod
    def locate(name: str | os.PathLike[str]) -> str | Path:
        """A built-in language's code as it is, else the whole path of the pack's folder."""
        if isinstance(name, str) and name in built_in_languages():
            return name
        if not Path(name, FILES.MANIFEST).exists():
            raise FstnormError(
                f"unknown language {str(name)!r}: expected {', '.join(built_in_languages())},"
                f" or a pack's folder with its {FILES.MANIFEST}"
            )
        return Path(name).absolute()

    @classmethod
    def find(cls, name: str | Path) -> "Pack":
        return cls(BUILT_IN_FOLDER / cls.locate(name))

    def has(self, name: str) -> bool:
        return name in self._checksums

    def file(self, name: str) -> Path:
        """For the libraries that open a file by its name."""
        path = self.folder / name
        if not self.has(name):
            raise FstnormError(f"the pack {self.folder} was built without {name}")
        if not path.is_file() or checksum(path) != self._checksums[name]:
            raise FstnormError(f"{path} is missing or altered; reinstall or rebuild the pack")
        return path

    def read_json(self, name: str) -> Any:
        return json.loads(self.native.read(name))

    def table(self, name: str) -> Table:
        return self.native.table(name)

    @cached_property
    def language(self) -> Language:
        return Language(self.native.read(FILES.LANGUAGE).decode())

    @cached_property
    def lexicon(self) -> Table:
        """The words that may be written, with their costs."""
        return self.table(FILES.LEXICON)

    @cached_property
    def evidence(self) -> Table:
        return self.table(FILES.EVIDENCE)
