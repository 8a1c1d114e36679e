import os
from pathlib import Path

import pytest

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
    """Times alone say little, so show the rates that the benchmarks worked out from them."""
    for report in terminalreporter.stats.get("passed", []):
        for name, value in report.user_properties:
            terminalreporter.write_line(
                f"{report.head_line}: {name} {value:,.{2 * (value < 100)}f}"
            )
