import os
from pathlib import Path

import pytest

from bench.pages import Table, rewrite_tables
from bench.peers.texts import WORK, Text, texts


@pytest.fixture(scope="session")
def data() -> Path:
    if not (folder := os.environ.get("FSTNORM_DATA")):
        pytest.exit("set FSTNORM_DATA to the data folder; see docs/packs.md", returncode=2)
    return Path(folder)


@pytest.fixture(scope="session")
def text_named(data: Path) -> dict[str, Text]:
    return {text.name: text for text in texts(data, WORK)}


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    """Writes what the benchmarks of each module recorded, as that module's table."""
    tables: dict[str, Table] = {}
    for report in terminalreporter.stats.get("passed", []):
        rows = tables.setdefault(
            Path(report.fspath).stem.removeprefix("test_"), [["What", "Measured"]]
        )
        rows += map(list, report.user_properties)
    if not (terminalreporter.stats.get("failed") or terminalreporter.stats.get("deselected")):
        rewrite_tables(Path(__file__).parents[1] / "docs/speed.md", tables)
