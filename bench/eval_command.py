"""`neural eval` on a CSV file of 1 million rows and 10 classes: time, memory and scaling."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import harness
from eval_peers import KEYS
from harness import Comparison

ROWS, CLASSES = 1_000_000, 10
JOB = "`eval` of a 1 million x 10 CSV"
PARQUET, START = "neural, from Parquet", "neural, 100 rows from Parquet"
PIP_COMMAND = (sys.executable, "-m", "neural")


@dataclass
class Command:
    """A whole process. GNU time reads its peak memory, free of this process's own."""

    words: list[Any]
    megabytes: float = 0
    answer: Any = None

    def __call__(self) -> None:
        timed = ["/usr/bin/time", "--format=%M", *self.words]
        done = subprocess.run(timed, capture_output=True, check=True)
        self.megabytes = max(self.megabytes, int(done.stderr.split()[-1]) * 1024 / 1e6)
        self.answer = json.loads(done.stdout)


def write_rows(path: Path) -> None:
    import numpy as np
    import pandas as pd
    from scipy.special import softmax

    random = np.random.default_rng(0)
    labels = random.integers(0, CLASSES, ROWS)
    logits = random.normal(0, 2, (ROWS, CLASSES)) + 5 * np.eye(CLASSES)[labels]
    scores = softmax(logits.astype(np.float32), axis=1)
    table = pd.DataFrame(scores, columns=[f"p_{index}" for index in range(CLASSES)])
    table.insert(0, "label", labels)
    table.to_csv(path, index=False)


def write_tenfold(path: Path, tenfold: Path) -> None:
    """Each copy has its scores nudged, since ties would make the sort cheaper."""
    import polars as pl

    table = pl.read_csv(path)
    with tenfold.open("wb") as file:
        for copy in range(10):
            nudged = (pl.exclude("label") * (1 - copy * 1e-5)).cast(pl.Float32)
            table.with_columns(nudged).write_csv(file, include_header=copy == 0)


def main(program: Path, folder: Path) -> None:
    import polars as pl

    rows, tenfold = folder / "rows.csv", folder / "tenfold.csv"
    write_rows(rows)
    write_tenfold(rows, tenfold)
    harness.note(f"The file has {rows.stat().st_size / 1e6:.0f} MB.")

    pl.scan_csv(rows).sink_parquet(folder / "rows.parquet")
    pl.scan_csv(rows).head(100).sink_parquet(folder / "few.parquet")

    def evaluate(path: Path, *flags: str, start: tuple[Any, ...] = (program,)) -> Command:
        return Command([*start, "eval", path, "--json", f"--threads={harness.THREADS}", *flags])

    script = Path(__file__).with_name("eval_peers.py")
    commands = {
        "neural": evaluate(rows),
        "neural, 10 million rows": evaluate(tenfold),
        "neural `--bounded`": evaluate(rows, "--bounded"),
        "neural `--bounded`, 10 million rows": evaluate(tenfold, "--bounded"),
        # Only the command that pip installs reads Parquet. A file of few rows shows its start.
        PARQUET: evaluate(folder / "rows.parquet", start=PIP_COMMAND),
        START: evaluate(folder / "few.parquet", start=PIP_COMMAND),
        "pandas, scikit-learn": Command([sys.executable, script, "pandas", rows]),
        "Polars, rapidstats": Command([sys.executable, script, "polars", rows]),
    }
    timings = harness.measure_in_turn(commands, 5)
    comparisons = []
    for peer, target in [("pandas, scikit-learn", 30), ("Polars, rapidstats", 2)]:
        answers = (commands[name].answer["per_class"] for name in ("neural", peer))
        for found, expected in zip(*answers, strict=True):
            for key in KEYS:
                harness.require_agreement(f"{key} by {peer}", found[key], expected[key], 1e-6)
        comparisons.append(Comparison(JOB, timings["neural"], peer, timings[peer], target))
    if commands[PARQUET].answer["per_class"] != commands["neural"].answer["per_class"]:
        sys.exit("Parquet and CSV gave different figures")
    started = harness.Timing([time - timings[START].median for time in timings[PARQUET].samples])
    job = "`eval` of those rows from Parquet, less Python's start"
    comparisons.append(Comparison(job, started, "neural, from CSV", timings["neural"], 1))
    print(harness.comparison_table(comparisons))
    cells = ([name, str(timings[name]), f"{commands[name].megabytes:.0f} MB"] for name in commands)
    print(harness.markdown_table([JOB, "Time", "Peak memory"], cells))


if __name__ == "__main__":
    harness.run_jobs(__doc__, {JOB: main})
