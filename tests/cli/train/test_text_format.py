"""A stored text model gives what docs/methods.md and docs/formats.md say, in plain Python."""

import json
import re
import unicodedata
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from safetensors import safe_open

MODEL = Path(__file__).resolve().parents[2] / "fixtures/model-text-v3.safetensors"
STEP, MASK = 0x9E3779B97F4A7C15, 2**64 - 1


def mix(bits):
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits & MASK ^ (bits & MASK) >> shift) * factor & MASK
    return bits ^ bits >> 31


def hash_pair(first, second):
    return mix(mix(mix(first + STEP) + second) + STEP)


def absorb(state, values):
    for value in values:
        state = (state ^ value) * STEP & MASK
        state ^= state >> 32
    return state


def word_ngrams(words):
    keys = []
    for data in map(str.encode, words):
        eights = [int.from_bytes(data[i : i + 8], "little") for i in range(0, len(data), 8)]
        keys.append(hash_pair(absorb(hash_pair(0, len(data)), eights), 0) | 1)
    return keys + [hash_pair(*pair) | 1 for pair in pairwise([0, *keys, 0])]


def character_ngrams(words):
    for word in (word for word in words if len(word) > 1):
        codes = [int.from_bytes(letter.encode(), "big") for letter in f" {word} "]
        for size in range(2, 6):
            for i in range(len(codes) - size + 1):
                yield absorb(int.from_bytes(b"charactr", "big"), codes[i : i + size]) | 1


def probabilities(text, tensors, scorer):
    digits, rarities = tensors["column1.ngrams"].astype(np.uint64), tensors["column1.rarities"]
    places = {int(key): i for i, key in enumerate(digits @ 2 ** np.uint64([0, 16, 32, 48]))}
    words = re.findall(r"[^\W\u3400-\u9fff]+|\S", unicodedata.normalize("NFKC", text).casefold())
    x = np.zeros(len(places))
    for keys in (word_ngrams(words), character_ngrams(words)):
        block = np.zeros(len(places))
        for i, count in Counter(places[key] for key in keys if key in places).items():
            block[i] = (1 + np.log(count)) * rarities[i]
        x += block / (np.sqrt(2 * block @ block) or 1)

    def layer(name, inputs):
        return inputs @ tensors[f"{name}.weight"] + tensors[f"{name}.bias"]

    logits = scorer["linear_weight"] * layer("linear", x)
    for name in ("perceptron1", "perceptron2"):
        hidden = layer(f"{name}.layer1", x).clip(0)
        logits += scorer["perceptrons_weight"] / 2 * layer(f"{name}.layer2", hidden)
    return np.exp(logits) / np.exp(logits).sum()


def test_the_stored_model_answers_as_the_manual_says(neural, read):
    with safe_open(MODEL, "numpy") as file:
        tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        scorer = json.loads(file.metadata()["description"])["scorer"]
    texts = ["So GOOD, so good!", "so bad 悪", "cafe\u0301 so-so", "goodish badinage"]
    pd.DataFrame({"text": texts}).to_csv(neural.folder / "new.csv", index=False)
    neural("predict", MODEL, "new.csv", "--out", "out.csv")
    expected = np.array([probabilities(text, tensors, scorer) for text in texts])
    answers = read("out.csv")
    np.testing.assert_allclose(answers.confidence, expected.max(axis=1), rtol=1e-5)
    assert answers.prediction.tolist() == np.array(["no", "yes"])[expected.argmax(axis=1)].tolist()
    assert answers.prediction.tolist()[:2] == ["yes", "no"]
