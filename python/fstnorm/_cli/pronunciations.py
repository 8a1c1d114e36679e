"""`fstnorm pronunciations`: a Wiktionary dump in, a dictionary for `fstnorm train` out."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fstnorm._cli import flags
from fstnorm._cli.console import spare, write_lines
from fstnorm._errors import needing_extra

ABOUT = "extract pronunciations from a dump of the French Wiktionary"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("dump", type=Path, metavar="DUMP", help="an .xml or .xml.bz2 file")
    parser.add_argument(
        "-l", "--language", default="fr", metavar="CODE", help="the words' language (default: fr)"
    )
    flags.add_output(parser)


def run(arguments: Namespace) -> None:
    with needing_extra("train"):
        from fstnorm._sound.wiktionary import pronunciations

    spare([arguments.dump], arguments.output)
    entries = pronunciations(arguments.dump, arguments.language)
    write_lines((f"{word}\t{' '.join(phones)}" for word, phones in entries), arguments.output)
