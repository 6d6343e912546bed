"""The same predictions give the same result in every format, and damaged files are refused."""

import gzip
import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest

CLASSES = ["ash", "café", "oak"]
LABELS = np.array([0, 1, 2, 0, 1])
# Eighths are exact in float16 too.
SCORES = np.array([[6, 1, 1], [2, 5, 1], [4, 1, 3], [1, 2, 5], [0, 8, 0]]) / 8
FRAME = pd.DataFrame(SCORES, columns=[f"p_{name}" for name in CLASSES])
FRAME.insert(0, "label", np.take(CLASSES, LABELS))
CSV = FRAME.to_csv(index=False)


def check(neural, *args):
    result = neural.json("eval", *args, "--thresholds", "0.625")
    found = [result["thresholds"][0][key] for key in ("tp", "fp", "tn", "fn")]
    assert (found, result["confusion_matrix"]) == ([3, 1, 1, 0], [[1, 0, 1], [0, 2, 0], [1, 0, 0]])
    return result


def npy(array):
    out = io.BytesIO()
    np.save(out, array)
    return out.getvalue()


def npz(save=np.savez, *arrays, **named):
    out = io.BytesIO()
    save(out, *arrays, **named)
    return out.getvalue()


def archive_of_arrays(method):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        archive.comment = b"Run 3"
        archive.writestr("labels.npy", npy(LABELS).replace(b": ", b":\t"))
        archive.writestr("__MACOSX/._labels.npy", b"\0\5\x16\7")
        archive.writestr("scores.npy", npy(SCORES))
    return out.getvalue()


def records(make):
    rows = zip(FRAME.label, SCORES.tolist(), strict=True)
    return "\n".join(json.dumps(make(label, scores)) for label, scores in rows)


def entries(scores):
    ranked = sorted(zip(scores, CLASSES, strict=True), reverse=True)
    return [{"label": name, "score": score} for score, name in ranked]


SAVED = {
    "index": FRAME.to_csv(),
    "no header": FRAME.to_csv(index=False, header=False),
    "decimal commas": FRAME.to_csv(sep=";", decimal=","),
    "quoted decimal commas": FRAME.to_csv(decimal=","),
    "tabs": FRAME.to_csv(sep="\t"),
    "spaces": FRAME.to_string(index=False),
    "row names": FRAME.to_csv(index_label=False),
    "all quoted": FRAME.to_csv(quoting=1),
    "percentages": FRAME.to_csv(float_format=lambda score: f"{100 * score}%"),
    "capitals": CSV.replace("p_café", "P_CAFÉ"),
    "titles": "Run 3, of model A\nRows,5,,\n\n" + CSV,
    "empty rows": CSV.replace("\n", "\n\n,,,\n"),
    "trailing separators": CSV.replace("\n", ",\n"),
    "padding": CSV.replace(",", " , "),
    "joined": FRAME[:2].to_csv() + FRAME[2:].to_csv(),
    "CRLF": CSV.replace("\n", "\r\n"),
    "CR": CSV.replace("\n", "\r"),
    **{code: CSV.encode(code) for code in ("utf-8-sig", "utf-16", "utf-32")},
    "gzip members": gzip.compress(CSV[:30].encode()) + gzip.compress(CSV[30:].encode()),
    **{
        f"json {orient}": FRAME.to_json(orient=orient, indent=1)
        for orient in ("records", "columns", "index", "split", "table", "values")
    },
    "json lists": json.dumps({"model": "a", **FRAME.to_dict("list")}),
    "json utf-16": FRAME.to_json(orient="records", force_ascii=False).encode("utf-16"),
    "jsonl": FRAME.to_json(orient="records", lines=True),
    "jsonl list": records(lambda label, scores: {"label": label, "scores": scores, "x": np.nan}),
    "jsonl entries": records(lambda label, scores: {"gold": label, "output": entries(scores)}),
    "jsonl nested": records(
        lambda label, scores: {
            "meta": {"label": label},
            "scores": dict(zip(CLASSES, scores, strict=True)),
        }
    ),
    "npz": npz(labels=LABELS, probs=SCORES, classes=CLASSES, features=np.ones((5, 2, 2))),
    "npz text": npz(np.savez_compressed, y_true=np.take(CLASSES, LABELS), y_pred=SCORES),
}


