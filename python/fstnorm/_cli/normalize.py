"""`fstnorm normalize`."""

import codecs
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from fstnorm._cli import inputs
from fstnorm._cli.console import is_among, output_to
from fstnorm._edit import Edit
from fstnorm._errors import FstnormError
from fstnorm._io.formats import FORMATS, extension_of
from fstnorm._io.record import Request

ABOUT = "normalize text, tables, JSON Lines, documents or CoNLL-U"


def add_arguments(parser: ArgumentParser) -> None:
    inputs.add_arguments(parser)
    about = "also write each edit as JSON, with its offsets, kinds and confidence"
    parser.add_argument("--edits", action="store_true", help=about)
    about = "put no ' before a CSV or TSV cell that a spreadsheet would take for a formula"
    parser.add_argument("--verbatim", action="store_true", help=about)


def run(arguments: Namespace) -> None:
    names, path = inputs.names_of(arguments), arguments.output
    read, *others = inputs.formats_of(names, arguments)
    if others and (set(others) != {read} or not FORMATS[read].joins):
        raise FstnormError(
            "several tables, or formats, cannot share one output; run each by itself"
        )
    written = "jsonl" if arguments.edits and not FORMATS[read].has_fields else read
    if FORMATS[written].is_binary and not path and sys.stdout.isatty():
        raise FstnormError(f"the output is {written}; name a file for it with -o")
    inputs.spare_inputs(arguments, may_replace_messages=written == read)
    # The other formats, and other encodings, look at each edit.
    is_plain = FORMATS[read].has_fields or read == "text"
    request = inputs.request_of(arguments)._replace(
        with_edits=arguments.edits,
        guards_formulas=not arguments.verbatim,
        in_place=is_among(names, path),
        joined=is_plain and not arguments.edits and arguments.encoding.startswith("utf"),
    )
    # Where --format overrules the input's extension, it overrules the same one on the output.
    is_named_alike = path and written == read and extension_of(path) == extension_of(names[0])
    is_free = is_named_alike and not FORMATS[written].is_binary
    encoder = codecs.getincrementalencoder(arguments.encoding)()
    with output_to(path, None if is_free else written) as output:
        for piece in _output(arguments, request, read):
            output.write(piece if isinstance(piece, bytes) else encoder.encode(piece))
            output.flush()


def _output(arguments: Namespace, request: Request, file_format: str) -> Iterator[str | bytes]:
    source, ending = None, ""
    with closing(inputs.edited_batches(arguments, request)) as batches:
        for batch in batches:
            edits = batch.edits
            if not arguments.encoding.startswith("utf"):
                edits = [[_encodable(own, arguments.encoding) for own in each] for each in edits]
            pieces: list[Any] = [r.write(*own) for r, own in zip(batch.records, edits, strict=True)]
            if FORMATS[batch.file_format].is_binary:
                yield b"".join(pieces)
                continue
            text = "".join(pieces)
            if batch.source is not source:
                text = (
                    _joint(ending, batch, arguments.edits)
                    if source
                    else _mark(batch, arguments.edits)
                ) + text
            source, ending = batch.source, (ending + text[-4:].replace("\r", ""))[-2:]
            yield text


def _mark(batch: inputs.Batch, with_edits: bool) -> str:
    """Spreadsheets need their byte-order mark back, and parsers of some formats refuse one."""
    is_prose = batch.file_format in ("text", "markdown", "html") and not with_edits
    return batch.source.byte_order_mark * (is_prose or batch.file_format in ("csv", "tsv"))


def _joint(ending: str, batch: inputs.Batch, with_edits: bool) -> str:
    """The last line, or message, of one file must not run into the first of the next."""
    wanted = 2 if batch.file_format in ("norm", "conllu") and not with_edits else 1
    return "\n" * (wanted - (len(ending) - len(ending.rstrip("\n"))))


def _encodable(edits: list[Edit], encoding: str) -> list[Edit]:
    """Latin-1 has no `œ`, so there the word stays as it was typed."""
    return [
        e
        for e in edits
        if e.replacement.encode(encoding, "ignore").decode(encoding) == e.replacement
    ]
