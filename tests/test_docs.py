"""The examples in the README and the docs give what they show, and their links lead somewhere."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

PAGES = {
    path.name: (path, path.read_text(encoding="utf-8"))
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
CONSOLE = re.compile(r"^```console\n(.*?)^```", re.MULTILINE | re.DOTALL)
EXCHANGE = re.compile(r"^\$ (.*)\n((?:[^$\n].*\n)*)", re.MULTILINE)


def pages_with(mark):
    return [name for name, (_, text) in PAGES.items() if mark in text]


@pytest.mark.parametrize("name", pages_with(">>>"))
def test_python_examples(name):
    results = doctest.testfile(str(PAGES[name][0]), module_relative=False, encoding="utf-8")
    assert results.failed == 0


@pytest.mark.parametrize("name", pages_with("```console"))
def test_command_examples(name, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for line, shown in EXCHANGE.findall("".join(CONSOLE.findall(PAGES[name][1]))):
        written = subprocess.check_output(line, shell=True, cwd=tmp_path, env=environment).decode()
        assert doctest.OutputChecker().check_output(shown, written, doctest.ELLIPSIS), written


@pytest.mark.parametrize("name", pages_with("]("))
def test_links(name):
    path, text = PAGES[name]
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        assert (path.parent / file).exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", PAGES[Path(file).name or name][1], re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_example_file(command):
    result = command("normalize", ROOT / "examples/messages.txt")
    assert result.stdout == (ROOT / "examples/normalized.txt").read_bytes()
