import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from fstnorm import Normalizer
from hypothesis import settings

ROOT = Path(__file__).parent.parent

# Loading a pack inside an example is slow once, which a deadline would take for a failure.
settings.register_profile("fstnorm", deadline=None, derandomize=True, database=None)
# `make fuzz` tries many more examples, and new ones each time.
settings.register_profile("fuzz", deadline=None, max_examples=3000, database=None)
settings.load_profile("fstnorm")


@cache
def normalizer(language="auto", **options):
    return Normalizer(language, **options)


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
