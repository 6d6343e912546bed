"""Decides 100 million generated rows on a local Dask cluster, in bounded memory."""

import sys
import time

import dask
import dask.dataframe as dd
import harness
import neural
import numpy as np
import pandas as pd
from billion import peak_bytes
from distributed import Client, LocalCluster

ROWS_IN_A_PART = 1_000_000
MOST_BYTES = 1e9


def generate(part: int) -> pd.DataFrame:
    """Scores of two classes that are the true chances, with ids."""
    random = np.random.default_rng(part)
    score = random.random(ROWS_IN_A_PART)
    ids = part * ROWS_IN_A_PART + np.arange(ROWS_IN_A_PART)
    return pd.DataFrame({"id": ids, "p_no": 1 - score, "p_yes": score})


def main() -> None:
    parser = harness.argument_parser(__doc__)
    parser.add_argument("--parts", type=int, default=100)
    arguments = parser.parse_args()
    if arguments.only.lower() not in "dask decisions":
        return
    harness.pin_to_cores()

    sample = generate(arguments.parts)[:50_000].drop(columns="id")
    is_yes = np.random.default_rng(arguments.parts + 1).random(len(sample)) < sample.p_yes
    policy = neural.certify(
        sample.assign(label=np.where(is_yes, "yes", "no")), precision=0.9
    ).policy
    assert policy is not None
    rows = dd.from_map(generate, range(arguments.parts), meta=generate(0)[:0])
    cluster = LocalCluster(
        n_workers=harness.THREADS, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        start = time.perf_counter()
        decisions = neural.dask.apply(policy, rows, id="id", audit=0.01)
        is_accepted = decisions.decision == "accept"
        decided, accepted = dask.compute(is_accepted.count(), is_accepted.sum())
        seconds = time.perf_counter() - start
        peak = max(client.run(peak_bytes).values())

    # The confidence is even between 0.5 and 1.
    count = arguments.parts * ROWS_IN_A_PART
    limit = policy.to_dict()["rules"][0]["accept_from"]
    harness.require_agreement("rows", decided, count, 0)
    harness.require_agreement("coverage", accepted / count, 2 * (1 - limit), 3 / count**0.5)
    cells = [f"{count:,}", harness.format_seconds(seconds), f"{peak / 1e6:.0f} MB"]
    print(harness.markdown_table(["Rows", "Time", "Peak memory a worker"], [cells]))
    if peak >= MOST_BYTES:
        sys.exit(f"Missed: under {MOST_BYTES / 1e9:g} GB.")


if __name__ == "__main__":
    main()
