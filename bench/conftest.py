import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data() -> Path:
    if not (folder := os.environ.get("FSTNORM_DATA")):
        pytest.exit("set FSTNORM_DATA to the data folder; see docs/packs.md", returncode=2)
    return Path(folder)


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    """Times alone say little, so show the rates that the benchmarks worked out from them."""
    for report in terminalreporter.stats.get("passed", []):
        for name, value in report.user_properties:
            terminalreporter.write_line(f"{report.head_line}: {name} {value:,.0f}")
