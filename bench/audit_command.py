"""`neural audit` on a log of 10 million rows, beside `neural eval --bounded` on the same rows."""

import subprocess
from pathlib import Path

import harness
from eval_command import Command, write_rows, write_tenfold
from harness import Comparison

JOB = "`audit` of 10 million logged rows"


def main(program: Path, folder: Path) -> None:
    rows, scores, policy = folder / "rows.csv", folder / "scores.csv", folder / "policy.json"
    write_rows(rows)
    write_tenfold(rows, scores)

    def run(*words: object) -> None:
        subprocess.run([program, *map(str, words)], capture_output=True, check=True)

    # Ten copies of each row would ring in the end under a promise that was only just certified.
    run("threshold", rows, "--precision", 0.95, "--level", 0.9999, "--save", policy)
    small_log, log = folder / "small-log.csv", folder / "log.csv"
    for source, out in ((rows, small_log), (scores, log)):
        run("apply", policy, source, "--keep", "label", "--audit", 0.02, "--out", out)

    def command(*words: object) -> Command:
        return Command([program, *words, "--json", f"--threads={harness.THREADS}"])

    pairs = {"10 scores a row, all checked": scores, "as `apply` wrote them, 2% checked": log}
    commands = {"1 million rows as `apply` wrote them": command("audit", policy, small_log)}
    for name, path in pairs.items():
        commands[name] = command("audit", policy, path)
        commands[f"{name}, `--in-order`"] = command("audit", policy, path, "--in-order")
        commands[f"{name}, `eval --bounded`"] = command("eval", path, "--bounded", "--label=label")
    timings = harness.measure_in_turn(commands, 3)

    comparisons = []
    for name in pairs:
        peer = f"{name}, `eval --bounded`"
        harness.require_agreement(
            "rows", commands[name].answer["rows"], commands[peer].answer["rows"], 0
        )
        comparisons += [
            Comparison(f"{JOB}: {ours}", timings[ours], "`eval --bounded`", timings[peer], 1)
            for ours in (name, f"{name}, `--in-order`")
        ]
    print(harness.comparison_table(comparisons))
    cells = ([name, str(timings[name]), f"{commands[name].megabytes:.0f} MB"] for name in commands)
    print(harness.markdown_table([JOB, "Time", "Peak memory"], cells))


if __name__ == "__main__":
    harness.run_jobs(__doc__, {JOB: main})
