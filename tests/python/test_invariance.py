"""The order of a table's rows and columns, and its format, change no figure and no prediction."""

import neural
import numpy as np
import pandas as pd
import pytest

SAVERS = {
    "a.csv": lambda table, path: table.to_csv(path, index=False),
    "b.csv": lambda table, path: table.to_csv(path, index=False, sep=";", decimal=","),
    "a.tsv.gz": lambda table, path: table.to_csv(path, index=False, sep="\t"),
    "a.csv.zip": lambda table, path: table.to_csv(path, index=False),
    "a.jsonl": lambda table, path: table.to_json(path, orient="records", lines=True),
    "a.json": lambda table, path: table.to_json(path, orient="split", index=False),
    "a.npz": lambda table, path: np.savez(path, **{c: np.array(table[c].tolist()) for c in table}),
    "a.parquet": lambda table, path: table.to_parquet(path, index=False),
    "a.feather": lambda table, path: table.reset_index(drop=True).to_feather(path),
    "a.xlsx": lambda table, path: table.to_excel(path, index=False),
}


def shuffled(table, random):
    return table.iloc[random.permutation(len(table)), random.permutation(table.shape[1])]


def random_predictions(random, layout):
    rows = int(random.integers(40, 200))
    classes = np.array(["ash", "elm", "oak"] if layout != "one score" else [0, 1])
    truth = random.integers(len(classes), size=rows)
    odds = np.exp(random.normal(size=(rows, len(classes))) + 1.5 * np.eye(len(classes))[truth])
    scores = (odds / odds.sum(axis=1, keepdims=True)).round(6)
    table = pd.DataFrame({"id": [f"r{i}" for i in range(rows)], "label": classes[truth]})
    if layout == "one score":
        return table.assign(score=scores[:, 1], prediction=(scores[:, 1] > 0.3).astype(int))
    if layout == "confidence":
        return table.assign(prediction=classes[scores.argmax(1)], confidence=scores.max(1))
    return table.assign(**{f"p_{name}": scores[:, i] for i, name in enumerate(classes)})


def figures(result):
    """Each figure under a name that does not depend on the order of the classes."""
    keys = "rows", "accuracy", "average_precision", "roc_auc", "aurc", "ece", "log_loss", "mcc"
    found = {key: result[key] for key in keys}
    found |= {(c["class"], key): c[key] for c in result["per_class"] for key in c if key != "class"}
    found |= {
        (at["threshold"], key): at[key] for at in result["thresholds"] for key in ("tp", "fp")
    }
    found = {key: value for key, value in found.items() if value is not None}
    return found | {mistake["id"]: mistake["confidence"] for mistake in result["mistakes"]}


@pytest.mark.parametrize("layout", ["a score a class", "one score", "confidence"])
@pytest.mark.parametrize("seed", range(3))
def test_no_figure_changes(layout, seed, tmp_path):
    random = np.random.default_rng(seed)
    table = random_predictions(random, layout)
    expected = figures(neural.evaluate(table, id="id").to_dict())
    for name, save in SAVERS.items():
        save(shuffled(table, random), tmp_path / name)
        found = figures(neural.evaluate(tmp_path / name, id="id").to_dict())
        assert found == pytest.approx(expected, rel=1e-12), name


def test_no_prediction_changes(pip_command, tmp_path):
    random = np.random.default_rng(4)
    table = pd.DataFrame(
        {
            "id": [f"r{i}" for i in range(150)],
            "size": random.normal(5, 2, 150).round(3),
            "count": random.integers(3000, size=150),
            "coat": random.choice(["grey", "tabby, striped", "écru"], 150),
            "day": random.choice(pd.date_range("2024-01-01", periods=90).strftime("%F"), 150),
        }
    )
    table.assign(y=table["size"] > 5).to_csv(tmp_path / "train.csv", index=False)
    pip_command("train", "train.csv", "--id", "id", "--hidden", 8, "--epochs", 3)
    answers = set()
    for name, save in SAVERS.items():
        save(shuffled(table, random), tmp_path / name)
        lines = pip_command("predict", "run/model.safetensors", name, "--id", "id").stdout
        answers.add(frozenset(lines.splitlines()))
    assert [len(lines) for lines in answers] == [151]
