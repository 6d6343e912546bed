"""Models with an encoder, from training to shipping."""

import csv
import json
import pickle
import shutil
import signal
import subprocess

import dask.dataframe as dd
import neural as package
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from safetensors import safe_open

MODEL = "run/model.safetensors"


def probabilities(path):
    cells = pd.read_csv(path, dtype=str).filter(regex="^p_").to_numpy()
    assert cells.shape[1] == 2
    return cells


@pytest.fixture
def tickets(tmp_path):
    random = np.random.default_rng(1)
    labels = random.choice(["praise", "complaint"], 240)
    telling = {"praise": ["thanks", "great"], "complaint": ["broken", "late"]}
    filling = ["the", "parcel", "my", "was", "very", "again"]
    texts = [
        " ".join(random.permutation([*random.choice(filling, 6), random.choice(telling[label])]))
        for label in labels
    ]
    frame = pd.DataFrame({"text": texts, "age": random.normal(size=240), "label": labels})
    frame["plan"] = random.choice(["free", "gold"], 240)  # Two such columns get a member.
    frame[:200].to_csv(tmp_path / "train.csv", index=False)
    frame[200:].to_csv(tmp_path / "test.csv", index=False)
    return frame


@pytest.fixture
def photos(tmp_path):
    """Noise that is a little red or a little blue, in files and as an array."""
    random = np.random.default_rng(1)
    labels = np.tile(["blue", "red"], 40)
    pixels = random.integers(0, 200, (80, 70, 90, 3), dtype=np.uint8)
    pixels[labels == "red", :, :, 0] += 50
    pixels[labels == "blue", :, :, 2] += 50
    for row, label in enumerate(labels):
        folder = tmp_path / "photos" / ("train" if row < 60 else "test") / label
        folder.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels[row]).save(folder / f"{row}.png")
    return pixels, labels


def train_on_tickets(neural, encoder, *more):
    return neural.json("train", "train.csv", "--test", "test.csv", "--encoder", encoder, *more)


def test_texts_from_training_to_deciding(neural, tickets, bert, tmp_path):
    result = train_on_tickets(neural, bert)
    assert (result["options"]["model"], result["options"]["encoder"]) == ("text", str(bert))
    assert result["options"]["holdout"] == 0.5
    assert result["test"]["accuracy"] >= 0.9
    with safe_open(tmp_path / MODEL, "np") as file:
        assert package.Embedder(bert).checksum in json.dumps(file.metadata())
    neural("threshold", "run/holdout.csv", "--precision", "0.8", "--save-to", MODEL)
    for threads in (1, 3):
        neural("predict", MODEL, "test.csv", "--out", "out.csv", "--threads", threads)
        expected = probabilities(tmp_path / "run/predictions.csv")
        np.testing.assert_array_equal(probabilities(tmp_path / "out.csv"), expected)
    assert "encoder" in neural.error("export", MODEL, "--onnx", "model.onnx")
    assert not (tmp_path / "model.onnx").exists()


def test_photos_from_training_to_predicting(neural, photos, dino, tmp_path):
    result = neural.json("train", "photos", "--encoder", dino)
    assert result["test"]["accuracy"] == 1
    neural("predict", MODEL, "photos", "--out", "out.csv")
    expected = probabilities(tmp_path / "run/predictions.csv")
    np.testing.assert_array_equal(probabilities(tmp_path / "out.csv"), expected)
    Image.new("RGB", (50, 50), "red").save(tmp_path / "blank.png")
    (row,) = csv.DictReader(neural("predict", MODEL, "blank.png").stdout.splitlines())
    assert (row["unusual"], row["decision"]) == ("1", "review")
    assert "embeddings" in neural.error("export", MODEL, "--onnx", "model.onnx")


