"""`fstnorm train`."""

import logging
from argparse import ArgumentParser, Namespace
from pathlib import Path

from fstnorm._cli import flags, inputs
from fstnorm._cli.console import write_lines
from fstnorm._engines.neural import MODELS
from fstnorm._errors import FstnormError, needing_extra

ABOUT = "make a pack from corrected messages, or teach one your own words"
_DEFAULT_STEPS = 1000


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_files(parser, "--pairs", "a .norm or .inline file, or raw TAB gold lines")
    flags.add_files(parser, "--corpus", "uncorrected messages, to learn your own words from")
    inputs.add_format_options(parser)
    flags.add_files(parser, "--text", "standard text, a sentence a line")
    flags.add_files(parser, "--words", "standard words, one a line, or a Hunspell .dic")
    parser.add_argument("--language", metavar="CODE", help="take word frequencies from wordfreq")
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
    if not (arguments.pairs or (arguments.corpus and arguments.base)):
        raise FstnormError("give --pairs, or --corpus with --from")
    needing_pairs = ("text", "words", "pronunciations", "language", "seq2seq")
    if not arguments.pairs and (
        flag := next((f for f in needing_pairs if getattr(arguments, f)), None)
    ):
        raise FstnormError(f"--{flag} needs --pairs")
    names = list(map(str, arguments.corpus))
    inputs.formats_of(names, arguments)
    with needing_extra("train"):
        from fstnorm._training.from_pairs import train_pack
        from fstnorm._training.user_materials import Inputs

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
    corpus = inputs.messages_in(names, arguments) if names else None
    given = Inputs(*files, arguments.public, corpus, arguments.language)
    own = train_pack(given, arguments.output, arguments.base, arguments.seed, course)
    if names:
        commonest = sorted(own.items(), key=lambda each: (-each[1], each[0]))
        write_lines(
            [
                f"# {len(own)} words learned, with their numbers of messages",
                *(f"{w}\t{n}" for w, n in commonest),
            ]
        )
