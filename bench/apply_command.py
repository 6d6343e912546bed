"""`neural apply` beside pandas, and the memory of `neural threshold` beside that of `eval`."""

import subprocess
import sys
import tempfile
from pathlib import Path

import harness
from eval_command import Command, write_rows, write_tenfold
from harness import Comparison

JOB = "`apply` of a policy to a 1 million x 10 CSV"
MEMORY = "`threshold` on a 10 million x 10 CSV"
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

    def apply(name: str) -> Command:
        files = [policy, folder / f"new-{name}.csv", "--out", folder / f"decided-{name}.csv"]
        return Command([program, "apply", *files, "--id=id", "--json", THREADS])

    peer = Path(__file__).with_name("apply_peer.py")
    files = [policy, folder / "new-rows.csv", folder / "by-pandas.csv"]
    commands = {"neural": apply("rows"), "pandas": Command([sys.executable, peer, *files])}
    timings = harness.measure_in_turn(commands, 5)
    ours, theirs = (pl.read_csv(folder / name) for name in ("decided-rows.csv", "by-pandas.csv"))
    if not ours.equals(theirs):
        sys.exit("neural and pandas wrote different decisions")
    tenfold = commands["neural, 10 million rows"] = apply("tenfold")
    timings["neural, 10 million rows"] = harness.measure(tenfold, 1, warm_ups=0)
    row = Comparison(JOB, timings["neural"], "pandas", timings["pandas"], 10)
    print(harness.comparison_table([row]))
    cells = ([name, str(timings[name]), f"{commands[name].megabytes:.0f} MB"] for name in commands)
    print(harness.markdown_table([JOB, "Time", "Peak memory"], cells))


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
