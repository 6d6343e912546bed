"""Which rows are held out, and what holdout.csv tells threshold of them."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageEnhance

QUICK = ["--epochs", 2, "--members", 2, "--hidden", 4]
MODEL = "run/model.safetensors"


@pytest.fixture
def random():
    return np.random.default_rng(3)


@pytest.fixture
def rows(random):
    """400 independent rows, numbered in `n`."""
    frame = pd.DataFrame(random.normal(size=(400, 3)).round(4), columns=["a", "b", "c"])
    return frame.assign(label=np.where(frame.a > 0, "up", "down"), n=range(400))


@pytest.fixture
def train(neural, tmp_path, read):
    """Gives what --json prints, and holdout.csv."""

    def run(frame, *flags):
        frame.to_csv(tmp_path / "in.csv", index=False)
        return neural.json("train", "in.csv", *QUICK, *flags), read("run/holdout.csv")

    return run


def parts_none(frame, key, holdout):
    """Whether the rows that share a value of `key` are all held out, or none."""
    return (frame.n.isin(holdout.n).groupby(key).nunique() == 1).all()


@pytest.mark.parametrize(("count", "held_out"), [(100, 30), (1000, 300), (1700, 300), (3500, 350)])
def test_the_holdout_rises_towards_300_rows(train, random, count, held_out):
    x = random.normal(size=count)
    result, holdout = train(pd.DataFrame({"x": x, "label": x > 0}))
    assert (len(holdout), result["options"]["model"]) == (held_out, "ensemble")
    assert list(holdout) == ["label", "p_False", "p_True", "unusual"]
    assert result["split"] == {"groups": [], "duplicate_rows": 0, "time": None}


def test_the_holdout_rises_towards_600_groups(train, random):
    x = random.normal(size=7200)
    holdout = train(pd.DataFrame({"x": x, "user": np.arange(7200) // 3, "label": x > 0}))[1]
    assert (len(holdout), holdout.user.nunique()) == (1800, 600)


def test_a_holdout_too_small_to_certify_is_announced(neural, rows, tmp_path):
    rows.to_csv(tmp_path / "in.csv", index=False)
    assert "too few to certify" not in neural("train", "in.csv", *QUICK).stderr
    notes = neural("train", "in.csv", *QUICK, "--holdout", 0.1).stderr
    assert "40 rows, too few to certify 95%" in notes and "about 2,600 more rows" in notes


@pytest.mark.parametrize(
    ("name", "flags"),
    [("customer_id", []), ("PatientNo", ["--ignore", "PatientNo"]), ("shop", ["--group", "Shop"])],
)
def test_a_group_stays_on_one_side(neural, train, rows, random, tmp_path, name, flags):
    # Whole numbers that a float32 cannot tell apart.
    rows[name] = 10**12 + 10**9 * random.integers(9, size=400) + random.integers(7, size=400)
    result, holdout = train(rows, *flags)
    assert result["split"]["groups"] == [name] and len(holdout) > 110
    assert parts_none(rows, rows[name], holdout)
    assert list(holdout[name]) == list(holdout[f"group:{name}"]) == list(rows[name][holdout.n])
    assert '"related":true' in (tmp_path / "run/report.html").read_text()
    rows[["a", "b", "c"]].to_csv(tmp_path / "new.csv", index=False)
    neural("predict", MODEL, "new.csv")


def test_what_is_no_owner_is_learnt_from(neural, train, rows, random, tmp_path):
    rows["speaker"] = random.choice(["agent", "caller"], 400)
    rows["customer"] = [f"c{i % 50}" for i in range(400)]
    result, holdout = train(rows, "--independent")
    assert result["split"]["groups"] == [] and not parts_none(rows, rows.customer, holdout)
    result, holdout = train(rows, "--use", "customer")
    assert result["split"]["groups"] == ["customer"] and parts_none(rows, rows.customer, holdout)
    assert holdout.unusual.sum() < 5
    for name in "speaker", "customer":
        rows.drop(columns=name).to_csv(tmp_path / "new.csv", index=False)
        assert name in neural.error("predict", MODEL, "new.csv")


@pytest.mark.parametrize("spellings", [("{}", "{}.0"), ("{}", "{:05}"), ("CUS-{}", "cus-{}")])
def test_an_owner_may_be_spelled_in_two_ways(neural, rows, tmp_path, spellings):
    ids = [spellings[row % 2].format(row // 4) for row in range(400)]
    rows.assign(customer_id=ids).to_csv(tmp_path / "in.csv", index=False)
    assert "the 100 groups" in neural("train", "in.csv", *QUICK).stderr


def test_months_in_any_order_are_still_in_time(train, rows):
    dated = rows.assign(day=pd.date_range("2024-01-01", periods=400))
    months = [dated[40 * month : 40 * month + 40] for month in (0, 9, 8, 1, 2, 7, 3, 4, 5, 6)]
    assert train(pd.concat(months), "--keep", "n")[1].n.min() == 280
    only_months = [part.assign(day=f"{part.n.min() // 40 + 1:02}/2024") for part in months]
    assert train(pd.concat(only_months), "--keep", "n")[1].n.min() == 280
    shops = rows.assign(day=np.tile(pd.date_range("2024-01-01", periods=16), 25))
    assert (train(shops, "--keep", "n")[1].n % 16).min() == 0


def test_rows_without_an_owner_are_each_by_themselves(train, rows):
    rows["user"] = [f"u{i // 4}" if i < 80 else ["", "N/A"][i % 2] for i in range(400)]
    holdout = train(rows)[1]
    assert parts_none(rows[:80], rows.user[:80], holdout) and 80 < (holdout.n >= 80).sum() <= 120


def test_of_two_owners_that_link_all_rows_the_finer_decides(neural, train, rows, random):
    rows = rows.assign(user_id=random.integers(80, size=400), doc=random.integers(20, size=400))
    holdout = train(rows)[1]
    assert parts_none(rows, rows.user_id, holdout) and "group:doc" in holdout
    assert '"doc" would link most rows' in neural("train", "in.csv", *QUICK).stderr


def test_copies_stay_on_one_side_whatever_their_ids_and_labels(train, rows, random):
    thrice = pd.concat([rows] * 3, ignore_index=True).assign(n=range(1200))
    result, holdout = train(thrice.assign(label=random.choice(["up", "down"], 1200)))
    assert result["split"]["duplicate_rows"] == 1200 and parts_none(thrice, thrice.n % 400, holdout)
    assert set((holdout.n % 400).groupby(holdout["group:duplicates"]).nunique()) == {1}


def test_rows_of_a_few_categories_are_no_copies(train, rows):
    result, holdout = train(rows.round({"a": 0, "b": 0, "c": 0}))
    assert result["split"]["duplicate_rows"] == 0 and "group:duplicates" not in holdout


@pytest.mark.parametrize(
    ("spelling", "step", "flags"),
    [
        ("%Y-%m-%d", 1, []),
        ("%d/%m/%Y", -1, []),
        ("%m/%d/%Y %H:%M", 1, ["--ignore", "day"]),
        ("%s", 1, []),
    ],
)
def test_the_latest_rows_are_held_out(train, rows, spelling, step, flags):
    days = pd.Timestamp("2023-01-01") + pd.to_timedelta(rows.n // 7, "D")
    rows = rows.assign(day=days.dt.strftime(spelling), customer=rows.n % 40)
    result, holdout = train(rows[::step], *flags)
    assert result["split"]["time"] == "day" and sorted(holdout.n) == list(range(280, 400))
    assert list(holdout.day.astype(str)) == list(rows.day[holdout.n])
    assert holdout["group:customer"].nunique() == 40 and holdout.unusual.sum() < 5
    if spelling != "%s":
        assert list(holdout["time:day"]) == list(days[holdout.n].astype(str))


@pytest.mark.parametrize("unit", ["W", "Q", "ISO week"])
def test_the_latest_weeks_or_quarters_are_held_out(train, rows, unit):
    periods = pd.period_range("2020-11-02", periods=40, freq=unit.replace("ISO week", "W"))
    names = periods.start_time.strftime("%G-W%V") if unit == "ISO week" else periods.astype(str)
    result, holdout = train(rows.assign(when=names[rows.n // 10]))
    assert result["split"]["time"] == "when" and sorted(holdout.n) == list(range(280, 400))
    assert holdout["time:when"].min() == str(periods[28].start_time.date())
    assert holdout.unusual.sum() < 5


def test_product_codes_are_no_quarters(train, rows):
    result, holdout = train(rows.assign(sku=[f"{2000 + n // 40}Q1" for n in rows.n]))
    assert result["split"]["time"] is None and "time:sku" not in holdout


def test_dates_in_no_order_split_by_time_only_if_asked(neural, train, rows, random):
    days = pd.Timestamp("2023-01-01") + pd.to_timedelta(random.integers(200, size=400), "D")
    rows = rows.assign(day=days, week=days.isocalendar().week.to_numpy() % 52, shop="web")
    result, holdout = train(rows)
    assert result["split"]["time"] is None and holdout["time:day"].min() < "2023-02"
    for name in "day", "week":
        held_out = rows.n.isin(train(rows, "--time", name)[1].n)
        assert rows[name][held_out].min() > rows[name][~held_out].max()
    assert "neither only dates" in neural.error("train", "in.csv", "--time", "shop")
    assert "--time" in neural.error("train", "in.csv", "--time", "dya")
    ordered = rows.sort_values("day")
    assert train(ordered, "--independent")[0]["split"]["time"] is None


def test_a_sorted_measurement_or_two_dates_are_no_order(train, rows):
    assert train(rows.sort_values("b"))[0]["split"]["time"] is None
    days = np.where(rows.n < 40, "2024-01-01", "2024-01-02")
    assert train(rows.assign(day=days))[0]["holdout"]["rows"] == 120


def test_kept_columns_come_back_as_they_were_spelled(neural, train, rows, tmp_path):
    rows = rows.assign(code=[f"{i:05}" for i in range(400)], note='a, "b"', score=rows.b.abs() % 1)
    rows[:50].drop(columns="note").to_csv(tmp_path / "test.csv", index=False)
    rows.loc[::9, "label"] = None
    flags = ["--id", "code", "--ignore", "note,n", "--keep", "note,score,n", "--skip-invalid"]
    result = train(rows, *flags, "--test", "test.csv")[0]
    holdout = pd.read_csv(tmp_path / "run/holdout.csv", dtype={"code": str})
    kept = ["label", "code", "note", "score"]
    assert holdout[kept].equals(rows.loc[holdout.n, kept].reset_index(drop=True))
    assert neural.json("eval", "run/holdout.csv")["accuracy"] == result["holdout"]["accuracy"]
    assert {"code", "score"} < set(pd.read_csv(tmp_path / "run/predictions.csv"))
    assert "meaning of its own" in neural.error("train", "in.csv", "--keep", "p_value")


def test_test_rows_that_training_has_seen_are_marked(train, rows, random, read, tmp_path):
    rows["customer"] = rows.n // 4
    test = rows[:60].assign(customer=[*range(30), *range(500, 530)])
    test.loc[:44, "b"] += 1
    test.to_csv(tmp_path / "test.csv", index=False)
    held_out = set(train(rows, "--test", "test.csv")[1].customer)
    expected = [
        (i not in held_out) if i < 30 else (i >= 45 and i // 4 not in held_out) for i in range(60)
    ]
    assert list(read("run/predictions.csv").seen_in_training) == expected


def test_a_column_known_after_the_fact_stops_training(neural, train, rows, random, tmp_path):
    refund = np.where(rows.label == "up", random.integers(1, 90, 400), 0)
    rows.assign(refund=refund).to_csv(tmp_path / "in.csv", index=False)
    message = neural.error("train", "in.csv")
    assert all(words in message for words in ('"up"', '--ignore "refund"', '--use "refund"'))
    assert not (tmp_path / "run").exists()
    neural("train", "in.csv", *QUICK, "--use", "refund")
    neural("train", "in.csv", *QUICK, "--ignore", "refund")
    assert "no column to learn from" in neural.error("train", "in.csv", "--use", "refnud")
    # A flag has two values, and an amount that both classes have is an ordinary input.
    train(rows.assign(refunded=refund > 0, fee=refund + (rows.n % 10 == 0)))


@pytest.mark.parametrize("nothing", ["", "-", "Not applicable"])
def test_a_dash_is_no_reason(neural, rows, random, tmp_path, nothing):
    reason = np.where(rows.label == "up", random.choice(["late", "broken", "lost"], 400), nothing)
    rows.assign(reason=reason).to_csv(tmp_path / "in.csv", index=False)
    assert '--ignore "reason"' in neural.error("train", "in.csv")


def test_an_id_may_have_a_few_slips(neural, rows, random, tmp_path):
    def is_left_out(frame):
        frame.to_csv(tmp_path / "in.csv", index=False)
        return "looks like a row id" in neural("train", "in.csv", *QUICK).stderr

    assert is_left_out(pd.concat([rows, rows[10:11]]))
    assert is_left_out(rows.assign(n=rows.n.where(rows.n != 5)))
    assert is_left_out(pd.concat([rows.rename(columns={"n": "order_id"})] * 2))
    assert is_left_out(rows.assign(n=rows.n % 200).rename(columns={"n": "order_id"}))
    assert not is_left_out(rows.assign(n=random.integers(600, size=400)))


def test_rows_of_no_class_are_wrong_answers_and_not_learnt(neural, train, rows, read, tmp_path):
    rows.loc[rows.b > 1, "label"] = "spam"
    rows[:100].to_csv(tmp_path / "test.csv", index=False)
    result, holdout = train(rows, "--other", "spam", "--test", "test.csv", "--independent")
    assert result["train_rows"] == (rows.label != "spam").sum() - (holdout.label != "spam").sum()
    assert list(holdout.label) == list(rows.label[holdout.n]) and "p_spam" not in holdout
    for part, table in ("holdout", holdout), ("test", read("run/predictions.csv")):
        answers = np.where(table.p_up > table.p_down, "up", "down")
        assert result[part]["accuracy"] == pytest.approx((answers == table.label).mean())
    assert result["epochs"][result["kept_epoch"] - 1]["test_accuracy"] == result["test"]["accuracy"]
    assert neural.json("eval", "run/holdout.csv")["accuracy"] == result["holdout"]["accuracy"]
    neural("threshold", "run/holdout.csv", "--coverage", 0.5, "--save-to", MODEL)
    assert "No row has the label" in neural.error("train", "in.csv", "--other", "x", "--out", "b")


def smooth_picture(random):
    coarse = random.integers(30, 200, (6, 6, 3)).astype(np.uint8)
    return Image.fromarray(coarse).resize((16, 16), Image.Resampling.BILINEAR)


def save(picture, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path)


TINY_CNN = ["--epochs", 1, "--blocks", "4p"]


def test_brightened_pictures_stay_with_their_original(neural, random, read, tmp_path):
    for i in range(30):
        picture = smooth_picture(random)
        for gain in 0.8, 1, 1.2:
            save(
                ImageEnhance.Brightness(picture).enhance(gain),
                tmp_path / f"p/{i % 2}/{i}-{gain}.png",
            )
    assert neural.json("train", "p", *TINY_CNN, "--no-flip")["split"]["duplicate_rows"] == 90
    assert set(read("run/holdout.csv").file.str.split("-").str[0].value_counts()) == {3}


def test_pictures_are_grouped_by_their_folder_if_asked(neural, random, read, tmp_path):
    for i in range(80):
        save(smooth_picture(random), tmp_path / f"p/{i % 2}/patient{i // 4}/{i}.png")
    neural("train", "p", *TINY_CNN, "--no-flip", "--group", "folder")
    assert set(read("run/holdout.csv")["group:folder"].value_counts()) == {4}
    assert "--group folder" in neural.error("train", "p", "--group", "patient")


@pytest.mark.parametrize(("lit", "flips"), [("top bottom", True), ("top left right", False)])
def test_pictures_are_mirrored_only_if_that_does_no_harm(neural, random, tmp_path, lit, flips):
    halves = {"top": np.s_[:4], "bottom": np.s_[4:], "left": np.s_[:, :4], "right": np.s_[:, 4:]}
    for half in lit.split():
        for i in range(40):
            pixels = random.integers(120, size=(8, 8, 3)).astype(np.uint8)
            pixels[halves[half]] += 100
            save(Image.fromarray(pixels), tmp_path / f"p/{half}/{i}.png")
    assert neural.json("train", "p", *TINY_CNN)["options"]["flip"] is flips
