"""Policies inside our own models: `--save-to`, `predict` and the ONNX graph."""

import json
from pathlib import Path

import numpy as np
import onnxruntime
import pandas as pd
import pytest

MODEL = "run/model.safetensors"
FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"


@pytest.fixture
def scored(neural, train_pets, pets, read, tmp_path):
    """Trains on the pets, and writes scored.csv: the model's predictions, with each row's shop."""
    train_pets()
    # So that no row is a copy of one in training.
    pets = pets.assign(grams=pets.grams + np.random.default_rng(0).normal(0, 100, len(pets)))
    shops = np.where(pets.index % 2, "north", "south")
    pets.assign(shop=shops).to_csv(tmp_path / "shops.csv", index_label="id")
    neural("predict", MODEL, "shops.csv", "--id", "id", "--keep", "shop", "--out", "scored.csv")
    return read("scored.csv")


@pytest.mark.parametrize(
    "flags",
    [
        "--precision 0.85",
        "--positive cat --recall 0.8",
        "--precision 0.8 --per-class",
        "--precision 0.85 --by shop",
        "--precision 0.85 --calibrate",
        "--positive cat --npv 0.95",
        "--positive cat --precision 0.85 --recall 0.95 --calibrate",
    ],
)
def test_predict_and_onnx_decide_as_apply_does(neural, scored, read, tmp_path, flags):
    neural(
        "threshold", "scored.csv", *flags.split(), "--save", "p.json", "--fresh", "--save-to", MODEL
    )
    aids = ["--id", "id", "--shortlist", 2, "--audit", 0.3, "--seed", 5]
    neural("apply", "p.json", "scored.csv", *aids, "--out", "applied.csv")
    neural("predict", MODEL, "shops.csv", *aids, "--out", "predicted.csv")
    applied, predicted = read("applied.csv"), read("predicted.csv")
    assert applied.decision.nunique() > 1
    shared = list(applied.columns.drop("decided_at"))
    pd.testing.assert_frame_equal(applied[shared], predicted[shared])
    assert list(predicted.accepted == 1) == list(applied.decision == "accept")

    neural("export", MODEL, "--onnx", "model.onnx")
    session = onnxruntime.InferenceSession(tmp_path / "model.onnx")
    about = {k: json.loads(v) for k, v in session.get_modelmeta().custom_metadata_map.items()}
    table = read("shops.csv")
    inputs = {
        "numbers": table[about["numbers"]].to_numpy("float32"),
        "texts": table[about["texts"]].fillna("").to_numpy(str),
    }
    if "--by" in flags:
        inputs["slice"] = table.shop.to_numpy(str)
    out = dict(zip((o.name for o in session.get_outputs()), session.run(None, inputs), strict=True))
    np.testing.assert_allclose(out["confidence"], applied.confidence, atol=1e-4)
    limits = [v for rule in about["policy"]["rules"] for v in rule.values() if type(v) is float]
    clear = np.abs(out["confidence"][:, None] - limits).min(axis=1) > 1e-4
    assert (np.array(about["classes"])[out["prediction"]] == applied.prediction)[clear].all()
    assert (out["accepted"] == (applied.decision == "accept"))[clear].all()
    assert (out.get("rejected", False) == (applied.decision == "reject"))[clear].all()


def test_a_model_with_slices_needs_their_column(neural, scored):
    neural(
        "threshold",
        "scored.csv",
        "--precision",
        0.85,
        "--by",
        "shop",
        "--fresh",
        "--save-to",
        MODEL,
    )
    assert "shop" in neural.error("predict", MODEL, "pets.csv")
    counts = neural.json("predict", MODEL, "pets.csv", "--threshold", 0, "--out", "all.csv")
    assert counts["coverage"] == 1


def test_a_flipped_bit_in_the_weights_is_noticed(neural, train_pets, tmp_path):
    train_pets()
    damaged = bytearray((tmp_path / MODEL).read_bytes())
    damaged[-40] ^= 1
    (tmp_path / MODEL).write_bytes(damaged)
    assert "checksum" in neural.error("predict", MODEL, "pets.csv")
