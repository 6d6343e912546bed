"""Convolutional networks, on folders of pictures and on arrays."""

import json
import struct
import zlib
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from PIL import Image
from safetensors import safe_open

MODEL = "run/model.safetensors"
SMALL = "--blocks", "8p,8p", "--epochs", 8
COLOURS = {"leaf": (30, 160, 40), "rose": (200, 40, 60), "sky": (60, 90, 220)}


def noisy(colour, random, size=(16, 16)):
    return np.clip(random.normal(colour, 30, (*size, 3)), 0, 255).astype(np.uint8)


@pytest.fixture
def photos(tmp_path):
    """Writes photos/, with train/ and test/: JPEG and PNG files of several sizes."""
    random = np.random.default_rng(3)
    for part, count in (("train", 40), ("test", 5)):
        for name, colour in COLOURS.items():
            (tmp_path / "photos" / part / name).mkdir(parents=True)
            for i in range(count):
                picture = Image.fromarray(noisy(colour, random, random.integers(14, 24, 2)))
                picture.save(tmp_path / "photos" / part / name / f"{i}.{('jpg', 'PNG')[i % 2]}")
    return tmp_path / "photos"


def test_a_folder_trains_a_cnn_that_names_each_file(neural, photos, read):
    (photos / "train/leaf/notes.txt").write_text("green")
    done = neural("train", "photos", "--size", 12, *SMALL, "--json")
    result = json.loads(done.stdout)
    assert result["options"]["model"] == "cnn" and "skipped a file" in done.stderr
    assert (result["test"]["classes"], result["test"]["accuracy"]) == (list(COLOURS), 1)
    neural("predict", MODEL, "photos/test", "--out", "all.csv")
    answers = read("all.csv")
    assert answers.filter(like="p_").equals(read("run/predictions.csv").filter(like="p_"))
    assert list(answers.label) == [name.split("/")[2] for name in answers.file]
    neural("predict", MODEL, answers.file[7], answers.file[0], "--out", "two.csv")
    assert list(read("two.csv").confidence) == list(answers.confidence[[7, 0]])


@pytest.mark.parametrize("mode", ["P", "RGBA", "CMYK", "turned"])
def test_a_picture_is_the_same_however_it_is_stored(neural, photos, tmp_path, read, mode):
    neural("train", "photos", "--size", 16, *SMALL)
    pixels = np.full((16, 16, 3), COLOURS["rose"], np.uint8)
    pixels[:8] = COLOURS["sky"]
    picture = Image.fromarray(pixels)
    picture.save(tmp_path / "plain.png")
    name = "other.png" if mode in ("P", "RGBA") else "other.jpg"
    exif = Image.Exif()
    exif[0x0112] = 6 if mode == "turned" else 1  # 6: to be turned clockwise.
    other = (
        picture.rotate(90)
        if mode == "turned"
        else picture.convert(mode, palette=Image.Palette.ADAPTIVE)
    )
    other.save(tmp_path / name, quality=100, subsampling=0, exif=exif)
    neural("predict", MODEL, "plain.png", name, "--out", "out.csv")
    first, second = np.log(read("out.csv").filter(like="p_").to_numpy())
    np.testing.assert_allclose(first, second, atol=0.15)


def test_bad_pictures_are_named_or_left_out(neural, photos):
    whole = (photos / "train/sky/0.jpg").read_bytes()
    (photos / "train/sky/0.jpg").write_bytes(whole[: len(whole) - 40])
    assert "photos/train/sky/0.jpg" in neural.error("train", "photos")
    assert (
        neural.json("train", "photos", "--epochs", 1, "--holdout", 0, "--skip-invalid")[
            "train_rows"
        ]
        == 119
    )

    png = (photos / "train/leaf/1.PNG").read_bytes()
    header = b"IHDR" + struct.pack(">II", 60_000, 60_000) + png[24:29]
    (photos / "train/leaf/1.PNG").write_bytes(
        png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]
    )
    assert "60,000 x 60,000" in neural.error("train", "photos")


