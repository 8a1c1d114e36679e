"""The formats that are read, and the names of files that have them."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from fstnorm._errors import FstnormError, needing_extra
from fstnorm._io.record import Record, Request
from fstnorm._io.source import Source


class Format(NamedTuple):
    # Where `records` is, in this package. It is imported when it is needed.
    reader: str
    extensions: tuple[str, ...] = ()
    # Whether results go in new columns or keys, beside those that `--field` names.
    has_fields: bool = False
    # Whether several files can follow each other in one output.
    joins: bool = False
    is_binary: bool = False
    extra: str = ""


FORMATS = {
    "text": Format("text:records", joins=True),
    "csv": Format("table:csv_records", ("csv",), has_fields=True),
    "tsv": Format("table:tsv_records", ("tsv", "tab"), has_fields=True),
    "xlsx": Format("workbook:records", ("xlsx",), has_fields=True, is_binary=True, extra="excel"),
    "parquet": Format(
        "parquet:records", ("parquet", "pq"), has_fields=True, is_binary=True, extra="parquet"
    ),
    "jsonl": Format("json_lines:records", ("jsonl", "ndjson"), has_fields=True, joins=True),
    "markdown": Format("markdown:records", ("md", "markdown"), joins=True),
    "html": Format("html:records", ("html", "htm", "xhtml"), joins=True),
    "conllu": Format("conllu:records", ("conllu",), joins=True),
    "norm": Format("norm:records", ("norm",), joins=True),
}
_BY_EXTENSION = {extension: name for name, f in FORMATS.items() for extension in f.extensions}
_NEVER_WRITTEN = {
    **dict.fromkeys(("xls", "xlsm", "xlsb", "ods", "numbers"), "save it as .xlsx or CSV"),
    **dict.fromkeys(("doc", "docx", "odt", "pages", "pdf", "pptx", "rtf"), "save it as text"),
    **dict.fromkeys(("arrow", "avro", "feather", "orc", "sqlite"), "save it as Parquet or CSV"),
    **dict.fromkeys(("7z", "bz2", "rar", "tar", "tgz", "xz", "zip", "zst"), "unpack it first"),
}
# Extensions that one of our formats shares with others.
_AMBIGUOUS = {"conll": "conllu", "json": "jsonl", "xml": "html"}


def is_gzipped(name: str | Path) -> bool:
    return Path(name).suffix.lower() == ".gz"


def extension_of(name: str | Path) -> str:
    return Path(Path(name).stem if is_gzipped(name) else name).suffix.lower()[1:]


def format_of(name: str) -> str | None:
    """None if the name does not tell."""
    extension = extension_of(name)
    if advice := _NEVER_WRITTEN.get(extension):
        raise FstnormError(f"cannot read {name}, which is a .{extension} file; {advice}")
    if likely := _AMBIGUOUS.get(extension):
        raise FstnormError(
            f"cannot tell how to read {name}; if it is {likely}, give --format {likely}"
        )
    return _BY_EXTENSION.get(extension)


def check_output_name(path: Path, written: str | None) -> None:
    """Refuses an extension that promises another format. None stands for any kind of text."""
    extension = extension_of(path)
    named = _BY_EXTENSION.get(extension) or _AMBIGUOUS.get(extension)
    is_other = named and (named != written if written else FORMATS[named].is_binary)
    if is_other or extension in _NEVER_WRITTEN:
        raise FstnormError(f"cannot write a .{extension} file; the output is {written or 'text'}")


def records(source: Source, name: str, request: Request) -> Iterator[Record]:
    module, _, function = FORMATS[name].reader.partition(":")
    with needing_extra(FORMATS[name].extra):
        reader = getattr(import_module(f"{__package__}.{module}"), function)
    found: Iterator[Record] = reader(source, request)
    return found
