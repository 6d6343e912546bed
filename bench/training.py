"""Times training beside PyTorch, JAX and scikit-learn, and on different numbers of threads."""

import gzip
import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from subprocess import PIPE
from typing import Any, Self

import numpy as np
import training_peers as peers
from harness import (
    ROOT,
    THREADS,
    Comparison,
    Timing,
    argument_parser,
    comparison_table,
    measure_in_turn,
    note,
    pin_to_cores,
    require_agreement,
)
from training_peers import Floats, Labels, Recipe

FASHION = Path("/usr/share/datasets/fashion-mnist")
SGD = Recipe((784, 300, 10), 100, "sgd", 0.1)
ADAMW = Recipe((784, 300, 10), 100, "adamw", 0.001)
SMALL = Recipe((100, 256, 256, 10), 32, "sgd", 0.02)
LARGE = Recipe((784, 1024, 1024, 10), 256, "sgd", 0.02)
ROUNDS = 7
COMPARED_EPOCH = 3  # Later losses are so small that chance sets them apart.
APART = "two separate runs of 1 at once"
HELD = "both held to AVX2"
# PyTorch's own kernels, oneDNN's and MKL's each read one of these as they load.
ONLY_AVX2 = {
    "ATEN_CPU_CAPABILITY": "avx2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
}


@dataclass(frozen=True)
class Data:
    name: str
    path: Path


def read_idx(folder: Path, name: str, header_bytes: int) -> Any:
    path = min(folder.glob(f"{name}*-ubyte*"))
    content = path.read_bytes()
    content = gzip.decompress(content) if path.suffix == ".gz" else content
    return np.frombuffer(content, np.uint8, offset=header_bytes)


@cache
def load(data: Data, features: int) -> tuple[Floats, Labels]:
    if data.path.is_file():
        table = np.fromfile(data.path, np.float32).reshape(-1, features + 1)
        return table[:, :-1].copy(), table[:, -1].astype(np.int64)
    pixels = read_idx(data.path, "train-images", 16).reshape(-1, features)
    return pixels * np.float32(1 / 255), read_idx(data.path, "train-labels", 8).astype(np.int64)


def write_dense_rows(folder: Path, rows: int, features: int) -> Data:
    """Normal draws, so with no zeros, labelled by a random linear rule."""
    random = np.random.default_rng(2)
    values = random.standard_normal((rows, features))
    labels = (values @ random.standard_normal((features, 10))).argmax(axis=1)
    path = folder / f"dense{features}"
    np.column_stack([values, labels]).astype(np.float32).tofile(path)
    return Data(f"{rows:,} dense rows", path)


def describe(data: Data, recipe: Recipe) -> str:
    optimizer = "SGD" if recipe.optimizer == "sgd" else "AdamW"
    return f"{data.name}, {'-'.join(map(str, recipe.widths))}, batch {recipe.batch}, {optimizer}"


class OurEpochs:
    """Like a peer's trainer: `next` runs an epoch and gives its loss."""

    def __init__(
        self,
        program: Path,
        data: Data,
        recipe: Recipe,
        threads: int,
        network: str = "",
        only_avx2: bool = False,
    ) -> None:
        widths = network or "-".join(map(str, recipe.widths))
        command = [program, data.path, widths, recipe.optimizer, recipe.rate, recipe.batch, threads]
        command += ["avx2"] if only_avx2 else []
        process = subprocess.Popen(list(map(str, command)), stdin=PIPE, stdout=PIPE, bufsize=0)
        assert process.stdin and process.stdout
        self._orders, self._answers = process.stdin, process.stdout
        self.simd = self._answers.readline().decode().strip()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> float:
        self._orders.write(b"\n")
        return float(self._answers.readline())


def against_peers(
    program: Path, data: Data, recipe: Recipe, targets: tuple[float, float]
) -> Iterator[Comparison]:
    """`targets` are the ratios to PyTorch with AVX2 and with AVX-512."""
    ours = OurEpochs(program, data, recipe, THREADS)
    rows = load(data, recipe.widths[0])
    trainers = {"neural": ours} | {name: run(recipe, *rows) for name, run in peers.TRAINERS.items()}
    losses: dict[str, list[float]] = {name: [] for name in trainers}

    def train(name: str) -> None:
        losses[name].append(next(trainers[name]))

    timings = measure_in_turn({name: partial(train, name) for name in trainers}, ROUNDS)
    job = f"Epoch: {describe(data, recipe)}"
    for peer in peers.TRAINERS:
        # First weights and the order of the rows are drawn alike, but are not the same.
        loss, their_loss = (losses[name][COMPARED_EPOCH] for name in ("neural", peer))
        require_agreement(f"{job}: loss against {peer}", loss, their_loss, 0.1 * loss)
        target = targets[ours.simd == "AVX3"] if peer == "PyTorch" else 1
        yield Comparison(job, timings["neural"], peer, timings[peer], target)


