"""How long `neural train` takes to read a CSV file of 1 million rows and 100 columns."""

import subprocess
import sys
import time
from pathlib import Path

import harness
from harness import Comparison, Timing

ROWS, COLUMNS = 1_000_000, 100
JOB = "`train` reads a 1 million x 100 CSV"
PEER = """
import sys, time, pandas
start = time.perf_counter()
rows = len(pandas.read_csv(sys.argv[1]))
print([time.perf_counter() - start, rows])
"""


def write_rows(path: Path) -> None:
    import numpy as np
    import polars as pl

    values = np.random.default_rng(0).standard_normal((ROWS, COLUMNS), np.float32)
    table = pl.DataFrame(values, schema=[f"x{index}" for index in range(COLUMNS)])
    table.with_columns(label=(pl.col("x0") > pl.col("x1")).cast(pl.Int8)).write_csv(path)


def our_seconds(program: Path, path: Path) -> float:
    """From the start of the process to its note on what it has read."""
    flags = ["--out", str(path.parent / "run"), f"--threads={harness.THREADS}"]
    start = time.perf_counter()
    with subprocess.Popen(
        [program, "train", path, *flags], stderr=subprocess.PIPE, text=True
    ) as run:
        note = next(iter(run.stderr or []), "")
        seconds = time.perf_counter() - start
        run.kill()
    if f"Read {ROWS:,} rows" not in note or f"numeric columns: {COLUMNS}." not in note:
        sys.exit(f"neural did not read the table: {note}")
    return seconds


def their_seconds(path: Path) -> float:
    """Of `read_csv` alone, without the start of Python and the import."""
    seconds, rows = harness.run_json(sys.executable, "-c", PEER, path)
    harness.require_agreement("rows", ROWS, rows, 0)
    return float(seconds)


def main(program: Path, folder: Path) -> None:
    path = folder / "rows.csv"
    write_rows(path)
    rounds = [(our_seconds(program, path), their_seconds(path)) for _ in range(3)]
    ours, theirs = map(Timing, zip(*rounds, strict=True))
    print(harness.comparison_table([Comparison(JOB, ours, "pandas", theirs, 2)]))


if __name__ == "__main__":
    harness.run_jobs(__doc__, {JOB: main})
