"""Tables inside gzip, zstd and ZIP, arrays that cannot be read, and formats that are only named."""

import gzip
import io
import json
import subprocess
import tarfile
import zipfile

import numpy as np
import pyarrow as pa
import pytest

CSV = b"label,score\n" + b"1,0.9\n0,0.2\n1,0.4\n0,0.1\n" * 10
LABELS, SCORES = np.array([1, 0, 1, 0]), np.array([0.9, 0.2, 0.4, 0.1])


def zstd(data):
    return pa.compress(data, "zstd", asbytes=True)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def tar():
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.csv"))
    return out.getvalue()


LITTER = ["d/", "__MACOSX/d/._a.csv", "d/.DS_Store", "d/README.txt", "d/_SUCCESS", "d/.a.csv.crc"]
PACKED = {
    "zstd": zstd(CSV),
    "zstd frames": zstd(CSV[:20]) + zstd(CSV[20:]),
    "pzstd": b"\x50\x2a\x4d\x18\4\0\0\0size" + zstd(CSV),
    "zip": zipped({"a.csv": CSV}),
    "stored zip": zipped({"a.csv": CSV}, zipfile.ZIP_STORED),
    "zip of a folder": zipped(dict.fromkeys(LITTER, b"") | {"d/a.csv": CSV}),
    "zip in gzip": gzip.compress(zipped({"a.csv": CSV})),
}


@pytest.mark.parametrize("packing", PACKED)
def test_a_packed_table_from_a_file_and_a_pipe(neural, tmp_path, packing):
    (tmp_path / "in").write_bytes(PACKED[packing])
    result = neural.json("eval", "in")
    assert (result["rows"], result["accuracy"]) == (40, 0.75)
    with subprocess.Popen(["cat", tmp_path / "in"], stdout=subprocess.PIPE) as pipe:
        piped = neural("eval", "-", "--json", stdin=pipe.stdout).stdout
    assert json.loads(piped)["thresholds"] == result["thresholds"]
    assert neural.json("train", "in", "--epochs", 1, "--hidden", 2)["holdout"]["rows"] > 0


REFUSED = {
    "cut zstd": (lambda: zstd(CSV)[:-3], "the zstd data is cut off"),
    "zstd and more": (lambda: zstd(CSV) + b"more", "the zstd data is damaged"),
    "zstd bomb": (lambda: zstd(CSV) + zstd(b"1,1\n" * 2**20) * 999, "unpacks to over 128 MiB"),
    "cut zip": (lambda: PACKED["zip"][:-9], "cut off or damaged"),
    "changed zip": (lambda: PACKED["stored zip"].replace(b"0.9", b"0.8"), "cut off or damaged"),
    "zip bomb": (lambda: zipped({"a": bytes(129 * 2**20)}), "unpacks to over 128 MiB"),
    "two tables": (lambda: zipped({"a.csv": CSV, "b.csv": CSV}), '"a.csv" and "b.csv"'),
    "no table": (lambda: zipped({"README.md": CSV}), "no table in it"),
    "zip twice": (lambda: zipped({"a.zip": PACKED["zip"]}), "packed twice"),
    "torch": (lambda: zipped({"model/data.pkl": b""}), "PyTorch pickle"),
    "tar": (tar, "a tar archive"),
    "arff": (lambda: b"% Iris\r\n\r\n@RELATION iris\r\n@DATA\r\n1,0\r\n", "an ARFF file"),
    "lfs": (lambda: b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_refused_by_name(neural, tmp_path, fault):
    make, words = REFUSED[fault]
    (tmp_path / "faulty").write_bytes(make())
    message = neural.error("eval", "faulty")
    assert "faulty" in message and words in message


def test_arrays_that_are_not_needed_may_be_anything(neural, tmp_path):
    others = {
        "paths": np.array(list("abcd"), dtype=object),
        "label_text": np.array(list("abab"), dtype=object),
        "config": {"seed": 1},
        "records": np.zeros(4, dtype="i4,f4"),
        "day": np.array(["1969-12-31", "2024-02-29"] * 2, dtype="M8[ns]"),
    }
    np.savez(tmp_path / "in.npz", labels=LABELS, scores=SCORES, **others)
    result = neural.json("eval", "in.npz", "--by", "day")
    assert result["accuracy"] == 0.75
    assert [part["slice"] for part in result["slices"]] == ["1969-12-31", "2024-02-29"]


@pytest.mark.parametrize("needed", ["labels", "y_pred"])
def test_an_object_array_that_is_needed_is_named(neural, tmp_path, needed):
    arrays = {"labels": LABELS, "scores": SCORES} | {needed: LABELS.astype(object)}
    np.savez(tmp_path / "in.npz", **arrays)
    assert f"in.npz[{needed}] holds an object array" in neural.error("eval", "in.npz")
