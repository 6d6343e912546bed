"""The defaults reach their figures on real data."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.metrics import precision_recall_curve
from sklearn.model_selection import ShuffleSplit
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

pytestmark = pytest.mark.slow

FASHION = Path("/usr/share/datasets/fashion-mnist")

# A child's peak memory starts at its parent's, so a small parent must start the one we measure.
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)
"""


@pytest.mark.parametrize("seed", [1, 2, 3, 4, 5])
def test_mnist(neural, shared, read, seed):
    train = [neural.path, "train", shared / "data/mnist", "--seed", str(seed)]
    peak = int(
        subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, *train], cwd=neural.folder)
    )
    rows = read("run/predictions.csv")
    scores = rows.filter(like="p_").to_numpy()
    right = scores.argmax(axis=1) == rows.label
    precision, recall, _ = precision_recall_curve(right, scores.max(axis=1))
    best_recall = recall[precision >= 0.99].max()
    print(f"accuracy {right.mean():.2%}, recall {best_recall:.2%}, {peak / 1e6:.0f} MB")
    assert right.mean() >= 0.98 and best_recall >= 0.98 and peak < 150e6


@pytest.mark.skipif(not FASHION.is_dir(), reason="needs Debian's dataset-fashion-mnist")
def test_fashion_mnist(neural):
    accuracy = neural.json("train", FASHION)["test"]["accuracy"]
    print(f"accuracy {accuracy:.2%}")
    assert accuracy >= 0.885


def scaled_mlp(seed):
    columns = make_column_transformer(
        (
            make_pipeline(SimpleImputer(), StandardScaler()),
            make_column_selector(dtype_include="number"),
        ),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    return make_pipeline(columns, MLPClassifier(random_state=seed))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("name", "separator", "label", "ids"),
    [
        ("penguins.csv", ",", "species", []),
        ("breast_cancer_brca.csv", ",", "y", ["rownames"]),
        ("winequality-red.csv", ";", "quality", []),
    ],
)
def test_tables_match_scikit_learn(neural, shared, name, separator, label, ids):
    frame = pd.read_csv(shared / "data/tabular" / name, sep=separator)
    x, y = frame.drop(columns=[label, *ids]), frame[label]
    flags = ["--label", label, *(["--ignore", *ids] if ids else [])]
    ours, theirs = [], []
    for seed, (train, test) in enumerate(ShuffleSplit(10, test_size=0.2, random_state=0).split(x)):
        frame.iloc[train].to_csv(neural.folder / "train.csv", index=False)
        frame.iloc[test].to_csv(neural.folder / "test.csv", index=False)
        result = neural.json("train", "train.csv", "--test", "test.csv", *flags)
        ours.append(result["test"]["accuracy"])
        # The peer trains on all of these rows, while we hold some out.
        peer = scaled_mlp(seed).fit(x.iloc[train], y.iloc[train])
        theirs.append(peer.score(x.iloc[test], y.iloc[test]))
    print(f"neural {np.mean(ours):.2%}, scikit-learn {np.mean(theirs):.2%}")
    assert np.mean(ours) >= np.mean(theirs) - 0.02
