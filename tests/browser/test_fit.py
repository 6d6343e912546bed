"""The page fits the problem: a rare class, a comparison, and too many classes or slices."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax

PHONE = {"width": 360, "height": 740}


@pytest.fixture
def loans(neural):
    """Under 3% default, and no score reaches 0.4. new.csv is blind on the term of 60."""
    random = np.random.default_rng(0)
    rows = 6000
    risk = np.minimum(random.normal(-4.4, 1.3, rows), -0.6)
    frame = pd.DataFrame(
        {
            "label": (random.random(rows) < expit(risk)).astype(int),
            "term": random.choice([12, 36, 60], rows, p=[0.4, 0.4, 0.2]),
            "score": expit(risk),
        }
    )
    frame.assign(score=expit(risk + random.normal(0, 2, rows))).to_csv(
        neural.folder / "old.csv", index=False
    )
    frame.loc[frame.term == 60, "score"] = expit(random.normal(-4.4, 0.3, (frame.term == 60).sum()))
    frame.to_csv(neural.folder / "new.csv", index=False)
    return frame


def set_threshold(page, text):
    page.locator("[name=threshold]").first.fill(text)
    page.keyboard.press("Enter")


def test_a_rare_class_leads_with_what_can_be_found(loans, open_eval, report):
    page = open_eval("new.csv", "--title", "Credit, <May>")
    assert report.text("h1") == "Credit, <May>"
    flagged = loans.score >= float(report.shown()["threshold"])
    recall = flagged[loans.label == 1].mean()
    assert recall > 0.1
    top = report.text("#summary")
    assert f"{loans.label.mean():.1%} of the rows" in top
    assert f"finds {recall:.1%} of them" in top
    assert "ccuracy" not in top
    assert "Accuracy flatters" in report.text("#figures")
    assert page.locator("#targets .observed.none").count() == 0
    assert page.locator("#targets button.guaranteed").count() >= 4
    ticks = page.locator(".ticks span").all_inner_texts()
    assert len(ticks) >= 3
    assert max(map(float, ticks)) <= loans.score.max()

    bins = pd.DataFrame(report.chart("Reliability", "chart.data.datasets[0].data"))
    assert (bins.x * bins.rows).sum() == pytest.approx(loans.score.sum(), rel=1e-5)
    assert (bins.y * bins.rows).sum() == pytest.approx(loans.label.sum(), rel=1e-5)


def test_a_typed_target_shows_the_guaranteed_threshold_too(neural, loans, open_eval, report):
    page = open_eval("new.csv")
    chosen = neural.json("threshold", "new.csv", "--precision", 0.07)
    for typed, says_so in [("7", False), ("6.2", True)]:
        page.get_by_label("target precision").fill(typed)
        assert int(report.shown()["tp"]) >= chosen["tp"]
        assert ("The guarantee is for 7%" in report.text(".status")) == says_so
        page.locator(".status").get_by_role("button", name="Precision guaranteed").click()
        shown = report.shown()
        assert (shown["tp"], shown["fp"]) == (f"{chosen['tp']:,}", f"{chosen['fp']:,}")
    assert len(shown["threshold"]) < 9


@pytest.mark.parametrize("flags", [[], ["--bounded"]])
def test_slices_follow_the_threshold(loans, open_eval, report, flags):
    page = open_eval("new.csv", "--by", "term", *flags)
    for typed in ("0.1", "0.02"):
        set_threshold(page, typed)
        threshold = float(report.text("#slices .counted"))
        assert threshold == (0.1 if flags else float(report.shown()["threshold"]))
        rows = report.cells("#slices tbody tr")
        for row, (_, group) in zip(rows, loans.groupby("term"), strict=True):
            recall = (group.score[group.label == 1] >= threshold).mean()
            assert float(row[4].rstrip("%")) == pytest.approx(100 * recall, abs=0.006)


@pytest.mark.parametrize("view", [[], ["--positive", "1"]])
def test_classes_follow_the_threshold(neural, open_eval, report, view):
    random = np.random.default_rng(1)
    labels = random.integers(4, size=900)
    logits = random.normal(size=(900, 4)) + 1.5 * np.eye(4)[labels]
    np.savez(neural.folder / "rows.npz", labels=labels, logits=logits)
    scores = softmax(logits, axis=1)
    page = open_eval("rows.npz", "--logits", *view)
    for typed in ("0.35", "0.7"):
        set_threshold(page, typed)
        threshold = float(report.shown()["threshold"])
        for index, row in enumerate(report.cells("#classes tbody tr")):
            if view:
                assert int(row[2]) == (scores[labels == index, 1] >= threshold).sum()
                continue
            accepted = (scores.argmax(1) == index) & (scores.max(1) >= threshold)
            right = (labels[accepted] == index).sum()
            rates = right / accepted.sum(), right / (labels == index).sum()
            assert row[2:5] == [str(accepted.sum()), *(f"{rate:.2%}" for rate in rates)]


def test_a_comparison_opens_with_its_verdict_on_a_phone_too(neural, loans, report):
    flags = ["--by", "term", "--require", "slices.*.roc_auc.upper>=0", "--title", "May"]
    neural("compare", "new.csv", "old.csv", *flags, "--report", "both.html", status=1)
    report.page.set_viewport_size(PHONE)
    page = report.open(neural.folder / "both.html")
    assert re.fullmatch(
        r"A \(new.csv\) is better overall than B \(old.csv\), but worse on 1 of 3 slices\.",
        report.text(".lead"),
    )
    assert "Requirements not met: 1 of 1" in report.text(".gates")
    lead = page.locator(".lead").bounding_box()
    assert lead["y"] + lead["height"] < PHONE["height"]
    verdict = page.locator("#differences tbody td:last-child").first.bounding_box()
    assert verdict["x"] + verdict["width"] <= PHONE["width"]
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]

    neural("compare", "new.csv", "new.csv", "--report", "both.html")
    report.open(neural.folder / "both.html")
    assert report.text(".lead").startswith("No clear difference")


@pytest.mark.parametrize(
    ("names", "rows_each"), [(3000, 2), pytest.param(100_000, 3, marks=pytest.mark.slow)]
)
def test_page_and_screen_stay_small_and_say_what_they_left_out(neural, report, names, rows_each):
    random = np.random.default_rng(1)
    rows = names * rows_each
    every = np.array([f"{number}{'<' * 130}" for number in range(names)])
    labels = np.arange(rows) % names
    for file in ("a.csv", "b.csv"):
        answers = np.where(random.random(rows) < 0.8, labels, random.integers(names, size=rows))
        frame = {"label": every[labels], "prediction": every[answers], "site": every[labels]}
        pd.DataFrame(frame).assign(confidence=random.random(rows)).to_csv(
            neural.folder / file, index=False
        )
    for command in (["eval", "a.csv"], ["compare", "a.csv", "b.csv"]):
        screen = neural(*command, "--by", "site", "--report", "page.html", "--overwrite").stdout
        size = (neural.folder / "page.html").stat().st_size
        print(f"{command[0]}, {names:,} names: {size:,} bytes, {len(screen.splitlines())} lines")
        assert size < 10_000_000
        assert len(screen.splitlines()) < 200
        report.open(neural.folder / "page.html")
        for things in ("classes", "slices"):
            assert f"of {names:,} {things}" in screen
            assert f"of {names:,} {things}" in report.text(f"#{things}")


def test_tags_lead_with_what_is_found_and_name_each_mistake(neural, open_eval, report):
    rows = "tags,p_news,p_sport\nnews,0.1,0.2\n,0.3,0.8\nsport,0.2,0.9\nnews;sport,0.7,0.6\n"
    (neural.folder / "tags.csv").write_text(rows)
    open_eval("tags.csv", "--multilabel")
    assert report.shown()["tp"] == "3"
    assert report.cells("#mistakes tr") == [
        ["Line", "Missed tag", "Wrongly given tag", "Confidence"],
        ["2", "news", "", "90.00%"],
        ["3", "", "sport", "80.00%"],
    ]
