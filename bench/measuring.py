"""Average precision and the precision-recall curve of 10 million scores, called from Python."""

from collections.abc import Callable, Iterator
from typing import Any

import harness
from harness import Comparison, measure_in_turn, require_agreement

ROWS = 10_000_000
ROUNDS = 7


def comparisons(only: str) -> Iterator[Comparison]:
    import neural.metrics
    import numpy as np
    import rapidstats
    import sklearn.metrics
    import torch
    from torchmetrics.functional.classification import binary_average_precision

    torch.set_num_threads(harness.THREADS)
    random = np.random.default_rng(0)
    labels = (random.random(ROWS) < 0.3).astype(np.int64)
    scores = (1 / (1 + np.exp(-random.normal(2.0 * labels - 1)))).astype(np.float32)

    job = "Average precision, 10 million float32 scores"
    if only.lower() in job.lower():
        flags = labels.astype(bool)  # The form in which rapidstats is fastest.
        tensors = torch.from_numpy(scores), torch.from_numpy(labels)
        calls: dict[str, Callable[[], Any]] = {
            "neural": lambda: neural.metrics.average_precision_score(labels, scores),
            "scikit-learn": lambda: sklearn.metrics.average_precision_score(labels, scores),
            "rapidstats": lambda: rapidstats.metrics.average_precision(flags, scores),
            "torchmetrics": lambda: binary_average_precision(*tensors, validate_args=False),
        }
        timings = measure_in_turn(calls, ROUNDS)
        for peer, target, tolerance in [
            ("scikit-learn", 50, 1e-9),
            ("rapidstats", 3, 1e-6),
            ("torchmetrics", 3, 1e-4),  # It sums in float32.
        ]:
            require_agreement(job, calls["neural"](), float(calls[peer]()), tolerance)
            yield Comparison(job, timings["neural"], peer, timings[peer], target)

    job = "Precision-recall curve, 10 million float32 scores"
    if only.lower() in job.lower():
        calls = {
            "neural": lambda: neural.metrics.precision_recall_curve(labels, scores),
            "scikit-learn": lambda: sklearn.metrics.precision_recall_curve(labels, scores),
        }
        for found, expected in zip(*(call() for call in calls.values()), strict=True):
            require_agreement(job, float(np.abs(found - expected).max()), 0, 1e-12)
        timings = measure_in_turn(calls, ROUNDS)
        yield Comparison(job, timings["neural"], "scikit-learn", timings["scikit-learn"], 20)


if __name__ == "__main__":
    arguments = harness.argument_parser(__doc__).parse_args()
    harness.pin_to_cores()
    print(harness.comparison_table(comparisons(arguments.only)))
