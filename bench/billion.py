"""Evaluates a billion generated rows on a local Dask cluster, in bounded memory."""

import math
import resource
import sys
import time

import dask.array as da
import harness
import neural
import numpy as np
from distributed import Client, LocalCluster
from numpy.typing import NDArray

ROWS_IN_A_PART = 4_000_000
POSITIVE_SHARE = 0.3
SEPARATION = 1.5  # Between the two classes' mean logits, in standard deviations.
MOST_BYTES = 1e9
WIDEST_BOUNDS = 1e-4
ROW = np.dtype([("label", np.bool_), ("score", np.float32)], align=True)


def generate(block_info: dict[None, dict[str, tuple[int]]]) -> NDArray[np.void]:
    (seed,), (count,) = block_info[None]["chunk-location"], block_info[None]["chunk-shape"]
    random, rows = np.random.default_rng(seed), np.empty(count, ROW)
    rows["label"] = random.random(count, np.float32) < POSITIVE_SHARE
    logits = random.standard_normal(count, np.float32) + np.float32(SEPARATION) * rows["label"]
    rows["score"] = 1 / (1 + np.exp(-logits))
    return rows


def peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def main() -> None:
    parser = harness.argument_parser(__doc__)
    parser.add_argument("--rows", type=lambda text: int(float(text)), default=10**9)
    arguments = parser.parse_args()
    if arguments.only.lower() not in "dask billion":
        return
    count = arguments.rows
    harness.pin_to_cores()

    chunks = da.core.normalize_chunks(ROWS_IN_A_PART, (count,))
    rows = da.map_blocks(generate, chunks=chunks, meta=np.empty(0, ROW))
    cluster = LocalCluster(
        n_workers=harness.THREADS, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        start = time.perf_counter()
        result = neural.dask.evaluate(rows["label"], rows["score"], client=client).to_dict()
        seconds = time.perf_counter() - start
        peak = max(client.run(peak_bytes).values())

    # The area of two normal populations is known; a sample strays by less than 1 / sqrt(rows).
    known_area = (1 + math.erf(SEPARATION / 2)) / 2
    harness.require_agreement("rows", result["rows"], count, 0)
    harness.require_agreement("ROC AUC", result["roc_auc"], known_area, 3 / math.sqrt(count))

    widths = [np.ptp(result[f"{area}_bounds"]) for area in ("average_precision", "roc_auc")]
    headings = ["Rows", "Time", "Peak memory a worker", "Width of AP bounds", "Of ROC AUC bounds"]
    cells = [f"{count:,}", harness.format_seconds(seconds), f"{peak / 1e6:.0f} MB"]
    print(harness.markdown_table(headings, [cells + [f"{width:.1e}" for width in widths]]))
    if peak >= MOST_BYTES or max(widths) > WIDEST_BOUNDS:
        sys.exit(f"Missed: under {MOST_BYTES / 1e9:g} GB, and bounds {WIDEST_BOUNDS:g} apart.")


if __name__ == "__main__":
    main()
