"""Under a 2 GB memory cap, every command refuses a file beyond a limit, and names the limit."""

import functools
import gzip
import io
import json
import os
import struct
import zipfile

import numpy as np
import pytest

TABLE = b"label,score\n1,0.5\n0,0.25\n"
MODEL = "run/model.safetensors"


@pytest.fixture
def refusal(neural, memory_cap):
    return lambda *args: neural(*args, "--threads", 2, status=2, timeout=30, **memory_cap).stderr


def packed(start, filler, mebibytes=4000):
    return gzip.compress(start) + gzip.compress(filler * (2**20 // len(filler)), 6) * mebibytes


def npy_header(*shape):
    out = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        out, {"descr": "|u1", "fortran_order": False, "shape": shape}
    )
    return out.getvalue()


@functools.cache
def npz_of_zeros(padding=0):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("score.npy", npy_header(2**27, 1) + bytes(2**27))
        archive.writestr("padding", bytes(padding), zipfile.ZIP_STORED)
    return out.getvalue()


BEYOND = {
    "rows": (lambda: packed(TABLE, b"1,1\n0,0\n"), "unpacks to over 128 MiB"),
    "empty rows": (lambda: packed(TABLE, b"\n"), "unpacks to over 128 MiB"),
    "npz": (npz_of_zeros, "unpacks to over 128 MiB"),
    "npz in gzip": (lambda: gzip.compress(npz_of_zeros(2**20)), "unpacks to over 128 MiB"),
    "line": (lambda: packed(TABLE, b"7", 40), "line 4: the row is longer than 16 MiB"),
    "columns": (lambda: b"a," * 200_000 + b"\n", "101,000 columns"),
    "npy rows": (lambda: npy_header(10**12, 1) + bytes(9), "claims the shape"),
    "npy columns": (lambda: npy_header(1, 10**12) + bytes(9), "longer than 16 MiB"),
    "npy header": (lambda: b"\x93NUMPY\2\0\xff\xff\xff\xff{", "limit of 64 KiB"),
}


@pytest.mark.parametrize("fault", BEYOND)
def test_eval_train_and_predict_refuse_alike(neural, refusal, tmp_path, fault):
    make, words = BEYOND[fault]
    (tmp_path / "sound.csv").write_bytes(TABLE + b"1,0.5\n0,0.25\n" * 20)
    neural("train", "sound.csv", "--epochs", 1, "--hidden", 2)
    (tmp_path / "huge").write_bytes(make())
    for command in (["eval"], ["train"], ["predict", MODEL]):
        message = refusal(*command, "huge")
        assert "huge" in message and words in message


def test_a_tightly_packed_file_within_the_limit_is_read_whole(neural, tmp_path):
    row = b"1,0.75," + b"x" * 1016 + b"\n"
    (tmp_path / "in").write_bytes(packed(b"label,score,note\n", row, 30) + gzip.compress(b"0,1,"))
    counts = neural.json("eval", "in", "--thresholds", 0.5)["thresholds"][0]
    assert (counts["tp"], counts["fp"]) == (30 * 1024, 1)


def test_too_many_classes_to_train_on(refusal, tmp_path, stripes):
    (tmp_path / "in.csv").write_text("label,x\n" + "".join(f"c{i},1\n" for i in range(100_001)))
    assert "100,000 different classes, which is the limit" in refusal("train", "in.csv")
    labels = struct.pack(">HBBI600i", 0, 0x0C, 1, 600, 99_999, *stripes["y_train"][1:])
    (tmp_path / "stripes/train-labels-idx1-ubyte").write_bytes(labels)
    assert "run up to 99,999" in refusal("train", "stripes")


def safetensors(header):
    return struct.pack("<Q", len(header)) + header.encode()


LARGE = json.dumps({"w": {"dtype": "F32", "shape": [10**9], "data_offsets": [0, 4 * 10**9]}})
MODELS = {
    "header": (lambda: struct.pack("<Q", 2**60) + b'{"w": 1}', 0, "over 100 MB"),
    "values": (lambda: safetensors('{"w":[' + "{}," * 3_000_000 + "{}]}"), 0, "4,000,000 values"),
    "claim": (lambda: safetensors(LARGE), 3 * 10**9, "truncated"),
    "foreign": (lambda: safetensors(LARGE), 4 * 10**9, "another program"),
    "same key": (lambda: safetensors(f"{LARGE[:-1]},{LARGE[1:]}"), 0, "a key twice"),
}


@pytest.mark.parametrize("fault", MODELS)
def test_a_model_is_refused_by_its_header(refusal, tmp_path, fault):
    make, hole, words = MODELS[fault]
    os.truncate(tmp_path / "huge", (tmp_path / "huge").write_bytes(make()) + hole)
    message = refusal("predict", "huge", "rows.csv")
    assert "huge: " in message and words in message
