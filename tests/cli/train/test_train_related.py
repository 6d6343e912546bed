"""Rows that come again in another guise. Labels are coin flips, so any threshold is false."""

import numpy as np
import pandas as pd
import pytest

COUNT, TIMES = 200, 4


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def train(neural, tmp_path, read):
    """Gives the split that --json prints, and holdout.csv. `origin` is kept, and is no input."""

    def run(frame, *flags):
        frame.to_csv(tmp_path / "in.csv", index=False)
        kept = ["--keep", "origin", "--ignore", "origin"]
        result = neural.json("train", "in.csv", "--epochs", 2, *kept, *flags)
        return result["split"], read("run/holdout.csv")

    return run


def originals(random, **columns):
    return pd.DataFrame(columns).assign(origin=range(COUNT), label=random.choice(["a", "b"], COUNT))


def sentences(random, count, words):
    vocabulary = ["".join(random.choice(list("abcdefghijklmnop"), 6)) for _ in range(2000)]
    return [" ".join(row) for row in random.choice(vocabulary, (count, words))]


def holds_out_whole_groups(holdout):
    sizes = holdout.groupby("origin").size()
    return len(sizes) > 30 and (sizes == TIMES).all()


@pytest.mark.parametrize(
    ("words", "guises"),
    [
        (9, ["{}", "{}!", "{}?", "{}..."]),
        (4, ["{}", "Re: {}", "Fwd: RE: {}", "[EXTERNAL] AW: {}"]),
        (4, ["Ticket #{n}: {}", "{} {n}", "INC{n} {}", "{} ({n}-{n})"]),
        (4, ["{}", "{} thanks", "Hi there {}", "{} Sent from my phone"]),
        (12, ["{}", "Hello {name}, {}", "{} Sent from my phone", "{} Regards, {name}"]),
    ],
)
def test_a_message_in_several_guises_stays_on_one_side(train, random, words, guises):
    rows = pd.concat([originals(random, text=sentences(random, COUNT, words))] * TIMES)
    names = sentences(random, len(rows), 1)
    rows["text"] = [
        guises[row // COUNT].format(text, n=row, name=names[row])
        for row, text in enumerate(rows.text)
    ]
    holdout = train(rows.sample(frac=1, random_state=0))[1]
    assert holds_out_whole_groups(holdout)
    assert holdout["group:duplicates"].nunique() == holdout.origin.nunique()


@pytest.mark.parametrize("repeated", ["subject", "body"])
def test_one_text_of_two_may_repeat(train, random, repeated):
    texts = {"subject": sentences(random, COUNT, 3), "body": sentences(random, COUNT, 12)}
    rows = pd.concat([originals(random, **texts)] * TIMES)
    other = "body" if repeated == "subject" else "subject"
    rows[other] = sentences(random, len(rows), 8)
    assert holds_out_whole_groups(train(rows)[1])


def test_forms_and_footers_relate_no_texts(train, random):
    forms = [f"my order {{}} is {state} again" for state in ("late", "lost", "broken", "wrong")]
    footer = " ".join(sentences(random, 1, 15))
    filled = [forms[row % 4].format(1000 + row) for row in range(COUNT)]
    for texts in filled, [f"{text} {footer}" for text in sentences(random, COUNT, 5)]:
        assert train(originals(random, text=texts))[0]["duplicate_rows"] == 0


def measurements(random):
    return originals(random, **{name: random.normal(size=COUNT).round(2) for name in "abc"})


def exports(random, *stamps):
    rows = pd.concat([measurements(random)] * TIMES, ignore_index=True)
    number = rows.index // COUNT
    columns = {
        "day": pd.Timestamp("2024-03-01") + pd.to_timedelta(7 * number, "D"),
        "month": np.array(["jan", "feb", "mar", "apr"])[number],
        "case": random.choice(10**7, len(rows), replace=False),
        "source_file": [f"part{part}.csv" for part in number],
    }
    return rows.assign(**{name: columns[name] for name in stamps})


@pytest.mark.parametrize(
    ("stamps", "shuffled"),
    [
        (["day"], False),
        (["month"], False),
        (["case"], False),
        (["day", "case", "source_file"], True),
    ],
)
def test_an_export_with_new_stamps_is_a_copy(train, random, stamps, shuffled):
    rows = exports(random, *stamps)
    split, holdout = train(rows.sample(frac=1, random_state=0) if shuffled else rows)
    assert split["duplicate_rows"] == COUNT * TIMES and holds_out_whole_groups(holdout)


def test_a_later_export_is_no_test_set(train, random, read, tmp_path):
    rows = exports(random, "day")
    new = measurements(random).assign(day=rows.day.max())
    pd.concat([rows[-COUNT:], new]).to_csv(tmp_path / "test.csv", index=False)
    _, holdout = train(rows[:COUNT], "--test", "test.csv")
    seen = read("run/predictions.csv").seen_in_training
    held_out = rows.origin[:COUNT].isin(holdout.origin)
    assert list(seen) == list(~held_out) + [0] * COUNT


def test_the_days_of_the_same_shops_are_no_copies(train, random):
    rows = exports(random, "day").assign(label=random.choice(["a", "b"], COUNT * TIMES))
    split, holdout = train(rows)
    assert split["duplicate_rows"] == 0 and set(holdout.day) == {"2024-03-22"}


def test_an_address_is_an_owner_and_a_count_of_the_word_is_not(train, random):
    rows = exports(random).assign(a=random.normal(size=COUNT * TIMES))
    split, holdout = train(rows.assign(email=[f"u{row}@example.org" for row in rows.origin]))
    assert split["groups"] == ["email"] and holds_out_whole_groups(holdout)
    assert train(rows.assign(email=rows.origin % 20))[0]["groups"] == []
