"""Times an epoch of two convolutional networks beside PyTorch and JAX, and on one thread."""

import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import convolution_peers as peers
import numpy as np
from convolution_peers import Network
from harness import (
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
from training import APART, FASHION, Data, OurEpochs, load
from training_peers import Floats, Labels, Recipe

# Each network, the rows of its epoch, and the least ratio to PyTorch in float32 that we aim at.
JOBS = ((peers.SMALL, 3200, 3.0), (peers.LARGER, 1280, 2.0))


def pictures_for(network: Network, rows: int) -> tuple[Floats, Labels]:
    """Fashion-MNIST's first pictures, framed and tinted where the network takes more."""
    grey, labels = load(Data("Fashion-MNIST", FASHION), 784)
    height, _, channels = network.shape
    frame = [(0, 0), *[((height - 28) // 2,) * 2] * 2, (0, 0)]
    random = np.random.default_rng(1)
    tints = random.uniform(0.5, 1, (rows, 1, 1, channels))
    noise = random.normal(0, 0.05, (rows, *network.shape))  # Leaves no zeros to skip.
    pictures = np.pad(grey[:rows].reshape(-1, 28, 28, 1), frame) * tints + noise
    return pictures.astype(np.float32), labels[:rows]


def compare(
    program: Path, network: Network, rows: int, target: float, rounds: int, folder: Path
) -> Iterator[Comparison]:
    pictures, labels = pictures_for(network, rows)
    data = Data("", folder / "pictures")
    np.column_stack([pictures.reshape(rows, -1), labels]).astype(np.float32).tofile(data.path)
    recipe = Recipe((), peers.BATCH, "adamw", peers.RATE)
    two, one, other = (OurEpochs(program, data, recipe, n, str(network)) for n in (THREADS, 1, 1))
    trainers = {"neural": two, "one": one}
    all_trainers = trainers | {
        name: start(network, pictures, labels) for name, start in peers.TRAINERS.items()
    }
    losses: dict[str, list[float]] = {name: [] for name in all_trainers}

    def train(name: str) -> None:
        losses[name].append(next(all_trainers[name]))

    with ThreadPoolExecutor() as both:
        jobs = {name: partial(train, name) for name in all_trainers}
        pair = {APART: lambda: list(both.map(next, [one, other]))}
        timings = measure_in_turn({**jobs, **pair}, rounds)
    job = f"Epoch of {rows:,} pictures, {network}"
    for peer in peers.TRAINERS:
        # First weights, dropout and the order of the rows are drawn alike, but are not the same.
        # One short epoch's loss is noisy, so the mean of all is compared.
        ours, theirs = (float(np.mean(losses[name])) for name in ("neural", peer))
        require_agreement(f"{job}: loss against {peer}", ours, theirs, 0.3 * theirs)
        aim = target if peer == "PyTorch" else 1
        yield Comparison(job, timings["neural"], peer, timings[peer], aim)
    yield Comparison(job, timings["neural"], "neural, 1 thread", timings["one"], 1.7)
    halved = Timing([seconds / 2 for seconds in timings[APART].samples])
    yield Comparison(f"{job}, {APART}", halved, "neural, 1 thread", timings["one"])


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--rounds", type=int, default=7, help="how many epochs are timed")
    arguments = parser.parse_args()
    pin_to_cores()
    program = arguments.build / "bench/bench_train"
    comparisons: list[Comparison] = []
    for network, rows, target in JOBS:
        if arguments.only.lower() in (name := f"cnn epoch, {network}"):
            note(name)
            with tempfile.TemporaryDirectory() as folder:
                where = Path(folder)
                comparisons += compare(program, network, rows, target, arguments.rounds, where)
    print(comparison_table(comparisons))


if __name__ == "__main__":
    main()
