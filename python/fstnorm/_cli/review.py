"""`fstnorm review`."""

from argparse import Namespace

from fstnorm._cli import flags, inputs
from fstnorm._cli.console import output_to

ABOUT = "write a web page of a corpus's edits, most doubtful first, to make a keep list from"

add_arguments = inputs.add_arguments


def run(arguments: Namespace) -> None:
    from fstnorm._review import Review

    inputs.spare_inputs(arguments)
    review = Review(flags.kept_words(arguments))
    with output_to(arguments.output, "html") as output:
        for batch in inputs.edited_batches(arguments, inputs.request_of(arguments)):
            for _, text, edits in batch.messages():
                if text:
                    review.add(text, edits)
        output.write(review.page().encode())