@pytest.mark.parametrize("way", SAVED)
def test_saved_in_any_way(neural, tmp_path, way):
    content = SAVED[way]
    (tmp_path / "in").write_bytes(content.encode() if isinstance(content, str) else content)
    assert check(neural, "in")["classes"] == CLASSES


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_an_archive_in_the_form_of_those_over_2_gib(neural, tmp_path, monkeypatch, method):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 0)
    (tmp_path / "in.npz").write_bytes(archive_of_arrays(method))
    check(neural, "in.npz")


@pytest.mark.parametrize("version", [1, 2, 3])
def test_each_version_of_npy(neural, tmp_path, version):
    for name, array in (("scores", SCORES), ("labels", LABELS)):
        with open(tmp_path / name, "wb") as file:
            np.lib.format.write_array(file, array, (version, 0))
    check(neural, "scores", "--labels", "labels")


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["<f2", ">f2", ">f4", "<f8", ">f8", np.longdouble])
def test_scores_of_any_dtype(neural, tmp_path, dtype, order):
    (tmp_path / "in.npz").write_bytes(npz(np.savez, SCORES.astype(dtype, order=order), LABELS))
    check(neural, "in.npz")


@pytest.mark.parametrize(
    "labels",
    [
        *(npy(LABELS.astype(t)) for t in ("i1", "u1", ">i2", "<u4", ">u8", "f2", "S1", ">U2")),
        npy(LABELS[:, None]),
        npy(np.eye(3, dtype=bool)[LABELS]),
        pd.get_dummies(LABELS, dtype=int).to_csv(index=False, header=False).encode(),
        pd.Series(LABELS, name="species").to_csv().encode(),
        "\n".join(f"{label:.18e}" for label in LABELS).encode(),
        json.dumps(LABELS.tolist()).encode(),
    ],
    ids=lambda _: "",
)
def test_labels_in_a_file_of_any_format(neural, tmp_path, labels):
    (tmp_path / "scores.gz").write_bytes(gzip.compress(npy(np.asfortranarray(SCORES))))
    (tmp_path / "labels").write_bytes(labels)
    check(neural, "scores.gz", "--labels", "labels")


def test_scores_keep_their_precision(neural, tmp_path):
    np.savez(tmp_path / "in.npz", label=[True, False], score=np.float32([0.7, 0.2]))
    assert neural.json("eval", "in.npz", "--thresholds", "0.7")["thresholds"][0]["tp"] == 1


def test_several_files_and_standard_input(neural, tmp_path):
    FRAME[:1].to_csv(tmp_path / "a.csv.gz")
    FRAME[1:].iloc[:, ::-1].to_json(tmp_path / "b.jsonl", orient="records", lines=True)
    check(neural, "a.csv.gz", "b.jsonl")
    assert json.loads(neural("eval", "-", "--json", input=CSV).stdout)["accuracy"] == 0.6


def test_files_that_do_not_belong_together(neural, tmp_path):
    FRAME.to_csv(tmp_path / "all.csv", index_label="id")
    FRAME.drop(columns="p_oak").to_csv(tmp_path / "narrow.csv")
    FRAME[:4].to_csv(tmp_path / "short.csv")
    FRAME[::-1].to_csv(tmp_path / "reversed.csv", index_label="id")
    assert 'narrow.csv has no column "p_oak"' in neural.error("eval", "all.csv", "narrow.csv")
    assert "all.csv, line 6" in neural.error("eval", "all.csv", "--labels", "short.csv")
    assert "all.csv, line 6" in neural.error("eval", "short.csv", "--labels", "all.csv")
    assert "line 2, column id" in neural.error("eval", "all.csv", "--labels", "reversed.csv")


def workbook():
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
    return out.getvalue()


