"""What looking for related rows adds to reading them, in a large set and in a tenth of it."""

import io
import statistics
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import harness
from harness import format_seconds, markdown_table

PICTURES = harness.ROOT.parent / "shared/data/images/cifar10-jpeg.tar.xz"
COLUMNS = 20


def write_table(folder: Path, rows: int) -> Path:
    """Six rows a customer, and every tenth row a copy of the one before."""
    import numpy as np
    import polars as pl

    random = np.random.default_rng(0)
    values = random.standard_normal((rows, COLUMNS), np.float32)
    customers = random.integers(rows // 6, size=rows)
    values[1::10], customers[1::10] = values[::10], customers[::10]
    table = pl.DataFrame(values, schema=[f"x{index}" for index in range(COLUMNS)])
    table = table.with_columns(customer_id=customers, label=(pl.col("x0") > 0).cast(pl.Int8))
    table.write_csv(folder / "rows.csv")
    return folder / "rows.csv"


def write_pictures(folder: Path, count: int) -> Path:
    """CIFAR-10's, with every tenth replaced by a brighter copy of the one before."""
    from PIL import Image, ImageEnhance

    for name in "01":
        (folder / name).mkdir()
    with tarfile.open(PICTURES, "r|xz") as archive:
        files = (archive.extractfile(member) for member in archive if member.name.endswith(".jpg"))
        last = b""
        for index, file in zip(range(count), filter(None, files), strict=False):
            path = folder / f"{2 * index // count}/{index}.jpg"
            if index % 10 == 1:
                ImageEnhance.Brightness(Image.open(io.BytesIO(last))).enhance(1.1).save(path)
            else:
                path.write_bytes(last := file.read())
    return folder


def measure(build: Path, name: str, write: Callable[[Path, int], Path], count: int) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        path = write(Path(scratch), count)
        program = build / "bench/bench_related"
        runs = [harness.run_json(program, path, harness.THREADS) for _ in range(5)]
    reading = statistics.median(run["reading"] for run in runs)
    added = statistics.median(run["keeping"] + run["finding"] for run in runs)
    times = [format_seconds(reading), format_seconds(added), f"{added / reading:.0%}"]
    return [f"{count:,} {name}", f"{runs[0]['groups']:,}", *times]


def main(build: Path) -> None:
    sets: list[tuple[str, Any, int]] = [
        (f"rows of {COLUMNS} numbers and a customer", write_table, 1_000_000)
    ]
    if PICTURES.exists():
        sets.append(("JPEG files of 32 x 32", write_pictures, 60_000))
    rows = [
        measure(build, name, write, count)
        for name, write, most in sets
        for count in (most // 10, most)
    ]
    print(markdown_table(["Data", "Groups", "Reading", "Finding related rows", "Added"], rows))


if __name__ == "__main__":
    arguments = harness.argument_parser(__doc__).parse_args()
    harness.pin_to_cores()
    if arguments.only.lower() in "related rows":
        main(arguments.build)
