"""`fstnorm diff`."""

import os
import sys
from argparse import ArgumentParser, Namespace

from fstnorm._cli import flags, inputs
from fstnorm._cli.console import output_to
from fstnorm._edit import Edit
from fstnorm._io.printable import printable

ABOUT = "show the messages that would change, with their edits marked"
_IN_COLOUR = "\x1b[31;9m{}\x1b[0m\x1b[32;1m{}\x1b[0m"
_IN_PLAIN = "[-{}-]{{+{}+}}"


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_arguments(parser)
    about = "auto colours on a terminal, unless NO_COLOR is set"
    flags.add_choice(parser, "--color", ("auto", "always", "never"), "auto", about)


def run(arguments: Namespace) -> None:
    inputs.spare_inputs(arguments)
    on_terminal = sys.stdout.isatty() and not arguments.output and not os.environ.get("NO_COLOR")
    coloured = arguments.color == "always" or (arguments.color == "auto" and on_terminal)
    template = _IN_COLOUR if coloured else _IN_PLAIN
    with output_to(arguments.output, "text") as output:
        for batch in inputs.edited_batches(arguments, inputs.request_of(arguments)):
            place = f"{printable(batch.source.name)}:" if len(arguments.files) > 1 else ""
            for number, text, edits in batch.messages():
                if edits:
                    output.write(f"{place}{number}: {_marked(text, edits, template)}\n".encode())
            output.flush()


def _marked(text: str, edits: list[Edit], template: str) -> str:
    parts, copied = [], 0
    for edit in edits:
        change = template.format(printable(edit.source), printable(edit.replacement))
        parts += [printable(text[copied : edit.start]), change]
        copied = edit.end
    return "".join(parts) + printable(text[copied:])
