"""What one would write in place of `neural train tickets.csv`, for text.py.

As a program it is the whole job that is timed: read, train, save the model, score the test rows.
"""

import argparse
import csv
import json
import pickle
import re
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

THREADS = 2


class TfIdf:
    """Words, pairs of words and n-grams of characters, into logistic regression."""

    SETTINGS: tuple[dict[str, Any], ...] = ({"C": 10}, {"C": 100})

    def __init__(self, texts: list[str], labels: list[int], settings: dict[str, Any]) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import make_pipeline, make_union

        words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
        characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 5), sublinear_tf=True)
        linear = LogisticRegression(max_iter=1000, **settings)
        self.model = make_pipeline(make_union(words, characters), linear).fit(texts, labels)

    def probabilities(self, texts: list[str]) -> Any:
        return self.model.predict_proba(texts)

    def save(self, path: Path) -> None:
        path.write_bytes(pickle.dumps(self.model))


class FastText:
    SETTINGS: tuple[dict[str, Any], ...] = (
        {"epoch": 25, "lr": 1.0, "wordNgrams": 2},
        {"epoch": 25, "lr": 1.0, "wordNgrams": 2, "minn": 3, "maxn": 5},
        {"epoch": 50, "lr": 1.0},
    )

    def __init__(self, texts: list[str], labels: list[int], settings: dict[str, Any]) -> None:
        import fasttext

        self.classes = max(labels) + 1
        with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
            for text, label in zip(texts, labels, strict=True):
                print(f"__label__{label}", self.spaced(text), file=file)
            file.flush()
            self.model = fasttext.train_supervised(
                file.name, bucket=200_000, thread=THREADS, verbose=0, **settings
            )

    @staticmethod
    def spaced(text: str) -> str:
        """It splits at spaces alone, so punctuation and Japanese characters get some."""
        return " ".join(re.findall(r"[^\W\u3040-\u9fff]+|\S", text.lower()))

    def probabilities(self, texts: list[str]) -> Any:
        table = np.zeros((len(texts), self.classes))
        for row, text in zip(table, texts, strict=True):
            # Its public predict gives every class the same probability under NumPy 2.
            for share, name in self.model.f.predict(self.spaced(text) + "\n", -1, 0.0, "strict"):
                row[int(name.removeprefix("__label__"))] = share
        return table / table.sum(axis=1, keepdims=True)

    def save(self, path: Path) -> None:
        self.model.save_model(str(path))


PEERS: dict[str, type[TfIdf | FastText]] = {
    "TF-IDF with logistic regression": TfIdf,
    "fastText, tuned": FastText,
}


def read_rows(path: Path) -> tuple[list[str], list[int]]:
    """The texts, and each label's place among the sorted labels."""
    with path.open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    places = {name: i for i, name in enumerate(sorted({row["label"] for row in rows}))}
    return [row["text"] for row in rows], [places[row["label"]] for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("settings", type=json.loads)
    for name in ("train", "test", "out"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    model = PEERS[arguments.peer](*read_rows(arguments.train), arguments.settings)
    model.save(arguments.out / "model")
    np.save(arguments.out / "scores.npy", model.probabilities(read_rows(arguments.test)[0]))


if __name__ == "__main__":
    main()
