"""Average precision and the precision-recall curve of 10 million scores, called from Python."""

import functools
from collections.abc import Callable, Iterator
from typing import Any

import harness
from harness import Comparison, measure, require_agreement

ROWS = 10_000_000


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
    if only in job:
        flags = labels.astype(bool)  # The form in which rapidstats is fastest.
        tensors = torch.from_numpy(scores), torch.from_numpy(labels)
        ours = measure(lambda: neural.metrics.average_precision_score(labels, scores), 11)
        answer = float(neural.metrics.average_precision_score(labels, scores))
        peers: list[tuple[str, float, float, Callable[[], Any]]] = [
            (
                "scikit-learn",
                50,
                1e-9,
                lambda: sklearn.metrics.average_precision_score(labels, scores),
            ),
            ("rapidstats", 3, 1e-6, lambda: rapidstats.metrics.average_precision(flags, scores)),
            (
                "torchmetrics",
                3,
                1e-4,
                lambda: binary_average_precision(*tensors, validate_args=False),
            ),
        ]
        for peer, target, tolerance, call in peers:
            require_agreement(job, answer, float(call()), tolerance)
            yield Comparison(job, ours, peer, measure(call, 3, warm_ups=0), target)

    job = "Precision-recall curve, 10 million float32 scores"
    if only in job:
        calls = [
            functools.partial(module.precision_recall_curve, labels, scores)
            for module in (neural.metrics, sklearn.metrics)
        ]
        for found, expected in zip(*(call() for call in calls), strict=True):
            require_agreement(job, float(np.abs(found - expected).max()), 0, 1e-12)
        yield Comparison(job, measure(calls[0], 7), "scikit-learn", measure(calls[1], 3, 0), 20)


if __name__ == "__main__":
    arguments = harness.argument_parser(__doc__).parse_args()
    harness.pin_to_cores()
    print(harness.comparison_table(comparisons(arguments.only)))
