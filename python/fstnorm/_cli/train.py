"""`fstnorm train`."""

import logging
from argparse import ArgumentParser, Namespace
from pathlib import Path

from fstnorm._cli import flags
from fstnorm._engines.neural import MODELS
from fstnorm._errors import FstnormError, needing_extra

ABOUT = "make a pack from corrected messages"
_DEFAULT_STEPS = 1000


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_files(parser, "--pairs", "a .norm file, or raw TAB gold lines", required=True)
    flags.add_files(parser, "--text", "standard text, a sentence a line")
    flags.add_files(parser, "--words", "standard words, one a line")
    flags.add_files(parser, "--pronunciations", "word TAB IPA phones, with spaces between them")
    parser.add_argument("-o", "--output", type=Path, metavar="PACK", required=True)
    parser.add_argument("--from", dest="base", metavar="LANG", help="adapt this language or pack")
    about = "the inputs are published, so the pack may hold words and phrases of single messages"
    parser.add_argument("--public", action="store_true", help=about)
    parser.add_argument("--seed", type=int, default=0, help="default: 0")
    about = "also train a neural model: of a word in context, or of whole messages in these units"
    parser.add_argument("--seq2seq", choices=MODELS, help=about)
    about = f"for --seq2seq: how long to train (default: {_DEFAULT_STEPS})"
    parser.add_argument("--steps", type=flags.count, metavar="N", help=about)
    about = "for --seq2seq: save here now and then, and resume from it"
    parser.add_argument("--checkpoint", type=Path, metavar="FILE", help=about)


def run(arguments: Namespace) -> None:
    with needing_extra("train"):
        from fstnorm._training.from_pairs import Inputs, train_pack

    course = None
    if arguments.seq2seq:
        with needing_extra("neural"):
            from fstnorm._training.neural.seq2seq.add_to_pack import Course

        steps = arguments.steps or _DEFAULT_STEPS
        course = Course(arguments.seq2seq, steps, arguments.seed, arguments.checkpoint)
    elif arguments.steps or arguments.checkpoint:
        raise FstnormError("--steps and --checkpoint are options of --seq2seq only")

    logging.basicConfig(format="%(message)s")
    logging.getLogger("fstnorm").setLevel(logging.INFO)
    files = (arguments.pairs, arguments.text, arguments.words, arguments.pronunciations)
    inputs = Inputs(*files, arguments.public)
    train_pack(inputs, arguments.output, arguments.base, arguments.seed, course)
