"""Times training beside PyTorch, JAX and scikit-learn, and on different numbers of threads."""

import gzip
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import training_peers as peers
from harness import (
    ROOT,
    THREADS,
    Comparison,
    Timing,
    argument_parser,
    comparison_table,
    measure,
    note,
    pin_to_cores,
    require_agreement,
    run_json,
)
from training_peers import Floats, Labels, Recipe

FASHION = Path("/usr/share/datasets/fashion-mnist")
SGD = Recipe((784, 300, 10), 100, "sgd", 0.1)
ADAMW = Recipe((784, 300, 10), 100, "adamw", 0.001)
SMALL = Recipe((100, 256, 256, 10), 32, "sgd", 0.02)
LARGE = Recipe((784, 1024, 1024, 10), 256, "sgd", 0.02)
EPOCHS = 4  # The first warms up and is not counted.


@dataclass(frozen=True)
class Data:
    name: str
    path: Path


@cache
def load(data: Data, features: int) -> tuple[Floats, Labels]:
    if data.path.is_file():
        table = np.fromfile(data.path, np.float32).reshape(-1, features + 1)
        return table[:, :-1].copy(), table[:, -1].astype(np.int64)

    def values(kind: str, header_bytes: int) -> Any:
        path = min(data.path.glob(f"train-{kind}*-ubyte*"))
        content = path.read_bytes()
        content = gzip.decompress(content) if path.suffix == ".gz" else content
        return np.frombuffer(content, np.uint8, offset=header_bytes)

    pixels = values("images", 16).reshape(-1, features)
    return pixels * np.float32(1 / 255), values("labels", 8).astype(np.int64)


def write_dense_rows(folder: Path, rows: int, features: int) -> Data:
    """Normal draws, so with no zeros, labelled by a random linear rule."""
    random = np.random.default_rng(2)
    values = random.standard_normal((rows, features))
    labels = (values @ random.standard_normal((features, 10))).argmax(axis=1)
    path = folder / f"dense{features}"
    np.column_stack([values, labels]).astype(np.float32).tofile(path)
    return Data(f"{rows:,} dense rows", path)


def time_epochs(epochs: Iterator[float]) -> tuple[Timing, float]:
    """Also gives the last epoch's loss."""
    losses: list[float] = []
    return measure(lambda: losses.append(next(epochs)), EPOCHS - 1), losses[-1]


def describe(data: Data, recipe: Recipe) -> str:
    optimizer = "SGD" if recipe.optimizer == "sgd" else "AdamW"
    return f"{data.name}, {'-'.join(map(str, recipe.widths))}, batch {recipe.batch}, {optimizer}"


@dataclass(frozen=True)
class Benchmark:
    program: Path

    def run(self, data: Data, recipe: Recipe, threads: int) -> Any:
        widths = "-".join(map(str, recipe.widths))
        settings = (widths, recipe.optimizer, recipe.rate, recipe.batch, EPOCHS, threads)
        return run_json(self.program, data.path, *settings)

    def epoch_time(self, data: Data, threads: int) -> Timing:
        return Timing(self.run(data, SGD, threads)["seconds"][1:])

    def against_peers(
        self, data: Data, recipe: Recipe, targets: tuple[float, float]
    ) -> Iterator[Comparison]:
        """`targets` are the ratios to PyTorch with AVX2 and with AVX-512."""
        job = f"Epoch: {describe(data, recipe)}"
        for peer, trainer in peers.TRAINERS.items():
            # Again for each peer, so that both meet the machine in the same mood.
            ours = self.run(data, recipe, THREADS)
            theirs, their_loss = time_epochs(trainer(recipe, *load(data, recipe.widths[0])))
            # First weights and the order of the rows are drawn alike, but are not the same.
            loss = ours["losses"][-1]
            require_agreement(f"{job}: loss against {peer}", loss, their_loss, 0.1 * loss)
            target = targets[ours["simd"] == "AVX3"] if peer == "PyTorch" else 1
            yield Comparison(job, Timing(ours["seconds"][1:]), peer, theirs, target)

    def threads(self, data: Data) -> Iterator[Comparison]:
        job, peer = f"Threads: {data.name}", "neural, 1 thread"
        one = self.epoch_time(data, 1)
        yield Comparison(f"{job}, 2", self.epoch_time(data, THREADS), peer, one, 1.7)
        # The most that two threads could gain, which is less than 2 where cores share hardware.
        with ThreadPoolExecutor() as both:
            runs = list(both.map(self.epoch_time, [data, data], [1, 1]))
        halved = Timing([seconds / 2 for run in runs for seconds in run.samples])
        yield Comparison(f"{job}, two separate runs of 1 at once", halved, peer, one)
        yield Comparison(f"{job}, 8 on 2 cores", self.epoch_time(data, 8), peer, one, 1 / 1.5)
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as rival:
            try:
                crowded = self.epoch_time(data, THREADS)
            finally:
                rival.kill()
        yield Comparison(f"{job}, 2 beside a busy process", crowded, peer, one, 1 / 1.5)


def list_jobs(
    bench: Benchmark, mnist: Path, folder: Path
) -> dict[str, Callable[[], Iterator[Comparison]]]:
    def images(name: str, path: Path) -> list[Data]:
        if not any(path.glob("train-images*")):
            note(f"Leaving out {name}, which is not in {path}. --mnist names MNIST's folder.")
            return []
        return [Data(name, path)]

    digits, fashion = images("MNIST", mnist), images("Fashion-MNIST", FASHION)
    small = write_dense_rows(folder, 20_000, SMALL.widths[0])
    large = write_dense_rows(folder, 5_120, LARGE.widths[0])
    epochs = [
        *((data, SGD, (5.0, 6.0)) for data in digits),
        *((data, SGD, (2.2, 3.0)) for data in fashion),
        *((data, ADAMW, (4.0, 4.0)) for data in digits),
        (small, SMALL, (2.0, 2.0)),
        (large, LARGE, (1.0, 1.0)),
    ]
    jobs: dict[str, Callable[[], Iterator[Comparison]]] = {
        f"Epoch: {describe(*job[:2])}": partial(bench.against_peers, *job) for job in epochs
    }
    for data in digits or fashion:
        jobs[f"Threads: {data.name}"] = partial(bench.threads, data)
    return jobs


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--mnist", type=Path, default=ROOT / "data/mnist", help="MNIST's folder")
    arguments = parser.parse_args()
    pin_to_cores()
    comparisons: list[Comparison] = []
    with tempfile.TemporaryDirectory() as folder:
        bench = Benchmark(arguments.build / "bench/bench_train")
        for name, job in list_jobs(bench, arguments.mnist, Path(folder)).items():
            if arguments.only.lower() in name.lower():
                note(name)
                comparisons += job()
    print(comparison_table(comparisons))


if __name__ == "__main__":
    main()
