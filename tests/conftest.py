import io
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from fstnorm import Normalizer
from fstnorm._io.reading import batches
from fstnorm._io.record import Request
from fstnorm._io.source import Source
from fstnorm._pack import Pack, write_manifest
from hypothesis import settings

ROOT = Path(__file__).parent.parent

# Loading a pack inside an example is slow once, which a deadline would take for a failure.
settings.register_profile("fstnorm", deadline=None, derandomize=True, database=None)
# `make fuzz` tries many more examples, and new ones each time.
settings.register_profile("fuzz", deadline=None, max_examples=3000, database=None)
settings.load_profile("fstnorm")


def pytest_sessionfinish(session):
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and os.environ.get("CI"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@cache
def normalizer(language="auto", **options):
    return Normalizer(language, **options)


def normalized(typed, file_format, *fields, **request):
    source = Source(io.BytesIO(typed.encode()), "input")
    return "".join(
        record.write(
            *(list(filter(record.allows, normalizer("fr").edits(t))) for t in record.texts)
        )
        for batch in batches(source, file_format, Request(fields or [None], **request))
        for record in batch
    )


def with_spelling_model(folder, name, content):
    """A small pack in `folder`, whose manifest vouches for this file."""
    if not (folder / "manifest.json").exists():
        shutil.copytree(ROOT / "tests/packs/format-1", folder, dirs_exist_ok=True)
    (folder / name).unlink(missing_ok=True)
    (folder / name).write_bytes(content)
    write_manifest(folder, Pack(folder).manifest | {"spelling_model": name})
    return Pack(folder)


def table_rows(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("# ")]


@pytest.fixture
def command(tmp_path):
    """Runs the real command in an empty folder, with bytes in and out."""

    def run(*arguments, stdin=b"", **options):
        line = [sys.executable, "-m", "fstnorm", *map(str, arguments)]
        return subprocess.run(line, input=stdin, capture_output=True, cwd=tmp_path, **options)

    return run


def assert_one_line_error(result, *causes):
    message = result.stderr.decode()
    assert result.returncode != 0
    assert message.count("\n") == 1, message
    for cause in causes:
        assert cause in message
