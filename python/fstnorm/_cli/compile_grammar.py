"""`fstnorm compile`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

ABOUT = "compile a grammar folder to a FAR"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("-o", "--output", type=Path, metavar="FAR", required=True)


def run(arguments: Namespace) -> None:
    from fstnorm._grammar import compile_grammar

    compile_grammar(arguments.folder, arguments.output)
