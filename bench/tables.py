"""The ensemble on public tables: beside boosted trees, beside the perceptron, and as rows grow."""

import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

import harness
from harness import format_seconds, markdown_table

DATA = harness.ROOT.parent / "shared/data"
TABLES = ("adult", "churn", "electricity", "hotel", "letter", "spam")
DATE_COLUMNS = ("arrival_date",)
SMALL_TABLES = {"penguins": "species", "breast_cancer_brca": "y", "winequality-red": "quality"}

MOST_TREES = 2000
ROUNDS_WITHOUT_GAIN = 50

# From training rows and their labels, a fitted estimator.
Fitter = Callable[[Any, Any], Any]


@dataclass(frozen=True)
class Figures:
    log_loss: float
    aurc: float
    error: float
    coverage: float  # The most rows that can be accepted at 99% precision, read off the curve.
    seconds: float

    def cells(self) -> list[str]:
        rates = [f"{self.error:.2%}", f"{self.coverage:.1%}"]
        return [f"{self.log_loss:.4f}", f"{self.aurc:.4f}", *rates, format_seconds(self.seconds)]


def fit_ensemble(rows: Any, labels: Any) -> Any:
    import neural

    return neural.EnsembleClassifier(threads=harness.THREADS).fit(rows, labels)


def fit_perceptron(rows: Any, labels: Any) -> Any:
    import neural

    return neural.MLPClassifier(threads=harness.THREADS).fit(rows, labels)


def fit_lightgbm(rows: Any, labels: Any) -> Any:
    import lightgbm

    stop = rows.reset_index().index % 10 == 9
    model = lightgbm.LGBMClassifier(
        n_estimators=MOST_TREES, learning_rate=0.05, n_jobs=harness.THREADS, verbose=-1
    )
    stopping = lightgbm.early_stopping(ROUNDS_WITHOUT_GAIN, verbose=False)
    return model.fit(
        rows[~stop], labels[~stop], eval_X=rows[stop], eval_y=labels[stop], callbacks=[stopping]
    )


def fit_catboost(rows: Any, labels: Any) -> Any:
    import catboost

    stop = rows.reset_index().index % 10 == 9
    model = catboost.CatBoostClassifier(
        iterations=MOST_TREES,
        early_stopping_rounds=ROUNDS_WITHOUT_GAIN,
        cat_features=list(rows.select_dtypes("category")),
        thread_count=harness.THREADS,
        allow_writing_files=False,
        verbose=False,
    )
    return model.fit(rows[~stop], labels[~stop], eval_set=(rows[stop], labels[stop]))


def prepared_for_trees(rows: Any) -> Any:
    """Texts as categories, and dates as their day and weekday. This is not timed."""
    import pandas as pd

    rows = rows.copy()
    for name in rows.columns.intersection(DATE_COLUMNS):
        dates = pd.to_datetime(rows[name])
        rows[name], rows[f"{name}_weekday"] = (dates - dates.min()).dt.days, dates.dt.day_of_week
    for name in rows.select_dtypes(exclude="number"):
        rows[name] = rows[name].fillna("").astype("category")
    return rows


def measure(fit: Fitter, rows: Any, labels: Any, is_test: Any, rounds: int = 1) -> Figures:
    import neural

    training, seconds = rows[~is_test], []
    for _ in range(rounds):
        start = time.perf_counter()
        model = fit(training, labels[~is_test])
        seconds.append(time.perf_counter() - start)
    result: Any = neural.evaluate(labels[is_test], model.predict_proba(rows[is_test]))
    choice = result.threshold(precision=0.99, empirical=True)
    coverage = (choice.tp + choice.fp) / is_test.sum() if choice.met else 0
    return Figures(
        result.log_loss, result.aurc, 1 - result.accuracy, coverage, statistics.median(seconds)
    )


def read_table(path: Path, label: str) -> tuple[Any, Any]:
    import pandas as pd

    rows = pd.read_csv(path, sep=";" if "wine" in path.name else ",")
    rows = rows.drop(columns="rownames", errors="ignore")
    return rows, pd.factorize(rows.pop(label), sort=True)[0]


def verdict(ratio: float, most: float) -> str:
    return f"{ratio:.3f} (at most {most}, {'met' if ratio <= most else 'missed'})"


