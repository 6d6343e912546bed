"""Free text: beside TF-IDF with logistic regression and a tuned fastText, and as rows grow."""

import csv
import gzip
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import harness
from harness import Comparison, format_seconds, markdown_table

DATA = harness.ROOT.parent / "shared/data/text"
SETS = ("banking77", "clinc150", "abstracts", "japanese")
MOST_AURC = {"banking77": 0.0108, "clinc150": 0.0119}
TIMED_SET = "banking77"
LEAST_SPEEDUP = {"TF-IDF with logistic regression": 10, "fastText, tuned": 1}
VALIDATION_SHARE = 0.15
THREADS = ("--threads", harness.THREADS)


def job(*command: object) -> Callable[[], object]:
    words = [str(word) for word in command]
    return lambda: subprocess.run(words, check=True, capture_output=True)


def verdict(value: float, most: float, spec: str) -> str:
    return f"{value:{spec}} (at most {most:{spec}}, {'met' if value <= most else 'missed'})"


def unpack(name: str, folder: Path) -> tuple[Path, Path]:
    """The training and the test rows as plain files, without those that fit no class."""
    for part in ("train", "test"):
        with gzip.open(DATA / f"{name}-{part}.csv.gz", "rt", newline="", encoding="utf-8") as file:
            rows = [row for row in csv.reader(file) if row[1] != "oos"]
        with (folder / f"{part}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
    return folder / "train.csv", folder / "test.csv"


def tempered(probabilities: Any, temperature: float) -> Any:
    powers = probabilities.clip(1e-12) ** (1 / temperature)
    return powers / powers.sum(axis=1, keepdims=True)


def tune(peer: str, train: Path) -> tuple[dict[str, Any], float]:
    """The settings and the temperature with the least log loss on validation rows. Not timed."""
    import numpy as np
    from text_peers import PEERS, read_rows

    texts, labels = read_rows(train)
    cut = int(VALIDATION_SHARE * len(texts))
    tried = []
    for settings in PEERS[peer].SETTINGS:
        scores = PEERS[peer](texts[cut:], labels[cut:], settings).probabilities(texts[:cut])
        for temperature in np.geomspace(0.25, 4, 41):
            loss = -np.log(tempered(scores, temperature)[range(cut), labels[:cut]]).mean()
            tried.append((loss, settings, temperature))
    return min(tried, key=lambda one: one[0])[1:]


def quality(result: Any) -> tuple[float, list[str]]:
    choice = result.threshold(precision=0.95)
    certified = (choice.tp + choice.fp) / result.rows if choice.met else 0
    return result.aurc, [f"{result.accuracy:.1%}", f"{result.log_loss:.3f}", f"{certified:.1%}"]


def beside_peers(name: str, program: Path, folder: Path, rounds: int) -> list[list[str]]:
    import neural
    import numpy as np
    from text_peers import PEERS, read_rows

    train, test = unpack(name, folder)
    run = folder / "run"
    flags = ["--test", test, "--holdout", 0, "--out", run, *THREADS]
    jobs = {"neural": job(program, "train", train, *flags)}
    jobs["neural"]()
    figures = {"neural": quality(neural.evaluate(run / "predictions.csv"))}
    script = Path(__file__).with_name("text_peers.py")
    for peer in PEERS:
        settings, temperature = tune(peer, train)
        harness.note(f"{name}, {peer}: {settings}")
        jobs[peer] = job(sys.executable, script, peer, json.dumps(settings), train, test, folder)
        jobs[peer]()
        scores = tempered(np.load(folder / "scores.npy"), temperature)
        figures[peer] = quality(neural.evaluate(read_rows(test)[1], scores))
    if name == TIMED_SET:
        times = harness.measure_in_turn(jobs, rounds)
        whole = [
            Comparison(
                f"Train on {name}, the whole program", times["neural"], peer, times[peer], least
            )
            for peer, least in LEAST_SPEEDUP.items()
        ]
        print(harness.comparison_table([*whole, *predicting(program, run, train, rounds)]))

    most = min(MOST_AURC.get(name, 1), *(figures[peer][0] for peer in PEERS))
    return [
        [name, model, verdict(aurc, most, ".4f") if model == "neural" else f"{aurc:.4f}", *others]
        for model, (aurc, others) in figures.items()
    ]


def predicting(program: Path, run: Path, train: Path, rounds: int) -> list[Comparison]:
    """The peer has its model and its texts in memory. The command reads both, and writes a file."""
    import neural
    from text_peers import TfIdf, read_rows

    rows, model = run.parent / "new.csv", run / "model.safetensors"
    write_made_up_rows(rows, 100_000)
    texts = read_rows(rows)[0]
    ours = neural.TextClassifier.load(model).set_params(threads=harness.THREADS)
    peer = TfIdf(*read_rows(train), TfIdf.SETTINGS[0])
    out = ["--out", run.parent / "answers.csv"]
    jobs = {
        "predict_proba": lambda: ours.predict_proba(texts),
        "neural predict": job(program, "predict", model, rows, *out, *THREADS),
        "peer": lambda: peer.probabilities(texts),
    }
    times = harness.measure_in_turn(jobs, rounds)
    theirs = times.pop("peer")
    return [
        Comparison(f"100,000 texts, {way}", time, "scikit-learn's predict_proba", theirs, 10)
        for way, time in times.items()
    ]


def write_made_up_rows(path: Path, count: int) -> None:
    """Distinct tickets: those of banking77, each with another's word and a made-up one."""
    import random

    with gzip.open(DATA / "banking77-train.csv.gz", "rt", newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    draw = random.Random(0)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        for text, label in draw.choices(rows, k=count):
            borrowed = draw.choice(draw.choice(rows)[0].split())
            made_up = "".join(draw.choices("abcdefghijklmnopqrstuvwxyz", k=6))
            writer.writerow([f"{borrowed} {text} {made_up}", label])


def as_rows_grow(program: Path, folder: Path) -> None:
    lines, epochs = [], {}
    for count in (10_000, 100_000, 1_000_000):
        write_made_up_rows(folder / "rows.csv", count)
        command = [program, "train", folder / "rows.csv", "--holdout", 0, *THREADS, "--json"]
        with subprocess.Popen(
            [*map(str, command), "--out", folder / "grown"], stdout=subprocess.PIPE
        ) as process:
            assert process.stdout is not None
            run = json.load(process.stdout)
            gigabytes = os.wait4(process.pid, 0)[2].ru_maxrss * 1024 / 1e9
        epoch = epochs[count] = statistics.mean(one["train_seconds"] for one in run["epochs"])
        growth = verdict(epoch / epochs[count // 10], 12, ".1f") if count // 10 in epochs else ""
        megabytes = (folder / "grown/model.safetensors").stat().st_size / 1e6
        sizes = [verdict(gigabytes, 2, ".2f"), verdict(megabytes, 100, ".0f")]
        lines.append([f"{count:,}", format_seconds(epoch), growth, *sizes])
    headings = ["Short texts", "An epoch", "Over a tenth of the rows", "Memory, GB", "Model, MB"]
    print(markdown_table(headings, lines))


def main() -> None:
    parser = harness.argument_parser(__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="runs to take the median time of")
    arguments = parser.parse_args()
    harness.pin_to_cores()
    only, program = arguments.only.lower(), arguments.build / "neural"
    if not DATA.is_dir():
        return harness.note(f"Free text is skipped: {DATA} is missing.")
    lines = []
    with tempfile.TemporaryDirectory() as folder:
        # First, while this process is small: a child's peak memory starts from its parent's.
        if only in "free text, growing rows":
            as_rows_grow(program, Path(folder))
        for name in SETS:
            if only in f"free text {name}":
                lines += beside_peers(name, program, Path(folder), arguments.rounds)
    headings = ["Test rows", "Model", "AURC", "Accuracy", "Log loss", "Certified at 95%"]
    print(markdown_table(headings, lines))


if __name__ == "__main__":
    main()
