"""A name for everything, but the options, that a normalizer's results depend on."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from fstnorm._core import sha256
from fstnorm._pack import BUILT_IN_FOLDER, checksum


def fingerprint(checksums: Iterable[str]) -> str:
    """`checksums` are those of its packs and grammars."""
    return sha256(" ".join([*_own_checksums(), *checksums]).encode())


@cache
def _own_checksums() -> list[str]:
    """The version number alone would miss an install from git."""
    package = Path(__file__).parent
    files = [*package.rglob("*.py"), *package.glob("_core*"), *BUILT_IN_FOLDER.glob("*.*")]
    return list(map(checksum, sorted(files)))