def summary(name: str, ours: list[Figures], theirs: list[Figures]) -> str:
    """Ratios to LightGBM. Only the ensemble has targets."""
    ratios = [
        [mine / max(peer, 1e-9) for mine, peer in zip(astuple(a), astuple(b), strict=True)]
        for a, b in zip(ours, theirs, strict=True)
    ]
    losses, aurcs, errors, _, times = zip(*ratios, strict=True)
    total = sum(each.seconds for each in ours) / sum(each.seconds for each in theirs)
    lines = [
        ("Log loss, geometric mean", statistics.geometric_mean(losses), 0.87),
        ("Log loss, worst table", max(losses), 1.05),
        ("AURC, geometric mean", statistics.geometric_mean(aurcs), 0.85),
        ("Error rate, geometric mean", statistics.geometric_mean(errors), None),
        ("Time, total", total, 1),
        ("Time, geometric mean", statistics.geometric_mean(times), 2),
    ]
    rows = [
        [what, verdict(ratio, most) if most and name == "neural" else f"{ratio:.3f}"]
        for what, ratio, most in lines
    ]
    for what, each in (("log loss", losses), ("AURC", aurcs), ("error rate", errors)):
        lost = [f"{table} {x:.3f}" for table, x in zip(TABLES, each, strict=True) if x > 1]
        rows.append([f"Tables lost in {what}", ", ".join(lost) or "none"])
    return markdown_table([f"{name} over LightGBM", "Ratio"], rows)


def beside_trees(fitters: dict[str, Fitter], rounds: int) -> None:
    figures: dict[str, list[Figures]] = {name: [] for name in fitters}
    lines = []
    for table in TABLES:
        rows, labels = read_table(DATA / f"tables/{table}.csv.gz", "label")
        for name, fit in fitters.items():
            own = rows if name == "neural" else prepared_for_trees(rows)
            repeats = 1 if name == "CatBoost" else rounds  # Its time has no target, and is long.
            time.sleep(0.2)  # Until the last model's threads stop spinning.
            figures[name].append(measure(fit, own, labels, rows.index % 5 == 4, repeats))
            lines.append([table, name, *figures[name][-1].cells()])
            harness.note(" ".join(lines[-1]))
    headings = ["Table", "Model", "Log loss", "AURC", "Error rate", "Coverage at 99%", "Time"]
    print(markdown_table(headings, lines))
    for name in fitters:
        if name != "LightGBM":
            print(summary(name, figures[name], figures["LightGBM"]))


def beside_the_perceptron() -> None:
    import numpy as np

    lines = []
    for table, label in SMALL_TABLES.items():
        rows, labels = read_table(DATA / f"tabular/{table}.csv", label)
        splits = [np.random.default_rng(seed).permutation(len(rows)) % 5 == 4 for seed in range(10)]
        for name, fit in (("ensemble", fit_ensemble), ("mlp", fit_perceptron)):
            each = [astuple(measure(fit, rows, labels, is_test)) for is_test in splits]
            lines.append([table, name, *Figures(*np.mean(each, axis=0)).cells()])
    headings = ["Mean of ten splits", "Model", "Log loss", "AURC", "Error rate", "Coverage at 99%"]
    print(markdown_table([*headings, "Time"], lines))


def as_rows_grow(neural: Path) -> None:
    import numpy as np

    random = np.random.default_rng(0)
    seconds = {}
    with tempfile.TemporaryDirectory() as folder:
        for count in (10_000, 100_000, 1_000_000):
            x = random.normal(size=(count, 20)).astype(np.float32)
            y = x[:, 0] * x[:, 1] + np.sin(3 * x[:, 2]) + random.normal(0, 0.5, count) > 0
            np.savez(f"{folder}/rows.npz", x=x, y=y.astype(np.int8))
            flags = ["--model", "ensemble", "--epochs", 3, "--threads", harness.THREADS, "--json"]
            run = harness.run_json(neural, "train", f"{folder}/rows.npz", *flags, "--out", folder)
            seconds[count] = statistics.median(epoch["train_seconds"] for epoch in run["epochs"])
    lines = []
    for count, epoch in seconds.items():
        growth = verdict(epoch / seconds[count // 10], 12) if count // 10 in seconds else ""
        lines.append([f"{count:,}", format_seconds(epoch), growth])
    print(markdown_table(["Rows of 20 numbers", "An epoch", "Over a tenth of the rows"], lines))


def main() -> None:
    parser = harness.argument_parser(__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="fits to take the median time of")
    arguments = parser.parse_args()
    harness.pin_to_cores()
    only = arguments.only.lower()
    if only in "tables, growing rows":
        as_rows_grow(arguments.build / "neural")
    if not (DATA / "tables").is_dir():
        return harness.note(f"The public tables are skipped: {DATA} lacks them.")
    if only in "small tables":
        beside_the_perceptron()
    fitters: dict[str, Fitter] = {"neural": fit_ensemble, "LightGBM": fit_lightgbm}
    if only in "tables beside catboost":
        beside_trees({**fitters, "CatBoost": fit_catboost}, arguments.rounds)
    elif only in "lightgbm":
        beside_trees(fitters, arguments.rounds)


if __name__ == "__main__":
    main()
