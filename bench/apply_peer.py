"""usage: apply_peer.py THREADS PEER POLICY FILE OUT. Applies a threshold for each class."""

import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Job:
    columns: list[str]
    classes: list[str]
    thresholds: list[float]
    source: str
    out: str
    threads: int


def with_polars(job: Job) -> None:
    os.environ["POLARS_MAX_THREADS"] = str(job.threads)
    import polars as pl

    scan = pl.scan_parquet if job.source.endswith(".parquet") else pl.scan_csv
    confidence = pl.col("confidence")
    best = pl.coalesce(
        pl.when(pl.col(name) == confidence).then(pl.lit(i, pl.UInt32))
        for i, name in enumerate(job.columns)
    )
    accepted = confidence >= pl.lit(pl.Series(job.thresholds)).gather(pl.col("best"))
    decided = (
        scan(job.source)
        .with_columns(confidence=pl.max_horizontal(job.columns))
        .with_columns(best=best)
        .select(
            "id",
            prediction=pl.lit(pl.Series(job.classes)).gather(pl.col("best")),
            confidence=confidence,
            decision=pl.when(accepted).then(pl.lit("accept")).otherwise(pl.lit("review")),
        )
    )
    decided.sink_csv(job.out)


def with_duckdb(job: Job) -> None:
    import duckdb

    def of_best(values: list[str]) -> str:
        cases = (f"WHEN {name} THEN {v}" for name, v in zip(job.columns, values, strict=True))
        return f"CASE confidence {' '.join(cases)} END"

    prediction = of_best([f"'{name}'" for name in job.classes])
    threshold = of_best([f"'{value}'::DOUBLE" for value in job.thresholds])
    duckdb.connect(config={"threads": job.threads}).execute(f"""
        COPY (
            SELECT id, {prediction} AS prediction, confidence,
                   CASE WHEN confidence >= {threshold} THEN 'accept' ELSE 'review' END AS decision
            FROM (SELECT *, greatest({", ".join(job.columns)}) AS confidence FROM '{job.source}')
        ) TO '{job.out}'""")


def with_pandas(job: Job) -> None:
    import numpy as np
    import pandas as pd

    table = pd.read_csv(job.source, engine="pyarrow")
    scores = table[job.columns].to_numpy()
    best, confidence = scores.argmax(axis=1), scores.max(axis=1)
    accepted = confidence >= np.array(job.thresholds)[best]
    decided = {
        "id": table["id"],
        "prediction": pd.Categorical.from_codes(best, job.classes),
        "confidence": confidence,
        "decision": pd.Categorical.from_codes(accepted.astype(int), ["review", "accept"]),
    }
    pd.DataFrame(decided).to_csv(job.out, index=False)


if __name__ == "__main__":
    threads, peer, policy_file, source, out = sys.argv[1:]
    policy = json.loads(Path(policy_file).read_text())
    limits = [rule["accept_from"] for rule in policy["rules"]]
    thresholds = [float("inf") if limit is None else limit for limit in limits]
    scores = policy["scores"]
    job = Job(scores["columns"], scores["classes"], thresholds, source, out, int(threads))
    {"Polars": with_polars, "DuckDB": with_duckdb, "pandas": with_pandas}[peer](job)
    print(json.dumps({"out": out}))
