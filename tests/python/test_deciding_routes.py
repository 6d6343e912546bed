"""The command, Python's arrays and frames, the estimators and ONNX decide the same rows alike."""

import json
import pickle

import neural
import numpy as np
import onnxruntime
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

MODEL = "run/model.safetensors"
pytestmark = pytest.mark.filterwarnings("ignore:.*far outside all that training saw")


def visits(rows, seed):
    """Few distinct rows, so that every threshold meets a tie."""
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {"minutes": random.integers(1, 6, rows), "kids": random.integers(3, size=rows)}
    )
    table["floor"] = random.choice([1.0, 2.0, np.nan], rows)
    odds = np.exp(1.6 * (table.minutes - 3) + table.kids - 1)
    return table.assign(label=np.where(random.random(rows) < odds / (1 + odds), "buys", "leaves"))


@pytest.fixture
def trained(command, tmp_path):
    visits(3000, 0).to_csv(tmp_path / "train.csv", index=False)
    command("train", "train.csv", "--model", "mlp", "--hidden", 8, "--ignore", "floor")
    visits(4000, 1).to_csv(tmp_path / "held.csv", index=False)
    command("predict", MODEL, "held.csv", "--keep", "floor", "--out", "scored.csv")
    new = visits(400, 2).drop(columns="label")
    new.loc[::10, "minutes"] *= 6000
    new.to_csv(tmp_path / "new.csv", index=False)
    return new


def decisions_in_onnx(path, rows):
    session = onnxruntime.InferenceSession(path)
    about = {k: json.loads(v) for k, v in session.get_modelmeta().custom_metadata_map.items()}
    inputs = {"numbers": rows[about["numbers"]].to_numpy("float32")}
    if about["policy"]["by"]:
        inputs["slice"] = np.array(["" if np.isnan(cell) else str(cell) for cell in rows.floor])
    out = dict(zip((o.name for o in session.get_outputs()), session.run(None, inputs), strict=True))
    decisions = np.where(
        out["accepted"], "accept", np.where(out.get("rejected"), "reject", "review")
    )
    return list(zip(np.array(about["classes"])[out["prediction"]], decisions, strict=True))


@pytest.mark.parametrize(
    "flags",
    [
        "--precision 0.9",
        "--precision 0.9 --by floor",
        "--precision 0.9 --per-class --calibrate",
        "--positive buys --recall 0.8",
        "--positive buys --precision 0.9 --npv 0.9",
    ],
)
def test_every_route_gives_the_same_decisions(command, trained, tmp_path, flags):
    command("threshold", "scored.csv", *flags.split(), "--fresh", "--save-to", MODEL)
    command("predict", MODEL, "new.csv", "--keep", "floor", "--out", "predicted.csv")
    predicted = pd.read_csv(tmp_path / "predicted.csv")

    def pairs(decided):
        return list(zip(decided["prediction"], decided["decision"], strict=True))

    expected = pairs(predicted)
    assert set(predicted.decision[::10]) == {"review"} and (predicted.decision == "accept").any()

    scores = predicted[["floor", "p_leaves", "p_buys", "unusual"]]
    scores.to_csv(tmp_path / "scores.csv", index=False)
    command("apply", MODEL, "scores.csv", "--out", "applied.csv")
    assert pairs(pd.read_csv(tmp_path / "applied.csv")) == expected
    policy = neural.Policy.load(tmp_path / MODEL)
    assert pairs(policy.apply(scores)) == pairs(policy.apply(pl.from_pandas(scores))) == expected
    with pytest.raises(neural.Error, match="unusual"):
        policy.apply(scores.drop(columns="unusual"))

    model = neural.MLPClassifier.load(tmp_path / MODEL)
    for place in range(30):
        row = trained[place : place + 1]
        by = row.floor.to_numpy() if "--by" in flags else None
        alone = policy.apply(model.predict_proba(row), by=by, unusual=model.unusual(row))
        assert pairs(alone) == [expected[place]]
    if "--by" not in flags:
        assert list(model.accepts(trained)) == list(predicted.decision == "accept")

    command("export", MODEL, "--onnx", "model.onnx")
    assert decisions_in_onnx(tmp_path / "model.onnx", trained) == expected


