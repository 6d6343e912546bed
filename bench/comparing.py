"""`neural compare` beside one `eval`, and `eval --multilabel` beside pandas with scikit-learn."""

import sys
from pathlib import Path

import harness
from eval_command import Command, write_rows
from eval_peers import KEYS
from harness import Comparison

ROWS, TAGS = 1_000_000, 20
COMPARE_JOB = "`compare` of a million rows, with intervals"
TAGS_JOB = "`eval --multilabel` of a 1 million x 20 CSV"
MOST_EVALS = 15


def write_models(folder: Path) -> dict[str, tuple[Path, Path]]:
    """Two pairs of files: with 10 classes, and with one score for 6% positives."""
    import numpy as np
    import polars as pl
    from scipy.special import expit, softmax

    random = np.random.default_rng(1)
    a, b, rare_a, rare_b = (folder / f"{name}.csv" for name in ("a", "b", "rare_a", "rare_b"))
    write_rows(a)
    table = pl.read_csv(a)
    logits = np.log(table.drop("label").to_numpy()) + random.normal(size=(ROWS, table.width - 1))
    scores = pl.DataFrame(softmax(logits, axis=1).astype(np.float32), schema=table.columns[1:])
    table.select("label").hstack(scores).write_csv(b)
    risk = random.normal(-3.5, 1.4, ROWS)
    labels = (random.random(ROWS) < expit(risk)).astype(int)
    for path, noise in ((rare_a, 0), (rare_b, 0.5)):
        score = expit(risk + noise * random.normal(size=ROWS)).astype(np.float32)
        pl.DataFrame({"label": labels, "score": score}).write_csv(path)
    return {"10 classes": (a, b), "one score": (rare_a, rare_b)}


def write_tags(path: Path) -> None:
    import numpy as np
    import polars as pl
    from scipy.special import expit

    random = np.random.default_rng(2)
    scores = expit(random.normal(np.linspace(-1, -5, TAGS), 2.5, (ROWS, TAGS))).astype(np.float32)
    truth = (random.random(scores.shape) < scores).astype(np.int8)
    parts = [
        pl.DataFrame(values, schema=[f"{prefix}_tag{tag}" for tag in range(TAGS)])
        for prefix, values in (("y", truth), ("p", scores))
    ]
    parts[0].hstack(parts[1]).write_csv(path)


def time_compare(program: Path, folder: Path) -> None:
    rows = []
    for name, (a, b) in write_models(folder).items():
        flags = ["--json", f"--threads={harness.THREADS}"]
        commands = {
            "compare": Command([program, "compare", a, b, *flags]),
            "eval": Command([program, "eval", a, *flags]),
        }
        timings = harness.measure_in_turn(commands, 3)
        if sum(bool(one["interval"]) for one in commands["compare"].answer["differences"]) != 5:
            sys.exit("compare gave no interval for some of its five tested figures")
        ratio = timings["compare"].median / timings["eval"].median
        verdict = f"at most {MOST_EVALS}x, {'met' if ratio <= MOST_EVALS else 'missed'}"
        rows.append([name, str(timings["compare"]), str(timings["eval"]), f"{ratio:.1f}x", verdict])
    print(harness.markdown_table([COMPARE_JOB, "`compare`", "One `eval`", "Ratio", "Target"], rows))


def time_tags(program: Path, folder: Path) -> None:
    path = folder / "tags.csv"
    write_tags(path)
    ours = Command(
        [program, "eval", path, "--multilabel", "--json", f"--threads={harness.THREADS}"]
    )
    peer = Command([sys.executable, Path(__file__).with_name("eval_peers.py"), "tags", path])
    # The peer takes so long that one run tells its time well, and ours have warmed the file.
    timings = harness.measure(ours), harness.measure(peer, repeats=1, warm_ups=0)
    found = [*ours.answer["per_class"], ours.answer["micro"]]
    for one, expected in zip(found, peer.answer["per_class"], strict=True):
        for key in KEYS:
            harness.require_agreement(key, one[key], expected[key], 1e-9)
    row = Comparison(TAGS_JOB, timings[0], "pandas, scikit-learn", timings[1], 25)
    print(harness.comparison_table([row]))


if __name__ == "__main__":
    harness.run_jobs(__doc__, {COMPARE_JOB: time_compare, TAGS_JOB: time_tags})
