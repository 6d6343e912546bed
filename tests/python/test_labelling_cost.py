"""How many labels it takes, with real predictions as populations. `-s` prints the figures."""

import neural
import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

POOL, RUNS, BATCH = 100_000, 60, 100


def population(folder, name):
    """Each row's score, and whether accepting it would be right."""
    if name == "ImageNet":
        rows = pd.read_csv(folder / "imagenet_timm_resnet34.csv")
        return rows["confidence"].to_numpy(), (rows["true_label"] == rows["pred_label"]).to_numpy()
    if name == "Adult":
        rows = pd.read_csv(folder / "mljar_target_prediction.csv")
        return rows["prediction"].to_numpy(), rows["target"].to_numpy() == 1
    if name == "CIFAR-10":
        scores = softmax(np.load(folder / "cifar10_resnet20_logits.npy").astype(float), axis=1)
        labels = np.load(folder / "cifar10_resnet20_targets.npy")
    else:
        scores = np.load(folder / f"{name.lower()}_test_set_pyx.npy")
        labels = np.load(folder / f"{name.lower()}_test_set_original_labels.npy")
    return scores.max(axis=1).clip(0, 1), scores.argmax(axis=1) == labels


# The labels at which an independent program in NumPy reached 80% and 90% of the best coverage.
@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "precision", "expected"),
    [
        ("CIFAR-10", 0.99, [1500, 3200]),
        ("IMDB", 0.98, [5400]),
        ("ImageNet", 0.95, [1900, 6100]),
        ("Adult", 0.95, [510, 2000]),
        ("MNIST", 0.99, [840, 900]),
    ],
)
def test_the_labels_that_it_needs(shared, name, precision, expected):
    scores, right = population(shared / "data/predictions", name)
    falling = np.argsort(-scores, kind="stable")
    precisions = right[falling].cumsum() / np.arange(1, len(scores) + 1)
    best = (np.flatnonzero(precisions >= precision)[-1] + 1) / len(scores)
    counts = np.arange(0, 1.3 * expected[-1] + BATCH, BATCH)
    coverages = np.zeros((RUNS, len(counts)))
    for run in range(RUNS):
        drawn = np.random.default_rng(run).integers(len(scores), size=POOL)
        labelling = neural.Labelling(scores[drawn], precision=precision, seed=run)
        for step in range(1, len(counts)):
            ids = labelling.next(BATCH)
            labelling.add(ids, right[drawn[ids]].astype(int))
            coverages[run, step] = labelling.choice.coverage
    mean = coverages.mean(axis=0) / best
    needed = [np.interp(share, mean, counts, right=np.inf) for share in (0.8, 0.9)[: len(expected)]]
    print(f"\n{name} at {precision:.0%}: best {best:.1%}, labels {np.round(needed, -1)}")
    assert np.all(np.array(needed) <= 1.2 * np.array(expected))