def test_a_policy_that_was_certified_without_the_gate_is_applied_without_it(
    command, trained, tmp_path
):
    scored = pd.read_csv(tmp_path / "scored.csv").drop(columns="unusual")
    scored.to_csv(tmp_path / "bare.csv", index=False)
    command("threshold", "bare.csv", "--precision", 0.9, "--fresh", "--save-to", MODEL)
    done = command("predict", MODEL, "new.csv", "--out", "o.csv", "--no-coverage-check")
    assert "without the gate" in done.stderr
    assert pd.read_csv(tmp_path / "o.csv").query("unusual == 1").accepted.all()
    with pytest.warns(UserWarning, match="without the gate"):
        assert neural.MLPClassifier.load(tmp_path / MODEL).accepts(trained[:11])[::10].all()
    counts = command.json("predict", MODEL, "new.csv", "--threshold", 0.9, "--out", "o.csv")
    assert counts["unusual"] == 40


@pytest.mark.parametrize("gated", [False, True])
def test_a_model_of_the_manuals_recipe_can_be_audited(command, tmp_path, gated):
    rows, held = visits(2000, 0).drop(columns="floor"), visits(2000, 1).drop(columns="floor")
    X, y = held.drop(columns="label"), held.label
    model = neural.MLPClassifier(8).fit(rows.drop(columns="label"), rows.label)
    if gated:
        choice = neural.certify(y, model.predict_proba(X), unusual=model.unusual(X), precision=0.9)
    else:
        choice = neural.evaluate(y, model.predict_proba(X)).threshold(precision=0.9)
    model.set_threshold(choice).save(tmp_path / "model.safetensors")
    held.to_csv(tmp_path / "new.csv", index=False)
    command("predict", "model.safetensors", "new.csv", "--audit", 1, "--out", "log.csv")
    audit = command.json("audit", "model.safetensors", "log.csv")
    assert (audit["checked"], audit["wrong"]) == (choice.tp + choice.fp, choice.fp)
    in_seconds = X.assign(minutes=X.minutes * 6000)
    if gated:
        assert not model.accepts(in_seconds).any()
    else:
        with pytest.warns(UserWarning) as caught:
            model.accepts(in_seconds)
        assert any("have changed" in str(warning.message) for warning in caught)


@pytest.fixture
def policy(predictions):
    labels, scores = predictions
    table = pd.DataFrame(scores, columns=["p_0", "p_1", "p_2"])
    return neural.certify(table.assign(label=labels), precision=0.97).policy


def test_ids_keep_their_type_and_a_frame_its_index(policy):
    columns = {"id": [2**60 + 1, 7], "p_0": [1.0, 0.4], "p_1": [0.0, 0.3], "p_2": [0.0, 0.3]}
    for table in (columns, pl.DataFrame(columns), pa.table(columns)):
        assert policy.apply(table, id="id").id.tolist() == columns["id"]
    assert policy.apply(np.eye(3)[:2], id=columns["id"]).id.tolist() == columns["id"]
    gaps = pl.DataFrame(columns | {"note": [2**60 + 1, None]})
    assert policy.apply(gaps, keep=["note"]).note.tolist() == [2**60 + 1, None]

    frame = pd.DataFrame(columns, index=pd.Index(["b", "a"], name="ticket"))
    frame["day"] = pd.to_datetime(["2024-03-01", "2024-03-02"], utc=True)
    decided = pickle.loads(pickle.dumps(policy.apply(frame, id="id", keep=["day"]))).to_frame()
    pd.testing.assert_frame_equal(decided[["id", "day"]], frame[["id", "day"]])
    assert decided.decision.to_dict() == {"b": "accept", "a": "review"}
    assert list(policy.apply(frame, id="ticket").ticket) == ["b", "a"]


def test_rows_are_marked_one_at_a_time_too(policy):
    marks = [policy.apply([[1.0, 0, 0]], audit={"accept": 0.5}).audit[0] for _ in range(200)]
    assert 50 < sum(marks) < 150  # Seven standard deviations.


def test_a_row_with_no_score_keeps_its_place(policy):
    decided = policy.apply([[np.nan, 0, 0], [1, 0, 0]], skip_invalid=True)
    assert (list(decided.prediction), list(decided.decision)) == ([None, 0], ["review", "accept"])
