"""usage: eval_peers.py pandas|polars FILE. Prints the per-class figures and areas of a CSV file."""

import json
import sys

KEYS = ("precision", "recall", "f1", "average_precision", "roc_auc")


def with_pandas(path: str) -> list[tuple[float, ...]]:
    import pandas as pd
    from sklearn import metrics

    table = pd.read_csv(path, engine="pyarrow")
    labels = table.pop("label").to_numpy()
    scores = table.to_numpy()
    rates = metrics.precision_recall_fscore_support(labels, scores.argmax(axis=1))[:3]
    return [
        (
            *(rate[index] for rate in rates),
            metrics.average_precision_score(labels == index, column),
            metrics.roc_auc_score(labels == index, column),
        )
        for index, column in enumerate(scores.T)
    ]


def with_polars(path: str) -> list[tuple[float, ...]]:
    import polars as pl
    from rapidstats import metrics

    table = pl.read_csv(path)
    labels = table.drop_in_place("label")
    predicted = pl.Series(table.to_numpy().argmax(axis=1))
    figures: list[tuple[float, ...]] = []
    for index, column in enumerate(table.iter_columns()):
        positive, answered = labels == index, predicted == index
        right, positives, answers = (positive & answered).sum(), positive.sum(), answered.sum()
        rates = right / answers, right / positives, 2 * right / (answers + positives)
        areas = metrics.average_precision(positive, column), metrics.roc_auc(positive, column)
        figures.append((*rates, *areas))
    return figures


if __name__ == "__main__":
    compute = {"pandas": with_pandas, "polars": with_polars}[sys.argv[1]]
    per_class = [dict(zip(KEYS, row, strict=True)) for row in compute(sys.argv[2])]
    print(json.dumps({"per_class": per_class}))
