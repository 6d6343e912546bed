"""A real drift, from end to end: a certified model meets Fashion-MNIST images that turn noisier."""

import gzip
from pathlib import Path

import numpy as np
import pytest

FASHION = Path("/usr/share/datasets/fashion-mnist")
QUIET_DAYS = 6


def unpacked(name, header_bytes):
    return np.frombuffer(gzip.decompress((FASHION / name).read_bytes()), np.uint8)[header_bytes:]


@pytest.mark.skipif(not FASHION.is_dir(), reason="needs Debian's dataset-fashion-mnist")
def test_the_audit_rings_after_the_images_change_and_not_before(neural, read):
    neural("train", FASHION, "--model", "mlp", "--hidden", 64, "--epochs", 2, "--out", "run")
    model = "run/model.safetensors"
    neural("threshold", "run/holdout.csv", "--precision", 0.97, "--save-to", model)

    images = unpacked("t10k-images-idx3-ubyte.gz", 16).reshape(10, 1000, 28, 28)
    labels = unpacked("t10k-labels-idx1-ubyte.gz", 8).reshape(10, 1000)
    random = np.random.default_rng(1)
    (neural.folder / "log").mkdir()
    for day in range(10):
        noise = random.normal(0, 60 * max(0, day + 1 - QUIET_DAYS), images[day].shape)
        pixels = np.clip(images[day] + noise, 0, 255).astype(np.uint8)
        np.savez(neural.folder / "today.npz", x=pixels, y=labels[day])
        flags = ["--audit", 0.5, "--seed", day, "--out", f"log/{day}.csv"]
        # Noise moves the share accepted, which predict notices by itself.
        if day >= QUIET_DAYS:
            flags.append("--no-coverage-check")
        neural("predict", model, "today.npz", *flags)
        if day < QUIET_DAYS:
            quiet = neural.json("audit", model, "log")
            assert quiet["coverage_warning"] is None

    assert quiet["checked"] > 1500
    result = neural.json("audit", model, "log", status=1)
    assert QUIET_DAYS < result["onset"]["batch"] <= result["alarm_at"]["batch"]
    assert result["coverage_warning"] == "fell"
    checked = [read(f"log/{day}.csv").query("audit == 1") for day in range(10)]
    assert result["wrong"] == sum((rows.prediction != rows.label).sum() for rows in checked)
