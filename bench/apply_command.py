"""`neural apply` beside its peers, and the memory of `neural threshold` beside that of `eval`."""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import harness
from eval_command import PIP_COMMAND, Command, write_rows, write_tenfold
from harness import Comparison

JOB = "`apply` of a policy to 1 million x 10 with ids"
MEMORY = "`threshold` on a 10 million x 10 CSV"
# The least ratio of each peer's time to ours that we aim at, by format.
TARGETS: dict[str, dict[str, float | None]] = {
    "csv": {"Polars": 2.5, "DuckDB": None, "pandas": 10},
    "parquet": {"Polars": 1, "DuckDB": None},
}
THREADS = f"--threads={harness.THREADS}"


def write_unlabelled(labelled: Path, path: Path) -> None:
    import polars as pl

    scores = pl.scan_csv(labelled, infer_schema=False).drop("label")
    scores.with_row_index("id").sink_csv(path)


def compare_apply(program: Path, folder: Path) -> None:
    import polars as pl

    policy = folder / "policy.json"
    certify = [
        str(program),
        "threshold",
        str(folder / "rows.csv"),
        "--precision=0.95",
        "--per-class",
    ]
    subprocess.run([*certify, "--save", policy], capture_output=True, check=True)
    for name in ("rows", "tenfold"):
        write_unlabelled(folder / f"{name}.csv", folder / f"new-{name}.csv")
        pl.scan_csv(folder / f"new-{name}.csv").sink_parquet(folder / f"new-{name}.parquet")

    rows, memory = [], []
    for ending, targets in TARGETS.items():
        # Only the command that pip installs reads Parquet.
        ours: list[Any] = [program] if ending == "csv" else [*PIP_COMMAND]
        ours += ["apply", policy, "--id=id", "--json", THREADS, "--out", folder / "neural.csv"]
        peer = [sys.executable, Path(__file__).with_name("apply_peer.py"), str(harness.THREADS)]
        source = folder / f"new-rows.{ending}"
        commands = {"neural": Command([*ours, source])}
        for name in targets:
            commands[name] = Command([*peer, name, policy, source, folder / f"{name}.csv"])
        timings = harness.measure_in_turn(commands, 5)
        job = f"{JOB}, from {'CSV' if ending == 'csv' else 'Parquet'}"
        for name, target in targets.items():
            theirs = pl.read_csv(folder / f"{name}.csv")
            if not pl.read_csv(folder / "neural.csv", columns=theirs.columns).equals(theirs):
                sys.exit(f"neural and {name} wrote different decisions")
            rows.append(Comparison(job, timings["neural"], name, timings[name], target))
        tenfold = Command([*ours, folder / f"new-tenfold.{ending}"])
        commands["neural, 10 million rows"] = tenfold
        timings["neural, 10 million rows"] = harness.measure(tenfold, 1, warm_ups=0)
        for name, command in commands.items():
            memory.append([job, name, str(timings[name]), f"{command.megabytes:.0f} MB"])
    print(harness.comparison_table(rows))
    print(harness.markdown_table(["Job", "Program", "Time", "Peak memory"], memory))


def compare_memory(program: Path, rows: Path) -> None:
    evaluate = Command([program, "eval", rows, "--json", THREADS])
    evaluate()
    cells = []
    for flags in ("--precision 0.95", "--precision 0.95 --per-class"):
        choose = Command([program, "threshold", rows, *flags.split(), "--json", THREADS])
        choose()
        ratio = choose.megabytes / evaluate.megabytes
        sizes = (f"{command.megabytes:.0f} MB" for command in (choose, evaluate))
        verdict = f"at most 1.2x, {'met' if ratio <= 1.2 else 'missed'}"
        cells.append([f"`{flags}`", *sizes, f"{ratio:.2f}x", verdict])
    print(harness.markdown_table([MEMORY, "Peak memory", "`eval`'s", "Ratio", "Target"], cells))


def main() -> None:
    arguments = harness.argument_parser(__doc__).parse_args()
    wanted = [job for job in (JOB, MEMORY) if arguments.only.lower() in job.lower()]
    if not wanted:
        return
    harness.pin_to_cores()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_rows(folder / "rows.csv")
        write_tenfold(folder / "rows.csv", folder / "tenfold.csv")
        if JOB in wanted:
            compare_apply(arguments.build / "neural", folder)
        if MEMORY in wanted:
            compare_memory(arguments.build / "neural", folder / "tenfold.csv")


if __name__ == "__main__":
    main()
