"""Times `neural train --model cnn` from start to end beside a plain recipe in PyTorch.

It takes many minutes, so `make bench` runs it only with ONLY=recipe, or ONLY='long recipe' for the
longer recipes of docs/methods.md.
"""

import sys
import tarfile
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import harness
from training import FASHION

SHARED = harness.ROOT.parent / "shared/data"
HEADINGS = ["Recipe", "Test accuracy", "Certified coverage", "Time", "PyTorch's time over it"]


@dataclass(frozen=True)
class Job:
    name: str
    precision: float  # At which the holdout certifies a threshold.
    peer_flags: str  # For recipe_peer.py.
    long_flags: str


JOBS = (
    Job(
        "Fashion-MNIST",
        0.99,
        "--epochs 8",
        "--blocks 32,32p,64,64p --hidden 256 --epochs 24 --shift 1 --flip",
    ),
    Job(
        "MNIST",
        0.99,
        "--epochs 8 --shift 2",
        "--blocks 32p,64,64p,128p --hidden 256 --epochs 24 --augment",
    ),
    Job("CIFAR-10", 0.95, "--epochs 12 --shift 4 --flip", ""),
)


def timed_json(*command: object) -> tuple[Any, float]:
    start = time.perf_counter()
    return harness.run_json(*command), time.perf_counter() - start


def our_row(program: Path, job: Job, data: Path, flags: str, out: Path) -> tuple[list[str], float]:
    threads = ["--threads", harness.THREADS]
    command = [program, "train", data, "--model", "cnn", *flags.split(), "--out", out, *threads]
    result, seconds = timed_json(*command, "--json")
    target = ["--precision", job.precision]
    choice = harness.run_json(program, "threshold", out / "holdout.csv", *target, "--json")
    accuracy, coverage = result["test"]["accuracy"], choice["coverage"]
    cells = [f"{job.name}, `{flags}`", f"{accuracy:.2%}", f"{coverage:.1%} at {job.precision:.0%}"]
    return [*cells, harness.format_seconds(seconds)], seconds


def rows_of_defaults(
    program: Path, job: Job, data: Path, seeds: list[int], out: Path
) -> list[list[str]]:
    peer = Path(__file__).with_name("recipe_peer.py")
    theirs, their_seconds = timed_json(sys.executable, peer, data, *job.peer_flags.split())
    time_cell = harness.format_seconds(their_seconds)
    rows = [[f"{job.name}, PyTorch", f"{theirs['accuracy']:.2%}", "", time_cell, ""]]
    for seed in seeds:
        cells, seconds = our_row(program, job, data, f"--seed {seed}", out)
        ratio = their_seconds / seconds
        rows.append([*cells, f"{ratio:.2f}x; target 2x, {'met' if ratio >= 2 else 'missed'}"])
    return rows


def main() -> None:
    parser = harness.argument_parser(__doc__)
    parser.add_argument("--mnist", type=Path, default=SHARED / "mnist", help="MNIST's folder")
    cifar = SHARED / "images/cifar10-jpeg.tar.xz"
    parser.add_argument("--cifar", type=Path, default=cifar, help="a folder of JPEGs, or its tar")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    arguments = parser.parse_args()
    harness.pin_to_cores()
    program, only = arguments.build / "neural", arguments.only.lower()
    is_long = only.startswith("long")
    rows: list[list[str]] = []
    for job, data in zip(JOBS, (FASHION, arguments.mnist, arguments.cifar), strict=True):
        name = f"{'long ' * is_long}recipe {job.name.lower()}"
        if only not in name or (is_long and not job.long_flags):
            continue
        if not data.exists():
            harness.note(f"Leaving out {job.name}, which is not at {data}.")
            continue
        with tempfile.TemporaryDirectory() as folder:
            out, unpacked = Path(folder, "run"), Path(folder, "pictures")
            if data.is_file():
                with tarfile.open(data) as archive:
                    archive.extractall(unpacked)
            source = unpacked if data.is_file() else data
            if is_long:
                rows.append([*our_row(program, job, source, job.long_flags, out)[0], ""])
            else:
                rows += rows_of_defaults(program, job, source, arguments.seeds, out)
    print(harness.markdown_table(HEADINGS, rows))


if __name__ == "__main__":
    main()
