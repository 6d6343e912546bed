"""usage: eval_peers.py pandas|polars|tags FILE. Prints the figures and areas of each class."""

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


def with_tags(path: str) -> list[tuple[float, ...]]:
    """Each tag's figures, and then those of all together."""
    import pandas as pd
    from sklearn import metrics

    table = pd.read_csv(path, engine="pyarrow")
    truth, scores = (table.filter(regex=f"^{prefix}_").to_numpy() for prefix in "yp")
    each, pooled = (
        (
            *metrics.precision_recall_fscore_support(truth, scores >= 0.5, average=average)[:3],
            metrics.average_precision_score(truth, scores, average=average),
            metrics.roc_auc_score(truth, scores, average=average),
        )
        for average in (None, "micro")
    )
    return [*zip(*each, strict=True), pooled]


if __name__ == "__main__":
    compute = {"pandas": with_pandas, "polars": with_polars, "tags": with_tags}[sys.argv[1]]
    per_class = [dict(zip(KEYS, row, strict=True)) for row in compute(sys.argv[2])]
    print(json.dumps({"per_class": per_class}))
