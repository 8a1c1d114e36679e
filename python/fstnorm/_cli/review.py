"""`fstnorm review`."""

from argparse import Namespace

from fstnorm._cli import flags, inputs
from fstnorm._cli.console import output_to
from fstnorm._io.word_lists import read_reject, read_replace

ABOUT = "write a web page on which to vet a corpus's edits, and make word lists"

add_arguments = inputs.add_arguments


def run(arguments: Namespace) -> None:
    from fstnorm._review import page
    from fstnorm._review.tally import Tally

    inputs.spare_inputs(arguments)
    tally = Tally()
    given: dict[str, tuple[tuple[str, ...], ...]] = {
        "keep": tuple((word,) for word in flags.kept_words(arguments)),
        "reject": read_reject(*arguments.reject),
        "replace": read_replace(*arguments.replace),
    }
    with output_to(arguments.output, "html") as output:
        for batch in inputs.edited_batches(arguments, inputs.request_of(arguments)):
            for _, text, edits in batch.messages():
                if text:
                    tally.add(text, edits)
        output.write(page(tally, given).encode())