@cache
def pytorch_held_to_avx2(data: Data) -> Iterator[float]:
    """For a process that has not imported PyTorch yet."""
    os.environ.update(ONLY_AVX2)
    import torch

    if (capability := torch.backends.cpu.get_cpu_capability()) != "AVX2":
        raise RuntimeError(f"PyTorch runs on {capability}, not on AVX2.")
    return peers.pytorch_epochs(SGD, *load(data, SGD.widths[0]))


def next_held_epoch(data: Data) -> float:
    return next(pytorch_held_to_avx2(data))


def against_pytorch_on_avx2(program: Path, data: Data) -> Iterator[Comparison]:
    job = f"Epoch: {describe(data, SGD)}, {HELD}"
    ours = OurEpochs(program, data, SGD, THREADS, only_avx2=True)
    if ours.simd != "AVX2":
        note(f"Leaving out {job}: this processor has no AVX2.")
        return
    losses: list[float] = []
    theirs: list[float] = []
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as peer:
        jobs = {
            "neural": lambda: losses.append(next(ours)),
            "PyTorch": lambda: theirs.append(peer.submit(next_held_epoch, data).result()),
        }
        timings = measure_in_turn(jobs, ROUNDS)
    loss = losses[COMPARED_EPOCH]
    require_agreement(f"{job}: loss against PyTorch", loss, theirs[COMPARED_EPOCH], 0.1 * loss)
    yield Comparison(job, timings["neural"], "PyTorch", timings["PyTorch"], 6.0)


def against_one_thread(program: Path, data: Data) -> Iterator[Comparison]:
    one, other, two, eight = (OurEpochs(program, data, SGD, count) for count in (1, 1, THREADS, 8))
    spin = [sys.executable, "-c", "while True: pass"]
    with subprocess.Popen(spin) as rival, ThreadPoolExecutor() as both:

        def crowded() -> None:
            rival.send_signal(signal.SIGCONT)
            next(two)
            rival.send_signal(signal.SIGSTOP)

        jobs: dict[str, Callable[[], object]] = {
            "2 beside a busy process": crowded,
            "1": partial(next, one),
            "2": partial(next, two),
            "8 on 2 cores": partial(next, eight),
            "pair": lambda: list(both.map(next, [one, other])),
        }
        try:
            timings = measure_in_turn(jobs, 2 * ROUNDS)
        finally:
            rival.kill()
    # The most that two threads could gain, which is less than 2 where cores share hardware.
    timings[APART] = Timing([seconds / 2 for seconds in timings["pair"].samples])
    targets = {"2": 1.7, APART: None, "8 on 2 cores": 1 / 1.5, "2 beside a busy process": 1 / 1.5}
    for name, target in targets.items():
        job = f"Threads: {data.name}, {name}"
        yield Comparison(job, timings[name], "neural, 1 thread", timings["1"], target)


def list_jobs(
    program: Path, mnist: Path, folder: Path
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
        *((data, SGD, (6.0, 6.0)) for data in digits),
        *((data, SGD, (2.2, 3.0)) for data in fashion),
        *((data, ADAMW, (4.0, 4.0)) for data in digits),
        (small, SMALL, (2.0, 2.0)),
        (large, LARGE, (1.0, 1.0)),
    ]
    jobs: dict[str, Callable[[], Iterator[Comparison]]] = {
        f"Epoch: {describe(*job[:2])}": partial(against_peers, program, *job) for job in epochs
    }
    for data in digits:
        name = f"Epoch: {describe(data, SGD)}, {HELD}"
        jobs[name] = partial(against_pytorch_on_avx2, program, data)
    for data in digits or fashion:
        jobs[f"Threads: {data.name}"] = partial(against_one_thread, program, data)
    return jobs


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--mnist", type=Path, default=ROOT / "data/mnist", help="MNIST's folder")
    arguments = parser.parse_args()
    pin_to_cores()
    comparisons: list[Comparison] = []
    with tempfile.TemporaryDirectory() as folder:
        program = arguments.build / "bench/bench_train"
        for name, job in list_jobs(program, arguments.mnist, Path(folder)).items():
            if arguments.only.lower() in name.lower():
                note(name)
                comparisons += job()
    print(comparison_table(comparisons))


if __name__ == "__main__":
    main()
