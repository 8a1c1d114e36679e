"""`fstnorm pronunciations`: a Wiktionary dump in, a dictionary for `fstnorm train` out."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from fstnorm._errors import FstnormError
from fstnorm._output import replacing

ABOUT = "extract pronunciations from a dump of the French Wiktionary"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("dump", type=Path, metavar="DUMP", help="an .xml or .xml.bz2 file")
    parser.add_argument(
        "-l", "--language", default="fr", metavar="CODE", help="the words' language (default: fr)"
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="default: standard output"
    )


def run(arguments: Namespace) -> None:
    try:
        from fstnorm._wiktionary import pronunciations
    except ImportError as error:
        raise FstnormError(
            f"{error.name} is not installed; install fstnorm's train extra"
        ) from None

    entries = pronunciations(arguments.dump, arguments.language)
    rows = (f"{word}\t{' '.join(phones)}\n".encode() for word, phones in entries)
    if not arguments.output:
        sys.stdout.buffer.writelines(rows)
        return
    with replacing(arguments.output) as partial, partial.open("wb") as file:
        file.writelines(rows)
