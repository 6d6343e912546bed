import gzip
import io
import json
import subprocess
import zipfile

import numpy as np
import pandas as pd
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

MODEL = "run/model.safetensors"
SAVE = ["threshold", "--empirical", "--precision", 0.9, "--save-to", MODEL]


@pytest.fixture
def predict(neural, tmp_path):
    def run(frame, *flags):
        frame.to_csv(tmp_path / "new.csv", index=False)
        text = neural("predict", MODEL, "new.csv", *flags).stdout
        return pd.read_csv(io.StringIO(text))

    return run


def test_the_columns_of_an_answer(train_pets, pets, predict):
    train_pets()
    answers = predict(pets)
    scores = answers[["p_cat", "p_dog", "p_hare"]]
    assert list(answers) == [
        "prediction",
        "confidence",
        "accepted",
        *scores,
        "label",
        "decision",
        "unusual",
    ]
    assert ("p_" + answers.prediction).equals(scores.idxmax(axis=1))
    assert answers.confidence.equals(scores.max(axis=1))
    assert answers.accepted.eq(1).all() and answers.label.equals(pets.kind)
    assert predict(pets.drop(columns="kind")).equals(answers.drop(columns="label"))
    assert predict(pets.rename(columns={"kind": "truth"}), "--label", "truth").equals(answers)
    assert list(predict(pets[:0])) == list(answers)


@pytest.mark.parametrize("view", [[], ["--positive", "dog"]])
def test_it_accepts_exactly_the_rows_that_threshold_counted(
    neural, train_pets, pets, predict, view
):
    pets[:300].to_csv(neural.folder / "first.csv", index=False)
    pets = pets[300:]
    pets.to_csv(neural.folder / "pets.csv", index=False)
    train_pets("--test", "pets.csv", "--calibrate", data="first.csv")
    chosen = neural.json(*SAVE, "run/predictions.csv", *view)
    answers = predict(pets)
    accepted = answers[answers.accepted == 1]
    right = (accepted.prediction == accepted.label).sum()
    assert (right, len(accepted) - right) == (chosen["tp"], chosen["fp"])
    assert accepted.confidence.min() == chosen["threshold"] and len(accepted) < 300
    if view:
        assert answers.prediction.eq("dog").all() and answers.confidence.equals(answers.p_dog)

    counts = neural.json("predict", MODEL, "pets.csv", "--out", "answers.csv")
    for key in ("view", "positive", "precision", "coverage"):
        assert counts[key] == chosen[key]
    assert counts["threshold"] == chosen["limit"]
    above = float(np.nextafter(chosen["threshold"], 1))
    assert predict(pets, "--threshold", above).accepted.sum() == len(accepted) - 1


def test_a_row_scores_the_same_in_any_company(train_pets, pets, predict):
    train_pets()
    answers = predict(pets)
    many = pets.sample(9000, replace=True, random_state=1)
    reordered = many[["ears", "kind", "coat", "grams"]].rename(columns=str.upper).assign(more=1)
    expected = answers.loc[many.index].reset_index(drop=True)
    assert predict(reordered, "--threads", 3).equals(expected)
    assert predict(pets[:1], "--threads", 1).equals(answers[:1])


def test_missing_and_unseen_values(neural, train_pets, predict):
    train_pets()
    rows = pd.DataFrame({"grams": ["", "?", "NA"], "coat": ["bald", "blue", ""], "ears": 0.05})
    answers = predict(rows)
    assert answers.p_cat[0] == answers.p_cat[1] != answers.p_cat[2]
    assert '"coat": 2 of its values' in neural("predict", MODEL, "new.csv").stderr


def test_images_from_any_source(neural, stripes, tmp_path, read):
    neural("train", "stripes", "--epochs", 2)
    np.save(tmp_path / "x.npy", stripes["x_test"])
    np.save(tmp_path / "y.npy", stripes["y_test"])
    table = pd.DataFrame(stripes["x_test"].reshape(200, -1)).add_prefix("pixel")
    table.assign(label=stripes["y_test"]).to_csv(tmp_path / "pixels.csv", index=False)
    expected = read("run/predictions.csv")
    for source in (["stripes"], ["x.npy", "--labels", "y.npy"], ["pixels.csv"]):
        neural("predict", MODEL, *source, "--out", "answers.csv")
        assert read("answers.csv")[list(expected)].equals(expected)
    for array, words in [
        (stripes["x_test"] / 255, "scale of training"),
        (stripes["x_test"] + 0.5, "not a pixel"),
        (stripes["x_test"][:, 1:], "45 values"),
        (stripes["x_test"].transpose(0, 2, 1), "9 x 6"),
    ]:
        np.save(tmp_path / "x.npy", array)
        assert words in neural.error("predict", MODEL, "x.npy")


def test_a_large_archive_in_gzip(neural, tmp_path):
    rows = np.random.default_rng(0).random((40, 2))
    np.savez(tmp_path / "plain.npz", x=rows, y=np.arange(40) % 2)
    neural("train", "plain.npz", "--epochs", 1, "--hidden", 2)
    with zipfile.ZipFile(tmp_path / "plain.npz", "a") as archive:
        archive.writestr("other", bytes(17 * 2**20))
    (tmp_path / "packed").write_bytes(gzip.compress((tmp_path / "plain.npz").read_bytes(), 1))
    assert neural("predict", MODEL, "packed").stdout == neural("predict", MODEL, "plain.npz").stdout


