"""`fstnorm augment`."""

import math
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from fstnorm._augment import METHODS
from fstnorm._cli import flags
from fstnorm._cli.console import spare, write_lines
from fstnorm._errors import FstnormError
from fstnorm._io.lines import read_lines
from fstnorm._io.pairs import Pair, stream_pairs
from fstnorm._pack import Pack

ABOUT = "make more training pairs, as raw TAB gold lines"


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_files(parser, "--pairs", "pairs to write out, each followed by its variants")
    flags.add_files(parser, "--text", "standard text to make pairs of, a sentence a line")
    parser.add_argument("-l", "--language", required=True, metavar="LANG|PACK")
    about = "how to make new pairs; may be repeated (default: noise)"
    parser.add_argument("--method", choices=METHODS, action="append", help=about)
    about = "variants of each message from embeddings, and from noise (default: 1)"
    parser.add_argument("--copies", type=flags.count, default=1, metavar="N", help=about)
    about = "for embeddings: a word2vec text file, or a spaCy pipeline's name or folder"
    parser.add_argument("--vectors", metavar="SOURCE", help=about)
    about = "for abbreviations: short TAB full lines, in place of the pack's table"
    parser.add_argument("--abbreviations", type=Path, metavar="FILE", help=about)
    about = "for noise: multiplies the odds of each mistake (default: 1)"
    parser.add_argument("--noise", type=float, default=1.0, metavar="FACTOR", help=about)
    parser.add_argument("--seed", type=int, default=0, help="default: 0")
    flags.add_output(parser)


def run(arguments: Namespace) -> None:
    if not arguments.pairs and not arguments.text:
        raise FstnormError("there is nothing to augment; give --pairs or --text")
    if not 0 <= arguments.noise < math.inf:
        raise FstnormError(f"expected a noise factor of 0 or more, found {arguments.noise}")
    read = [*arguments.pairs, *arguments.text, arguments.vectors, arguments.abbreviations]
    spare(read, arguments.output)
    write_lines(map(_row, _augmented(arguments)), arguments.output)


def _augmented(arguments: Namespace) -> Iterator[Pair]:
    from fstnorm._augment.augmenter import Augmenter, Methods

    names = tuple(arguments.method or ["noise"])
    methods = Methods(names, *(getattr(arguments, name) for name in Methods._fields[1:]))
    augmenter = Augmenter(Pack.find(arguments.language), methods)
    pairs = (pair for path in arguments.pairs for pair in stream_pairs(path))
    for number, pair in enumerate(pairs):
        yield pair
        yield from augmenter.augment(pair, number)
    lines = (line for path in arguments.text for line in read_lines(path) if line.strip())
    for number, line in enumerate(lines):
        yield from augmenter.augment(Pair(line), number)


def _row(pair: Pair) -> str:
    return "\t".join(text.replace("\t", " ") for text in (pair.raw, pair.gold))
