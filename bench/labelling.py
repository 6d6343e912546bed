"""`neural label` on a pool of a million rows, beside `neural eval`."""

import http.client
import json
import subprocess
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import harness
from eval_command import Command, write_rows
from harness import Comparison

JOB = "`label` on a pool of 1 million x 10"
EARLIER_ANSWERS = 5000


def main(program: Path, folder: Path) -> None:
    import pandas as pd

    rows, pool, sheet = folder / "rows.csv", folder / "pool.csv", folder / "sheet.csv"
    write_rows(rows)
    table = pd.read_csv(rows, dtype=str).rename_axis("id")
    table.to_csv(rows)
    table.drop(columns="label").to_csv(pool)
    threads = f"--threads={harness.THREADS}"
    label = [program, "label", pool, "--precision=0.95", "--id=id", threads]
    label += ["--answers", folder / "answers.csv"]
    for _ in range(EARLIER_ANSWERS // 1000):
        Command([*label, "--next=1000", "--out", sheet, "--json"])()
        table.loc[pd.read_csv(sheet)["id"], "label"].to_csv(sheet)
        Command([*label, "--add", sheet, "--json"])()

    evaluate = Command([program, "eval", rows, "--id=id", "--json", threads])
    timings = harness.measure_in_turn({"eval": evaluate, "start": Command([*label, "--json"])}, 5)

    with subprocess.Popen([*map(str, label), "--show=id"], stdout=subprocess.PIPE) as server:
        assert server.stdout is not None
        url = urlsplit(server.stdout.readline().split()[-1].decode())

        def ask(action: str, **fields: str) -> Any:
            connection = http.client.HTTPConnection(url.netloc)
            body = json.dumps({"labeller": "bench", **fields})
            connection.request("POST", url.path + action, body)
            return json.load(connection.getresponse())["row"]["id"]

        shown = [ask("start")]
        truth = table["label"].to_numpy()
        answer = harness.measure(
            lambda: shown.append(ask("answer", id=shown[-1], label=truth[int(shown[-1])])), 200
        )
        server.terminate()
        server.communicate()
    comparisons = [
        Comparison(f"{JOB}: the start", timings["start"], "`eval`", timings["eval"], 0.5),
        Comparison(f"{JOB}: answer {EARLIER_ANSWERS:,}", answer, "`eval`", timings["eval"], 50),
    ]
    print(harness.comparison_table(comparisons))


if __name__ == "__main__":
    harness.run_jobs(__doc__, {JOB: main})
