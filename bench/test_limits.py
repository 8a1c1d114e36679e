"""Time and memory on hostile lines and on long runs, and on ten times as much."""

from itertools import cycle, islice
from random import Random

import pytest

from bench.peers.commands import ours
from bench.processes import cost_of

LINES = {
    "40,000 ambiguous words": lambda times: "g pa t c " * 10_000 * times,
    "a letter 200,000 times": lambda times: "a" * 200_000 * times,
    "a word of 800,000 letters": lambda times: "".join(
        Random(0).choices("abcdeéghilmnoprstu", k=800_000 * times)
    ),
}


def record_costs(record_property, tmp_path, name, text_of):
    costs = []
    for times in (1, 10):
        (path := tmp_path / "text.txt").write_text(text_of(times), encoding="utf-8")
        seconds, peak = cost_of(ours("fr"), path)
        costs.append(f"{seconds:.1f} s, {peak:.0f} MB")
    record_property(name, "; at ten times the size, ".join(costs))


@pytest.mark.parametrize("name", LINES)
def test_one_long_line(record_property, tmp_path, name):
    record_costs(record_property, tmp_path, f"One line: {name}", LINES[name])


def test_a_long_run(record_property, tmp_path, text_named):
    """Words that are new keep coming, to fill the caches."""
    lines, rng = text_named["French noisy messages"].lines, Random(0)

    def messages(times):
        return "".join(
            f"{line} {''.join(rng.choices('abcdeéghilmnoprstu', k=6)) * (number % 4 == 0)}\n"
            for number, line in enumerate(islice(cycle(lines), 30_000 * times))
        )

    record_costs(
        record_property,
        tmp_path,
        "30,000 noisy messages, with a new word in every fourth",
        messages,
    )
