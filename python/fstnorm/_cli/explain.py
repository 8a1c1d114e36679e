"""`fstnorm explain`."""

from argparse import ArgumentParser, Namespace

from fstnorm._cli import flags
from fstnorm._cli.console import argument_text, write_lines

ABOUT = "show the readings considered for a message"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT")
    flags.add_normalizer_options(parser)


def run(arguments: Namespace) -> None:
    normalizer = flags.normalizer_of(arguments)
    text = argument_text(arguments.text)
    lines = [str(normalizer.lattice(text))]
    if arguments.case == "restore" or arguments.min_confidence:
        lines.append(f"after --case and --min-confidence: {normalizer.normalize(text)}")
    write_lines(lines)
