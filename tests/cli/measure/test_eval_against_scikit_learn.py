import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from scipy.stats import binomtest
from sklearn import metrics

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def near(expected):
    return pytest.approx(expected, abs=1e-9, nan_ok=True)


def figures(entries, key):
    return np.array([np.nan if entry[key] is None else entry[key] for entry in entries])


def make_rows(seed, classes):
    """Probabilities with many ties. On odd seeds rows have weights; class 1 may have no rows."""
    random = np.random.default_rng(seed)
    rows = int(random.integers(50, 3000))
    present = [index for index in range(classes) if index != 1 or seed % 3 or classes == 2]
    labels = random.choice(present, rows)
    counts = random.integers(1, 9, (rows, classes)) + 3 * np.eye(classes)[labels]
    weights = random.integers(0, 4, rows) * random.random(rows) if seed % 2 else None
    return labels, counts / counts.sum(axis=1, keepdims=True), weights


def evaluate(neural, labels, scores, weights, *flags):
    table = pd.DataFrame({"label": labels, **scores})
    if weights is not None:
        table["mass"] = weights
        flags = (*flags, "--weight", "mass")
    table.to_csv(neural.folder / "in.csv", index=False)
    return neural.json("eval", "in.csv", *flags)


def columns(matrix):
    return {f"p_{index}": column for index, column in enumerate(matrix.T)}


def check_view(result, positive, scores, weights):
    weighted = {"sample_weight": weights}
    precision = metrics.average_precision_score(positive, scores, **weighted)
    assert result["average_precision"] == near(precision)
    assert result["roc_auc"] == near(metrics.roc_auc_score(positive, scores, **weighted))
    for entry in result["thresholds"]:
        counts = metrics.confusion_matrix(positive, scores >= entry["threshold"], **weighted)
        assert [entry[key] for key in ("tn", "fp", "fn", "tp")] == near(counts.ravel().tolist())
        if weights is None:
            interval = binomtest(entry["tp"], entry["tp"] + entry["fn"]).proportion_ci()
            assert entry["recall_interval"] == near(list(interval))
        else:
            assert entry["recall_interval"] is None


@pytest.mark.parametrize("seed", range(12))
def test_a_score_a_class(neural, seed):
    classes = 3 + seed % 5
    labels, scores, weights = make_rows(seed, classes)
    result = evaluate(neural, labels, columns(scores), weights)
    predicted = scores.argmax(axis=1)
    weighted = {"sample_weight": weights}
    over_all = {"labels": list(range(classes)), **weighted}

    check_view(result, predicted == labels, scores.max(axis=1), weights)
    for key, metric in [
        ("accuracy", metrics.accuracy_score),
        ("balanced_accuracy", metrics.balanced_accuracy_score),
        ("mcc", metrics.matthews_corrcoef),
    ]:
        assert result[key] == near(metric(labels, predicted, **weighted))
    assert result["log_loss"] == near(metrics.log_loss(labels, scores, **over_all))
    assert result["brier"] == near(metrics.brier_score_loss(labels, scores, **over_all))
    confusion = metrics.confusion_matrix(labels, predicted, **over_all)
    assert np.array(result["confusion_matrix"]) == near(confusion)
    # scikit-learn lets the last of equal scores win, so it is given the columns reversed.
    top_2 = metrics.top_k_accuracy_score(classes - 1 - labels, scores[:, ::-1], **over_all)
    assert result["top_k"]["2"] == near(top_2)

    keys = ("precision", "recall", "f1", "support")
    for average in (None, "macro", "weighted"):
        expected = metrics.precision_recall_fscore_support(
            labels, predicted, average=average, zero_division=np.nan, **over_all
        )
        for key, value in zip(keys[: 3 if average else 4], expected, strict=False):
            found = result[average][key] if average else figures(result["per_class"], key)
            assert found == near(value)

    present = np.unique(labels)
    one_hot = np.eye(classes)[labels][:, present]
    for key, metric in [
        ("average_precision", metrics.average_precision_score),
        ("roc_auc", metrics.roc_auc_score),
    ]:
        each = metric(one_hot, scores[:, present], average=None, **weighted)
        assert figures(result["per_class"], key)[present] == near(each)
        for average in ("macro", "weighted"):
            expected = metric(one_hot, scores[:, present], average=average, **weighted)
            assert result[average][key] == near(expected)


@pytest.mark.parametrize("seed", range(4))
def test_one_score(neural, seed):
    labels, pairs, weights = make_rows(seed, 2)
    scores = pairs[:, 1]
    result = evaluate(neural, labels, {"score": scores}, weights)
    weighted = {"sample_weight": weights}
    check_view(result, labels == 1, scores, weights)
    assert result["accuracy"] == near(metrics.accuracy_score(labels, scores > 0.5, **weighted))
    assert result["log_loss"] == near(metrics.log_loss(labels, scores, **weighted))
    assert result["brier"] == near(metrics.brier_score_loss(labels, scores, **weighted))


@pytest.mark.parametrize("seed", range(2))
def test_logits(neural, seed):
    labels, _, weights = make_rows(seed, 4)
    logits = np.random.default_rng(seed).normal(0, 2, (len(labels), 4)) + 2 * np.eye(4)[labels]
    scores = softmax(logits, axis=1)
    top1 = evaluate(neural, labels, columns(logits), weights, "--logits")
    check_view(top1, scores.argmax(axis=1) == labels, scores.max(axis=1), weights)
    expected = metrics.log_loss(labels, scores, labels=[0, 1, 2, 3], sample_weight=weights)
    assert top1["log_loss"] == near(expected)
    of_class = evaluate(neural, labels, columns(logits), weights, "--logits", "--positive", "2")
    check_view(of_class, labels == 2, scores[:, 2], weights)
