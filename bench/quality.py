"""Trains on MNIST with each activation function, and prints what each reaches on the test set."""

import statistics
import tempfile
from collections.abc import Sequence
from pathlib import Path

from harness import ROOT, THREADS, argument_parser, format_seconds, markdown_table, note, run_json

ACTIVATIONS = ("relu", "leaky-relu", "sigmoid", "tanh", "gelu", "silu")
SEEDS = (1, 2, 3)
EPOCHS = 5


def train(program: Path, mnist: Path, activation: str, seed: int) -> tuple[float, float, float]:
    """The accuracy, the recall at 99.9% precision, and the seconds that training took."""
    with tempfile.TemporaryDirectory() as out:
        flags = ["--activation", activation, "--seed", seed, "--epochs", EPOCHS, "--out", out]
        run = run_json(program, "train", mnist, *flags, "--threads", THREADS, "--json")
        target = ["--precision", 0.999, "--empirical", "--json"]
        chosen = run_json(program, "threshold", Path(out, "predictions.csv"), *target)
    seconds = sum(epoch["train_seconds"] for epoch in run["epochs"])
    return run["test"]["accuracy"], chosen["recall"], seconds


def mean_and_range(shares: Sequence[float]) -> str:
    return f"{statistics.mean(shares):.2%} ({100 * min(shares):.2f} to {100 * max(shares):.2f})"


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--mnist", type=Path, default=ROOT / "data/mnist", help="MNIST's folder")
    arguments = parser.parse_args()
    rows = []
    for activation in (name for name in ACTIVATIONS if name.startswith(arguments.only)):
        note(activation)
        runs = [train(arguments.build / "neural", arguments.mnist, activation, s) for s in SEEDS]
        accuracies, recalls, seconds = zip(*runs, strict=True)
        time = format_seconds(statistics.median(seconds))
        rows.append([f"`{activation}`", mean_and_range(accuracies), mean_and_range(recalls), time])
    print(markdown_table(["Activation", "Accuracy", "Recall at 99.9% precision", "Time"], rows))


if __name__ == "__main__":
    main()
