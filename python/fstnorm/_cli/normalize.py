"""`fstnorm normalize`."""

import codecs
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import closing

from fstnorm._cli import inputs
from fstnorm._cli.console import output_to
from fstnorm._edit import Edit
from fstnorm._errors import FstnormError
from fstnorm._io.reading import TABLES, WITH_FIELDS

ABOUT = "normalize text, tables, JSON Lines or CoNLL-U"


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_arguments(parser)
    about = "also write each edit as JSON, with its offsets, kinds and confidence"
    parser.add_argument("--edits", action="store_true", help=about)


def run(arguments: Namespace) -> None:
    formats = [file_format for _, file_format in inputs.formats_of(arguments)]
    if len(formats) > 1 and (len(set(formats)) > 1 or formats[0] in TABLES):
        raise FstnormError(
            "several tables, or formats, cannot share one output; run each by itself"
        )
    inputs.spare_inputs(arguments, not arguments.edits or formats[0] in WITH_FIELDS)
    encoder = codecs.getincrementalencoder(arguments.encoding)()
    with output_to(arguments.output) as output:
        for text in _output(arguments):
            output.write(encoder.encode(text))
            output.flush()


def _output(arguments: Namespace) -> Iterator[str]:
    source, ending = None, ""
    with closing(inputs.edited_batches(arguments, arguments.edits)) as batches:
        for batch in batches:
            edits = batch.edits
            if not arguments.encoding.startswith("utf"):
                edits = [[e for e in each if _can_encode(e, arguments.encoding)] for each in edits]
            text = "".join([r.write(own) for r, own in zip(batch.records, edits, strict=True)])
            if batch.source is not source:
                text = (
                    _joint(ending, batch, arguments.edits)
                    if source
                    else _mark(batch, arguments.edits)
                ) + text
            source, ending = batch.source, (ending + text[-4:].replace("\r", ""))[-2:]
            yield text


def _mark(batch: inputs.Batch, with_edits: bool) -> str:
    """Spreadsheets need their byte-order mark back, and parsers of the other formats refuse one."""
    is_kept = batch.file_format in TABLES or (batch.file_format == "text" and not with_edits)
    return batch.source.byte_order_mark * is_kept


def _joint(ending: str, batch: inputs.Batch, with_edits: bool) -> str:
    """The last line, or message, of one file must not run into the first of the next."""
    wanted = 2 if batch.file_format in ("norm", "conllu") and not with_edits else 1
    return "\n" * (wanted - (len(ending) - len(ending.rstrip("\n"))))


def _can_encode(edit: Edit, encoding: str) -> bool:
    """Latin-1 has no `œ`, so there the word stays as it was typed."""
    return edit.replacement.encode(encoding, "ignore").decode(encoding) == edit.replacement
