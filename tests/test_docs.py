"""The examples in the README and the docs give what they show."""

import doctest
import re
import shlex

import pytest
from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PIPED = re.compile(r'^\$ echo "(.*)" \| fstnorm (.*)\n(.*)$', re.MULTILINE)


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if ">>>" in text_of(page)], ids=str)
def test_python_examples(page):
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed == 0


@pytest.mark.parametrize(
    ("typed", "arguments", "shown"),
    [found for page in PAGES for found in PIPED.findall(text_of(page)) if ".far" not in found[1]],
)
def test_command_examples(command, typed, arguments, shown):
    assert command(*shlex.split(arguments), stdin=typed.encode()).stdout.decode() == shown


def test_the_example_file(command):
    result = command("normalize", ROOT / "examples/messages.txt")
    assert result.stdout == (ROOT / "examples/normalized.txt").read_bytes()
