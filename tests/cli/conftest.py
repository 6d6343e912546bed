import ctypes
import resource
import struct

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def pets(tmp_path):
    """Writes pets.csv, in which each column tells a little, and returns its rows."""
    random = np.random.default_rng(1)
    rows = 600
    kind = random.integers(3, size=rows)
    coats = np.array(["grey", "tabby, striped", "white"])
    frame = pd.DataFrame(
        {
            "grams": 4000 + 900 * kind + random.normal(0, 500, rows).round(1),
            "coat": np.where(random.random(rows) < 0.6, coats[kind], random.choice(coats, rows)),
            "kind": np.array(["cat", "dog", "hare"])[kind],
            "ears": (0.05 + 0.01 * (kind == 2) + random.normal(0, 0.005, rows)).round(6),
        }
    )
    frame.loc[random.random(rows) < 0.1, "ears"] = np.nan
    frame.loc[random.random(rows) < 0.1, "coat"] = None
    frame.to_csv(tmp_path / "pets.csv", index=False)
    return frame


@pytest.fixture
def train_pets(neural, pets):
    """Trains a small model on pets.csv, or on `data`, and returns what --json prints."""

    def train(*flags, data="pets.csv"):
        size = [] if "--hidden" in flags else ["--hidden", 16]
        return neural.json("train", data, "--label", "kind", "--epochs", 30, *size, *flags)

    return train


@pytest.fixture
def stripes(tmp_path):
    """Writes the IDX folder stripes/: noisy 6 x 9 images, whose class is their brightest row.

    Returns the arrays under the names that Keras gives them.
    """
    random = np.random.default_rng(2)
    (tmp_path / "stripes").mkdir()
    arrays = {}
    for name, part, rows in (("train", "train", 600), ("t10k", "test", 200)):
        labels = random.integers(4, size=rows).astype(np.uint8)
        images = random.integers(60, 200, size=(rows, 6, 9)).astype(np.uint8)
        images[np.arange(rows), labels] += 50
        for kind, array in (("images-idx3", images), ("labels-idx1", labels)):
            header = struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape)
            (tmp_path / "stripes" / f"{name}-{kind}-ubyte").write_bytes(header + array.tobytes())
        arrays |= {f"x_{part}": images, f"y_{part}": labels}
    return arrays


@pytest.fixture
def contents(tmp_path):
    """The bytes of each file in a folder, hidden ones too."""
    return lambda folder: {path.name: path.read_bytes() for path in (tmp_path / folder).iterdir()}


@pytest.fixture
def unprivileged():
    """Options for `neural` under which even root must heed permissions."""
    pr_capbset_drop, cap_dac_override = 24, 1
    return {
        "preexec_fn": lambda: ctypes.CDLL(None).prctl(pr_capbset_drop, cap_dac_override, 0, 0, 0)
    }


@pytest.fixture
def memory_cap():
    """Options for `neural` under which it has 2 GB of memory."""
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))}


@pytest.fixture
def disk_full_after():
    """Gives options for `neural` under which no file can grow beyond a size."""

    def options(size):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

        return {"preexec_fn": limit}

    return options
