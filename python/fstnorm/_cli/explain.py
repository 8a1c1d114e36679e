"""`fstnorm explain`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fstnorm._cli import flags
from fstnorm._cli.console import argument_text, write_lines
from fstnorm._io.printable import printable

ABOUT = "show the readings considered for a message"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT")
    parser.add_argument("--svg", type=Path, metavar="FILE", help="also draw the lattice")
    flags.add_normalizer_options(parser)


def run(arguments: Namespace) -> None:
    normalizer = flags.normalizer_of(arguments)
    text = argument_text(arguments.text)
    lattice = normalizer.lattice(text)
    if arguments.svg:
        write_lines([lattice.to_svg()], arguments.svg)
    lines = [str(lattice)]
    if arguments.case == "restore" or arguments.min_confidence:
        lines.append(f"after --case and --min-confidence: {printable(normalizer.normalize(text))}")
    write_lines(lines)