def bomb(start, filler, pieces=1000):
    return gzip.compress(start) + gzip.compress(filler * (2**22 // len(filler)), 6) * pieces


REFUSED = {
    "empty": (b"", "is empty"),
    "short row": (b"label,score\n1,0.5\n0\n1,0.2\n", "line 3: the row has 1 cell"),
    "long row": (b"label,score\n1,0.5\n0,0,7\n1,0.2\n", "line 3: the row has 3 cells"),
    "open quote": (b'label,score\n1,0.5\n"0,0.2\n1,0.3\n', "line 3: a quote opens"),
    "cut gzip": (gzip.compress(CSV.encode())[:-5], "cut off"),
    "cut utf-16": (CSV.encode("utf-16")[:-1], "cut off"),
    "cut npy": (npy(SCORES)[:-1], "cut off"),
    "cut npz": (npz(labels=LABELS, scores=SCORES)[:-30], "cut off"),
    "cut json": (b'[\n{"label": 1, "score": 0.5},\n', "line 3: the array does not end"),
    "bad json": (b'{"label": 1, "score": 0.5}\n{"label": 1 "score": 0.5}\n', "line 2"),
    "json comment": (b'// run 3\n{"label": 1, "score": 0.5}\n', 'line 1: "//" is not valid JSON'),
    "markdown": (b"```\nlabel,score\n1,0.5\n```\n", "Markdown"),
    "json NaN": (b'{"label": 1, "score": 0.5}\n{"label": 1, "score": NaN}\n', "--skip-invalid"),
    "uneven json": (b'{"label": [1, 0], "score": [0.5]}', '"score" has 1'),
    "uneven npz": (npz(labels=LABELS[:4], scores=SCORES), '"scores" has 5'),
    "changed npz": (
        npz(labels=LABELS, scores=SCORES).replace(SCORES.tobytes(), SCORES[::-1].tobytes()),
        "damaged",
    ),
    "bzip2 npz": (archive_of_arrays(zipfile.ZIP_BZIP2), "another method than deflate"),
    "objects": (npy(np.array([{}, 1])), "object array"),
    "complex": (npy(SCORES.astype(complex)), "dtype"),
    "three dimensions": (npy(np.ones((2, 2, 2))), "shape (2, 2, 2)"),
    "claim": (npy(SCORES).replace(b"(5, 3), }" + b" " * 12, b"(5000000000000, 3), }"), "claims"),
    "parquet": (FRAME.to_parquet(), "Parquet"),
    "excel": (workbook(), "Save the sheet as CSV"),
    "binary": (bytes(range(256)), "binary data"),
    "deep": (b'{"a": ' + b"[" * 10_000, "deeper than 64"),
    "endless string": (bomb(b'[{"a": "', b"x", 10), "longer than 16 MiB"),
    "endless spaces": (bomb(b"[1,", b" "), "unpacks to over"),
    "many classes": (
        b"label,prediction\n" + b"".join(b"%d,1\n" % i for i in range(100_001)),
        "100,000 different classes",
    ),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_refused_by_name_under_a_memory_cap(neural, tmp_path, memory_cap, fault):
    content, words = REFUSED[fault]
    (tmp_path / "faulty").write_bytes(content)
    message = neural("eval", "faulty", "--threads", "2", status=2, **memory_cap).stderr
    assert "faulty" in message
    assert words in message


@pytest.mark.parametrize(
    ("note", "looks_like_rows"),
    [
        ("5 inch\n0,0.2,x\n1,0.7,pipe 3", True),
        ("5 inch\r\n0,0.2,pipe 3", True),
        ("Hi,\nthanks", False),
        ("Hello\nyes, no, maybe", False),
        ("It costs\n1,000,000 or\nmore", False),
    ],
)
def test_rows_between_two_stray_quotes_are_pointed_out(neural, tmp_path, note, looks_like_rows):
    (tmp_path / "in.csv").write_text(f'label,score,note\n0,0.1,x\n1,0.5,"{note}"\n1,0.3,x\n')
    done = neural("eval", "in.csv", "--json")
    assert json.loads(done.stdout)["rows"] == 3
    assert ("line 3: a quote opens a cell" in done.stderr) == looks_like_rows