def test_few_photos_are_mirrored_unless_that_would_swap_their_classes(
    neural, photos, dino, tmp_path
):
    def train(folder, *flags):
        result = neural.json("train", folder, "--encoder", dino, "--holdout", 0, *flags)
        return (
            result["options"]["flip"],
            result["test"]["accuracy"],
            (tmp_path / MODEL).read_bytes(),
        )

    flip, _, mirrored = train("photos")
    assert flip
    flip, _, plain = train("photos", "--no-flip")
    assert not flip and plain != mirrored

    for row, picture in enumerate(photos[0] // 4):
        side = ["left", "right"][row // 2 % 2]
        picture[:, :45] += 150
        folder = tmp_path / "sides" / ("train" if row < 60 else "test") / side
        folder.mkdir(parents=True, exist_ok=True)
        Image.fromarray(picture if side == "left" else picture[:, ::-1]).save(folder / f"{row}.png")
    assert train("sides")[:2] == (False, 1)
    flip, accuracy, _ = train("sides", "--flip")
    assert flip and accuracy < 0.9


def test_training_again_embeds_nothing_and_predicting_keeps_nothing(
    neural, tickets, bert, embeddings, tmp_path, monkeypatch
):
    def kept():
        return {path.name: path.stat().st_ino for path in embeddings.iterdir()}

    train_on_tickets(neural, bert)
    first, model = kept(), (tmp_path / MODEL).read_bytes()
    train_on_tickets(neural, bert, "--seed", 2, "--out", "other")
    train_on_tickets(neural, bert, "--resume")
    tickets[:1].assign(text="words that are new").to_csv(tmp_path / "new.csv", index=False)
    neural("predict", MODEL, "new.csv")
    assert kept() == first != {}
    assert (tmp_path / MODEL).read_bytes() == model
    monkeypatch.setenv("NEURAL_CACHE", "off")
    train_on_tickets(neural, bert)
    assert (tmp_path / MODEL).read_bytes() == model
    assert not (tmp_path / "off").exists()


def test_a_model_refuses_any_other_encoder(neural, tickets, make_bert, tmp_path, monkeypatch):
    bert = make_bert()
    train_on_tickets(neural, "bert")
    answers = neural("predict", MODEL, "test.csv").stdout
    (tmp_path / "shelf").mkdir()
    shutil.move(bert, tmp_path / "shelf")
    assert "NEURAL_ENCODERS" in neural.error("predict", MODEL, "test.csv")
    neural("threshold", "run/holdout.csv", "--precision", "0.8", "--save", "policy.json")
    make_bert(seed=2)
    refusal = neural.error("predict", MODEL, "test.csv")
    assert "is not the encoder that the model was trained with: its checksum" in refusal
    monkeypatch.setenv("NEURAL_ENCODERS", str(tmp_path / "shelf"))
    assert neural("predict", MODEL, "test.csv").stdout == answers


def test_a_model_fetches_its_commit_on_another_machine(neural, tickets, hub):
    train_on_tickets(neural, "acme/tiny")
    answers = neural("predict", MODEL, "test.csv").stdout
    shutil.rmtree(hub.cache)
    hub.front.seen.clear()
    assert neural("predict", MODEL, "test.csv").stdout == answers
    assert {request.path.split("/")[4] for request in hub.front.seen} == {hub.commit}


def test_nothing_is_downloaded_unless_an_encoder_is_named(neural, tickets, hub, embeddings):
    assert neural.json("train", "train.csv")["options"]["encoder"] is None
    assert not hub.front.seen
    assert not embeddings.exists()


def test_advice_comes_before_the_wait(neural, tickets, photos, bert, dino):
    assert "try --encoder dinov2" in neural("train", "photos", "--size", 8, "--epochs", 1).stderr
    notes = neural("train", "photos", "--encoder", dino).stderr
    assert "The holdout has 30 rows, too few" in notes and "try --encoder" not in notes
    assert (
        "100 rows, which may be too few" in neural("train", "train.csv", "--encoder", bert).stderr
    )


def test_a_run_that_was_interrupted_resumes_to_the_same_model(neural, tickets, make_bert, tmp_path):
    train = ["train", "train.csv", "--encoder", make_bert(), "--epochs", "150"]
    neural(*train, "--out", "whole")
    command = [neural.path, *train]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        process.communicate()
    (tmp_path / "bert").rename(tmp_path / "first")
    make_bert(seed=2)
    assert "the encoder data differ" in neural.error(*train, "--resume")
    shutil.copytree(tmp_path / "first", tmp_path / "bert", dirs_exist_ok=True)
    assert "Resuming" in neural(*train, "--resume").stderr
    assert (tmp_path / MODEL).read_bytes() == (tmp_path / "whole/model.safetensors").read_bytes()


def test_an_encoder_must_suit_the_rows(neural, tickets, photos, bert, dino):
    assert "--encoder minilm" in neural.error("train", "train.csv", "--encoder", dino)
    assert "--encoder dinov2" in neural.error("train", "photos", "--encoder", bert)
    assert "--text" in neural.error("train", "train.csv", "--ignore", "text", "--encoder", bert)
    for flags in (["--size", "64"], ["--shift", "1"], ["--augment"], ["--blocks", "8"]):
        assert flags[0] in neural.error("train", "photos", "--encoder", dino, *flags)


def test_text_classifier(tickets, bert):
    model = package.TextClassifier(encoder=bert).fit(tickets["text"][:200], tickets["label"][:200])
    texts = list(tickets["text"][200:])
    assert model.score(texts, tickets["label"][200:]) >= 0.9
    plain = package.TextClassifier().fit(tickets["text"][:200], tickets["label"][:200])
    assert not np.array_equal(model.predict_proba(texts), plain.predict_proba(texts))
    again = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(again.predict_proba(texts[5:6]), model.predict_proba(texts)[5:6])


def test_dask_workers_predict_as_the_model_does(tickets, bert):
    rows = tickets.drop(columns="label")
    model = package.TextClassifier(encoder=bert).fit(rows[:200], tickets["label"][:200])
    rows.loc[230, "text"] = "?!"
    lazy = package.dask.predict(model, dd.from_pandas(rows, npartitions=3))
    found = lazy.compute(scheduler="processes", num_workers=2)
    np.testing.assert_array_equal(found.filter(regex="^p_"), model.predict_proba(rows))
    np.testing.assert_array_equal(found.unusual, model.unusual(rows))
    assert found.unusual[230] and found.unusual.mean() < 0.2


def test_each_column_of_text_has_its_embedding_and_its_topics(neural, tickets, bert, tmp_path):
    rows = tickets.assign(reply=np.roll(tickets["text"], 1))[["text", "age", "reply", "label"]]
    rows.loc[::10, "reply"] = ""
    # All of their words are known, and the 200 rows are too few for a floor.
    rows.loc[231, "text"] = rows.loc[232, "reply"] = "again"
    rows[:200].to_csv(tmp_path / "train.csv", index=False)
    rows[200:].to_csv(tmp_path / "test.csv", index=False)
    train_on_tickets(neural, bert, "--holdout", 0, "--no-calibrate")
    neural("predict", MODEL, "test.csv", "--out", "out.csv")
    expected = probabilities(tmp_path / "run/predictions.csv")
    np.testing.assert_array_equal(probabilities(tmp_path / "out.csv"), expected)

    embed = package.Embedder(bert).embed
    far = np.zeros(40, bool)
    for column in ("text", "reply"):
        known = rows[:200][rows[column][:200] != ""].drop_duplicates(column)
        inside, labels = embed(list(known[column])), known["label"].to_numpy()

        def nearest(embedding, counts, inside=inside, labels=labels):
            means = [inside[counts & (labels == label)].mean(axis=0) for label in set(labels)]
            return max(mean @ embedding / np.linalg.norm(mean) for mean in means)

        places = np.arange(len(inside))
        cosines = sorted(nearest(inside[row], places != row) for row in places)
        low, median = cosines[len(cosines) // 50], cosines[len(cosines) // 2]
        limit = min(low - (median - low) / 4, 0.9)
        new = rows[column][200:].to_numpy()
        far |= (new != "") & [nearest(each, True) < limit for each in embed(list(new))]
    assert far[31] and far[32] and far.sum() < 6
    for name in ("out.csv", "run/predictions.csv"):
        np.testing.assert_array_equal(pd.read_csv(tmp_path / name).unusual, far)


def test_cnn_classifier(photos, dino, tmp_path):
    pixels, labels = photos
    model = package.CNNClassifier(encoder=dino).fit(pixels[:60], labels[:60])
    assert model.score(pixels[60:], labels[60:]) == 1
    model.save(tmp_path / "model.safetensors")
    again = package.CNNClassifier.load(tmp_path / "model.safetensors")
    assert again.encoder == str(dino)
    np.testing.assert_array_equal(
        again.predict_proba(pixels[60:]), model.predict_proba(pixels[60:])
    )
    with pytest.raises(package.Error, match="0 to 255"):
        package.CNNClassifier(encoder=dino).fit(pixels / 255, labels)
