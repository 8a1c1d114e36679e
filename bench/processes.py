"""Times a whole command, in a new process, and finds its peak memory."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

# A child starts with its parent's peak, so a small process stands between the two.
_MEASURE = """
import os, resource, subprocess, sys, time
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(sys.argv[1])])
with open(sys.argv[2], "rb") as source, open(sys.argv[3], "wb") as target:
    started = time.perf_counter()
    subprocess.run(sys.argv[4:], stdin=source, stdout=target, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    peak_megabytes: float


def cost_of(
    command: Sequence[str], source: Path, target: Path = Path(os.devnull), cores: int = 1
) -> Cost:
    line = [sys.executable, "-c", _MEASURE, str(cores), source, target, *command]
    seconds, peak_kibibytes = map(float, subprocess.check_output(line).split())
    return Cost(seconds, peak_kibibytes * 1024 / 1e6)