@pytest.mark.parametrize("model", ["mlp", "cnn"])
def test_colour_arrays_keep_their_shape_and_scale(neural, tmp_path, model):
    random = np.random.default_rng(4)
    y = np.arange(150) % 3
    x = np.array([noisy(list(COLOURS.values())[label], random) for label in y])
    np.savez(tmp_path / "in.npz", x=x, y=y)
    assert (
        neural.json("train", "in.npz", "--model", model, "--epochs", 6)["holdout"]["accuracy"] == 1
    )
    for wrong, words in ((x.transpose(0, 3, 1, 2), "3 x 16 x 16"), (x / 255, "scale")):
        np.save(tmp_path / "new.npy", wrong)
        assert words in neural.error("predict", MODEL, "new.npy")


def test_a_cnn_has_the_same_bits_on_any_threads_and_ships(neural, stripes, tmp_path, read):
    flags = (
        "--model",
        "cnn",
        "--blocks",
        "8p,r",
        "--epochs",
        6,
        "--shift",
        0,
        "--flip",
        "--classes",
        "a,b,c,d",
    )
    assert neural.json("train", "stripes", *flags, "--holdout", 0.3)["test"]["accuracy"] > 0.8
    neural("train", "stripes", *flags, "--holdout", 0.3, "--threads", 1, "--out", "alone")
    assert (tmp_path / MODEL).read_bytes() == (tmp_path / "alone/model.safetensors").read_bytes()
    neural("threshold", "run/holdout.csv", "--precision", 0.8, "--per-class", "--save-to", MODEL)
    neural("predict", MODEL, "stripes", "--out", "out.csv")
    answers = read("out.csv")
    assert list(answers.label) == list(np.array(list("abcd"))[stripes["y_test"]])
    neural("export", MODEL, "--onnx", "model.onnx")
    session = onnxruntime.InferenceSession(tmp_path / "model.onnx")
    rows = {"numbers": stripes["x_test"].reshape(200, -1).astype(np.float32)}
    probabilities, accepted = session.run(["probabilities", "accepted"], rows)
    np.testing.assert_allclose(probabilities, answers.filter(like="p_"), atol=1e-4)
    assert (accepted == answers.accepted).mean() > 0.99


def test_class_names_must_fit_the_labels(neural, stripes):
    assert "--classes has 2 names" in neural.error("train", "stripes", "--classes", "a,b")


def test_a_stored_network_computes_what_the_manual_says(neural, tmp_path, read):
    """The file is from `neural train --model cnn --blocks 4p,r` on colour pictures of 4 x 4."""
    path = Path(__file__).parents[2] / "fixtures/model-cnn-v2.safetensors"
    with safe_open(path, "np") as file:
        scaling = json.loads(file.metadata()["description"])["input"]
        tensors = {name: file.get_tensor(name) for name in list(file.keys())}

    def convolved(x, layer):
        padded = np.pad(x, [(0, 0), (1, 1), (1, 1), (0, 0)])
        side = x.shape[1]
        patches = [padded[:, i : i + side, j : j + side] for i in range(3) for j in range(3)]
        return np.concatenate(patches, axis=3) @ tensors[f"layer{layer}.weight"]

    def activated(x, layer):
        names = "running_mean", "running_variance", "scale", "shift"
        mean, variance, scale, shift = (tensors[f"layer{layer}.{name}"] for name in names)
        return np.maximum(0, (x - mean) / np.sqrt(variance + 1e-5) * scale + shift)

    pixels = np.random.default_rng(0).integers(0, 256, (20, 4, 4, 3), np.uint8)
    x = convolved(pixels * scaling["scale"] + scaling["offset"], 1)
    x = activated(x.reshape(20, 2, 2, 2, 2, 4).max(axis=(2, 4)), 2)
    x += activated(convolved(activated(convolved(x, 3.1), 3.2), 3.3), 3.4)
    logits = x.reshape(20, 16) @ tensors["layer4.weight"] + tensors["layer4.bias"]

    np.save(tmp_path / "pixels.npy", pixels)
    neural("predict", path, "pixels.npy", "--out", "answers.csv")
    expected = 1 / (1 + np.exp(logits[:, 0] - logits[:, 1]))
    np.testing.assert_allclose(read("answers.csv").p_true, expected, atol=1e-5)
