"""What the benchmarks share: flags, timing, and the table that they print."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
THREADS = 2


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--only", default="", metavar="WORD", help="run the rows that name WORD")
    return parser


def pin_to_cores(count: int = THREADS) -> None:
    """Keeps this process and its children on the same few cores. Call it before importing peers."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:count])


def run_jobs(description: str | None, jobs: Mapping[str, Callable[[Path, Path], None]]) -> None:
    """A script's main: runs each job that --only picks, with the program and an empty folder."""
    arguments = argument_parser(description).parse_args()
    pin_to_cores()
    for name, run in jobs.items():
        if arguments.only.lower() in name.lower():
            with tempfile.TemporaryDirectory() as scratch:
                run(arguments.build / "neural", Path(scratch))


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run_json(*command: object) -> Any:
    """The JSON document that a program prints."""
    return json.loads(subprocess.check_output([str(word) for word in command]))


def format_seconds(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


@dataclass(frozen=True)
class Timing:
    """Repeated measurements of one job, in seconds."""

    samples: Sequence[float]

    @property
    def median(self) -> float:
        return statistics.median(self.samples)

    @property
    def spread(self) -> float:
        """Half the range, as a share of the median."""
        return (max(self.samples) - min(self.samples)) / 2 / self.median

    def __str__(self) -> str:
        return f"{format_seconds(self.median)} ±{self.spread:.0%}"


def measure(job: Callable[[], object], repeats: int = 5, warm_ups: int = 1) -> Timing:
    samples = []
    for _ in range(warm_ups + repeats):
        start = time.perf_counter()
        job()
        samples.append(time.perf_counter() - start)
    return Timing(samples[warm_ups:])


def measure_in_turn(jobs: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, Timing]:
    """Runs each job once a round, so that all meet the same changes in the machine's speed.

    A first round warms up and is not counted.
    """
    samples: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(1 + rounds):
        for name, job in jobs.items():
            time.sleep(0.2)  # Until the last job's threads stop spinning.
            samples[name] += measure(job, 1, warm_ups=0).samples
    return {name: Timing(seconds[1:]) for name, seconds in samples.items()}


def require_agreement(what: str, ours: float, theirs: float, tolerance: float) -> None:
    """Ends the benchmark when two answers are further apart than `tolerance`, or one is NaN."""
    if not abs(ours - theirs) <= tolerance:
        sys.exit(f"{what}: neural gives {ours} but its peer {theirs}")


def markdown_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    if len(lines) == 2:  # --only chose none of its rows.
        return ""
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


@dataclass(frozen=True)
class Comparison:
    """One row of a table. `target` is the least ratio of the peer's time to ours that we aim at."""

    job: str
    ours: Timing
    peer: str
    theirs: Timing
    target: float | None = None

    def cells(self) -> list[str]:
        ratio = self.theirs.median / self.ours.median
        verdict = ""
        if self.target is not None:
            verdict = f"{self.target:.3g}x, {'met' if ratio >= self.target else 'missed'}"
        return [self.job, str(self.ours), self.peer, str(self.theirs), f"{ratio:.2f}x", verdict]


def comparison_table(comparisons: Iterable[Comparison]) -> str:
    headings = ["Job", "neural", "Peer", "Peer's time", "Ratio", "Target"]
    return markdown_table(headings, (comparison.cells() for comparison in comparisons))