def test_memory_does_not_grow_with_the_rows(neural, train_pets, pets):
    train_pets()
    rows = pets.to_csv(index=False, header=False).encode() * 100
    command = [neural.path, "predict", MODEL, "-"]
    with subprocess.Popen(
        command, cwd=neural.folder, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
    ) as process:
        process.stdin.write(b"grams,coat,kind,ears\n")
        peaks = []
        for _ in range(30):
            process.stdin.write(rows)
            with open(f"/proc/{process.pid}/status") as status:
                peaks += [int(line.split()[1]) for line in status if line.startswith("VmHWM")]
    assert process.returncode == 0 and peaks[-1] < peaks[14] + 4000  # Kilobytes.


def test_bad_rows_are_named_and_nothing_is_written(neural, train_pets, pets, tmp_path):
    train_pets()
    (tmp_path / "answers.csv").write_text("old")
    for frame, words in [
        (pets[["ears", "kind"]], 'columns that the model needs: "grams" and "coat"'),
        (pets.assign(grams=["1"] * 599 + ["heavy"]), 'line 601, column "grams": "heavy"'),
        (pets.assign(ears=1e37), 'line 2, column "ears"'),
    ]:
        frame.to_csv(tmp_path / "new.csv", index=False)
        assert words in neural.error(
            "predict", MODEL, "new.csv", "--out=answers.csv", "--overwrite"
        )
    assert (tmp_path / "answers.csv").read_text() == "old"
    assert "0..1" in neural.error("predict", MODEL, "pets.csv", "--threshold", 90)
    assert "is an input" in neural.error("predict", MODEL, "pets.csv", "--out", "./pets.csv")


def test_bad_model_files_are_named(neural, train_pets, tmp_path):
    train_pets()
    whole = (tmp_path / MODEL).read_bytes()
    tensors = load_file(tmp_path / MODEL)
    with safe_open(tmp_path / MODEL, "numpy") as file:
        metadata = file.metadata()
    (tmp_path / "cut").write_bytes(whole[:-1])
    save_file(tensors, tmp_path / "foreign", {"format": "pt"})
    save_file(tensors, tmp_path / "newer", metadata | {"format_version": "4"})
    save_file(tensors, tmp_path / "saved again", metadata)
    for name, words in [
        ("cut", "truncated"),
        ("foreign", "another program"),
        ("newer", "format version 4"),
        ("pets.csv", "not a safetensors file"),
        ("absent", "No such file"),
        ("run", "run/model.safetensors"),
    ]:
        assert f"{name}: " in (message := neural.error("predict", name, "pets.csv"))
        assert words in message
    answers = [neural("predict", name, "pets.csv").stdout for name in (MODEL, "saved again")]
    assert answers[0] == answers[1]


def test_saving_a_threshold_checks_its_rows(neural, train_pets, tmp_path, read):
    train_pets("--test", "pets.csv")
    holdout = read("run/holdout.csv")
    holdout[::-1][["p_hare", "label", "p_dog", "p_cat"]].to_csv(tmp_path / "same.csv", sep=";")
    holdout.assign(label=np.roll(holdout.label, 1)).to_csv(tmp_path / "other.csv")
    save = ["threshold", "--recall", 0.5, "--save-to", MODEL]
    for own in ("run/predictions.csv", "same.csv", "run/holdout.csv"):
        neural(*save, own)
    assert "--fresh" in neural.error(*save, "other.csv")
    neural(*save, "other.csv", "--fresh")

    chosen = neural.json("threshold", "run/holdout.csv", "--recall", 0.8, "--save-to", MODEL)
    with safe_open(tmp_path / MODEL, "numpy") as file:
        policy = json.loads(file.metadata()["description"])["policy"]
    assert policy["rules"][0]["accept_from"] == chosen["limit"]
    assert (policy["promise"]["recall"], policy["promise"]["level"]) == (0.8, 0.95)


def test_a_refused_or_failed_save_leaves_the_model(neural, train_pets, contents, disk_full_after):
    train_pets()
    before = contents("run")
    (neural.folder / "birds.csv").write_text("label,p_owl,p_hen\nowl,0.9,0.1\nhen,0.2,0.8\n")
    assert '"owl" and "hen"' in neural.error(*SAVE, "birds.csv")
    done = neural(*SAVE, "run/holdout.csv", status=2, **disk_full_after(500))
    assert "cannot write" in done.stderr
    assert contents("run") == before


def test_letter_case_counts_where_it_tells_columns_apart(neural, train_pets, pets, predict):
    cased = pets.rename(columns={"grams": "x", "ears": "X"})
    cased.to_csv(neural.folder / "cased.csv", index=False)
    train_pets(data="cased.csv")
    assert predict(cased[["X", "coat", "x", "kind"]]).equals(predict(cased))
    cased.drop(columns="x").to_csv(neural.folder / "new.csv", index=False)
    assert 'needs: "x"' in neural.error("predict", MODEL, "new.csv")


def test_a_threshold_on_one_score_among_three_classes_is_saved(neural, train_pets, tmp_path):
    train_pets()
    (tmp_path / "dog.csv").write_text("label,p_dog\ndog,0.9\ndog,0.6\ncat,0.5\nhare,0.1\n")
    neural(*SAVE, "dog.csv", "--positive", "dog")
    saved = neural.json("predict", MODEL, "pets.csv", "--out", "answers.csv")
    assert (saved["positive"], saved["threshold"]) == ("dog", 0.59998)
    assert "--view" in neural.error(*SAVE, "dog.csv", "--positive", "dog", "--view", "top1")
    (tmp_path / "owl.csv").write_text("label,p_owl\nowl,0.9\ncat,0.5\nhare,0.1\n")
    assert 'predictions are "owl"' in neural.error(*SAVE, "owl.csv", "--positive", "owl")
