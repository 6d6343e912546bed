"""How `neural train` reads tables and arrays, and what it warns of."""

import gzip

import numpy as np
import pandas as pd
import pytest

QUICK = ["--epochs", 2, "--hidden", 8]


@pytest.fixture
def holdout(neural, tmp_path):
    """Trains, and returns holdout.csv: the same for the same rows."""

    def train(*args):
        neural("train", *args, *QUICK)
        return (tmp_path / "run/holdout.csv").read_text()

    return train


SAVED_AS = {
    "semicolons": lambda rows: rows.to_csv(index=False, sep=";", decimal=",").encode(),
    "tabs and CRLF": lambda rows: rows.to_csv(
        index=False, sep="\t", lineterminator="\r\n"
    ).encode(),
    "UTF-16": lambda rows: rows.to_csv(index=False).encode("utf-16"),
    "BOM and NA": lambda rows: rows.to_csv(index=False, na_rep="NA").encode("utf-8-sig"),
    "index": lambda rows: rows.to_csv().encode(),
    "title": lambda rows: b"Pets of the town\n\n" + rows.to_csv(index=False).encode(),
    "gzip": lambda rows: gzip.compress(rows.to_csv(index=False).encode()),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_files_as_people_save_them(neural, holdout, pets, tmp_path, way):
    (tmp_path / "saved").write_bytes(SAVED_AS[way](pets))
    assert holdout("saved", "--label", "KIND") == holdout("pets.csv", "--label", "kind")
    answers = [neural("predict", "run/model.safetensors", name) for name in ("saved", "pets.csv")]
    assert answers[0].stdout == answers[1].stdout


@pytest.mark.parametrize(
    ("negative", "gap", "mark"),
    [("({})", ",", "."), ("{}-", ".", ","), ("-{}", "\u202f", ","), ("-{}", "'", ".")],
)
def test_amounts_as_ledgers_write_them(holdout, pets, tmp_path, negative, gap, mark):
    def write(amount):
        digits = f"{abs(amount):,.1f}".translate({ord(","): gap, ord("."): mark})
        return negative.format(digits) if amount < 0 else digits

    rows = pets[["kind"]].assign(owed=(pets.grams - 5000).round(1))
    rows.to_csv(tmp_path / "plain.csv", index=False)
    rows.assign(owed=rows.owed.map(write)).to_csv(tmp_path / "ledger.csv", index=False, sep=";")
    assert holdout("ledger.csv", "--label", "kind") == holdout("plain.csv", "--label", "kind")


def test_a_row_of_units_is_not_taken_for_the_header(neural, pets, tmp_path):
    (tmp_path / "in.csv").write_text(pets.to_csv(index=False).replace("\n", "\ng,-,-,m\n", 1))
    assert 'line 2, column "grams": "g"' in neural.error("train", "in.csv", "--label", "kind")


@pytest.mark.parametrize("spelling", ["Wild cat", "wild\xa0cat", "WILD CAT.", "wild  cat"])
def test_classes_that_look_alike_are_warned_of(neural, pets, tmp_path, spelling):
    pets.replace({"cat": "wild cat", "dog": spelling}).to_csv(tmp_path / "in.csv")
    assert "look alike" in neural("train", "in.csv", "--label", "kind", *QUICK).stderr


def test_every_class_that_looks_like_another_is_named(neural, pets, tmp_path):
    pets["kind"] = np.resize(["LATE", "late.", "early", "on time", "On time"], len(pets))
    pets.to_csv(tmp_path / "in.csv")
    said = " ".join(neural("train", "in.csv", "--label", "kind", *QUICK).stderr.split())
    assert '"LATE" and "late." look alike' in said
    assert 'The same goes for "On time".' in said


def test_arrays_and_tables_of_the_same_numbers_train_alike(holdout, pets, tmp_path):
    x, y = pets[["grams", "ears"]].to_numpy(), pets.kind.factorize(sort=True)[0]
    np.save(tmp_path / "x.npy", np.asfortranarray(x))
    np.save(tmp_path / "y.npy", y)
    np.save(tmp_path / "one_hot.npy", np.eye(3)[y])
    np.savez(tmp_path / "named.npz", y=y, X=x)
    np.savez_compressed(tmp_path / "unnamed.npz", x, y)
    pd.DataFrame({"answer": y}).to_csv(tmp_path / "y.csv", index=False)
    table = pets[["grams", "ears"]].assign(target=y.astype(float))
    table.to_csv(tmp_path / "table.csv", index=False)
    table.to_csv(tmp_path / "bare.csv", index=False, header=False)
    expected = holdout("table.csv")
    for labels in ("y.npy", "one_hot.npy", "y.csv"):
        assert holdout("x.npy", "--labels", labels) == expected
    assert holdout("named.npz") == holdout("unnamed.npz") == expected
    assert holdout("bare.csv", "--label", 3) == expected


def test_images_in_arrays_train_as_those_in_idx_files(neural, stripes, tmp_path, contents):
    np.savez(tmp_path / "keras.npz", **stripes)
    for name, array in stripes.items():
        np.save(tmp_path / name, array)
    neural("train", "stripes", *QUICK)
    neural("train", "keras.npz", *QUICK, "--out", "npz")
    test = ["--test", "x_test.npy", "--test-labels", "y_test.npy"]
    neural("train", "x_train.npy", "--labels", "y_train.npy", *test, *QUICK, "--out", "npy")
    for name in ("model.safetensors", "predictions.csv"):
        assert contents("run")[name] == contents("npz")[name] == contents("npy")[name]


def test_colour_images_of_floats(neural, stripes, tmp_path):
    colour = np.stack([stripes["x_train"] / 255] * 3, axis=-1)
    np.savez(tmp_path / "colour.npz", images=colour, labels=stripes["y_train"])
    assert neural.json("train", "colour.npz", "--epochs", 8)["holdout"]["accuracy"] > 0.85


def test_codes_read_as_categories(neural, tmp_path):
    code = np.random.default_rng(4).integers(60, size=1500) * 37
    pd.DataFrame({"zip": code, "y": code % 2}).to_csv(tmp_path / "zip.csv", index=False)
    result = neural.json("train", "zip.csv", "--categorical", "zip", "--epochs", 5)
    assert result["holdout"]["accuracy"] == 1


def test_row_ids_and_duplicates_are_named(neural, pets, tmp_path):
    def notes(frame, *flags):
        frame.to_csv(tmp_path / "in.csv", index=False)
        return neural("train", "in.csv", "--label", "kind", *QUICK, *flags).stderr

    assert "Warning" not in notes(pets)
    numbered = pets.assign(n=range(600), tag=[f"pet-{i}" for i in range(600)])
    assert all(f'"{name}" looks like a row id' in notes(numbered) for name in ("n", "tag"))
    assert "row id" not in notes(numbered, "--ignore", "n,tag")
    assert "1,200 rows that have a duplicate" in notes(pd.concat([pets, pets]))
    assert "420 of the 600 test rows are related" in notes(pets, "--test", "pets.csv")


@pytest.mark.parametrize(
    "spellings",
    [
        ["=1+1", '@a, "b"', "\x1b[31mNone"],
        [" =1", "\n=1", "\x9b2J\u202e"],
        ["a\xa0", "\xa0b", "\x1b[1m\x1b[31mc\x1b[0m"],
    ],
    ids=["formulas", "hidden formulas", "padding"],
)
def test_class_names_stay_text_and_read_back(neural, pets, tmp_path, spellings):
    names = dict(zip(["cat", "dog", "hare"], spellings, strict=True))
    pets.assign(kind=pets.kind.map(names)).to_csv(tmp_path / "odd.csv", index=False, quoting=1)
    for flags in ([], ["--json"]):
        done = neural("train", "odd.csv", "--label", "kind", *QUICK, *flags)
        assert not set("\x1b\x9b\u202e") & set(done.stdout + done.stderr)
    neural("predict", "run/model.safetensors", "odd.csv", "--out", "answers.csv")
    for name in ("run/holdout.csv", "answers.csv"):
        cells = pd.read_csv(tmp_path / name, header=None, dtype=str).stack()
        assert not cells.str.lstrip().str.startswith(("=", "@")).any()
        assert sorted(neural.json("eval", name)["classes"]) == sorted(names.values())


MANY = "".join(f"{i}.5,{i % 2}\n" for i in range(150))


@pytest.mark.parametrize(
    ("text", "flags", "words"),
    [
        ("a,b\n1,x\n2,y\n", "", ["--label", '"a" and "b"']),
        ("a,b\n1,x\n2,y\n", "--label c", ['"c"', '"a" and "b"']),
        ("a,y\n1,0\n2,1\n", "--ignore c", ["--ignore", '"c"']),
        ("a,y\n1,0\n2,1\n", "--ignore a", ["no column"]),
        ("a,a,y\n1,1,0\n2,2,1\n", "", ["two columns"]),
        ("a,y\n1,0\n2,\n", "", ["line 3", "label is missing"]),
        ("a,y\n1,0\n2,1\n3,NA\n", "", ["line 4", "label is missing"]),
        ("a,y\n1,0\n2,0\n3,0\n", "", ["one class"]),
        ("a,y\n", "", ["no rows"]),
        ("a,y\n1,0\n2\n3,1\n", "", ["line 3"]),
        ("a,y\n1,0\ninf,1\n", "", ["line 3", '"a"', "too large"]),
        ("a,y\n" + MANY + "1o.5,1\n", "", ["line 152", '"1o.5"', "--categorical"]),
        ("a,y\n1.5,0\n1o.5,1\n" + MANY, "", ["line 3", '"1o.5"', "--categorical"]),
        ("a,y\n" + MANY, "--label a", ["150 different labels"]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_tables_are_refused(neural, tmp_path, text, flags, words):
    (tmp_path / "in.csv").write_text(text)
    message = neural.error("train", "in.csv", *flags.split())
    assert all(word in message for word in words), message


def test_bad_arrays_are_refused(neural, tmp_path):
    np.save(tmp_path / "x.npy", np.ones((5, 2)))
    assert "--labels" in neural.error("train", "x.npy")
    for labels, words in [
        (np.arange(4), "fewer labels"),
        (np.arange(6), "more labels"),
        (np.full((5, 2), 0.5), "not one-hot"),
    ]:
        np.save(tmp_path / "y.npy", labels)
        assert words in neural.error("train", "x.npy", "--labels", "y.npy")
    np.savez(tmp_path / "three.npz", a=np.ones((5, 2)), b=np.ones((5, 2)), c=np.arange(5))
    assert '"a", "b" and "c"' in neural.error("train", "three.npz")


def test_a_test_set_must_fit_the_training_rows(neural, pets, tmp_path):
    for frame, words in [
        (pets.drop(columns="coat"), '"coat"'),
        (pets.drop(columns="kind"), "no labels"),
        (pets.assign(kind="newt"), 'line 2: no training row has the label "newt"'),
    ]:
        frame.to_csv(tmp_path / "test.csv", index=False)
        assert words in neural.error("train", "pets.csv", "--label", "kind", "--test", "test.csv")
