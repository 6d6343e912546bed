"""The pages of `neural audit --report` and `neural threshold --report`."""

import re

import numpy as np
import pandas as pd
import pytest

HOSTILE = "</script><img src=x onerror=alert(1)>"


def number(text):
    return float(text.replace(",", "").replace("\N{MINUS SIGN}", "-").rstrip("%"))


def assert_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 800})
    page.wait_for_function("() => document.documentElement.scrollWidth <= 360")


@pytest.fixture
def drifting_log(neural, write_scores):
    """A policy for each class, and 12 days in which "dog" turns wrong on the ninth."""
    write_scores("held.csv", rows=6000)
    neural("threshold", "held.csv", "--precision", 0.95, "--per-class", "--save", "policy.json")
    _, scores = write_scores("log.csv", rows=3600, seed=2)
    log = pd.read_csv(neural.folder / "log.csv")
    log["day"] = [f"May {1 + row // 300}" for row in log.index]
    log["id"] = [f"{HOSTILE}{row}" for row in log.index]
    log.loc[(scores.argmax(axis=1) == 1) & (log.index >= 2400) & (log.index % 4 == 0), "label"] = (
        "eel"
    )
    log.to_csv(neural.folder / "log.csv", index=False)
    return ["audit", "policy.json", "log.csv", "--batch", "day", "--id", "id"]


def test_the_audit_page_shows_what_the_command_found(neural, report, drifting_log):
    found = neural.json(*drifting_log, "--detect", 0.9, "--report", "audit.html", status=1)
    page = report.open(neural.folder / "audit.html")
    assert 'promised 95% of the accepted rows of "dog"' in report.text("#verdict")
    assert "began at about batch 9 (May 9)" in report.text("#verdict")

    cat, dog, _ = found["slices"]
    assert report.cells("#promises tbody tr")[0][:2] == ["dog (accepted)", "Alarm"]
    assert report.chart("Evidence", "chart.marks()[0].x") == dog["alarm_at"]["batch"]
    days = report.chart("Checked precision", "chart.data.datasets[0].data")
    assert sum(day["wrong"] for day in days) == dog["wrong"]
    assert min(day["y"] for day in days[:8]) > max(day["y"] for day in days[8:])

    page.select_option("#time select", label="cat (accepted)")
    last = report.chart("Evidence", "chart.data.datasets[0].data.at(-1)")
    assert (last["x"], 10 ** last["y"]) == (12, pytest.approx(cat["evidence"]))
    days = report.chart("Coverage", "chart.data.datasets[0].data")
    assert sum(day["decided"] for day in days) == cat["decided"]

    shown = [row[0] for row in report.cells("#wrong tbody tr")]
    assert shown == [row["id"] for row in found["wrong_rows"][:10]]
    assert shown[0].startswith(HOSTILE)
    assert found["detect"]["explanation"] in report.text("#plan")
    assert_fits_a_phone(page)


def test_the_audit_page_hides_neither_a_fall_nor_a_day_without_labels(neural, report, drifting_log):
    log = pd.read_csv(neural.folder / "log.csv")
    log.loc[log.day.isin(["May 3", "May 4"]), "label"] = None
    log["decided_at"] = [f"2024-05-{1 + row // 300:02}T08:00:00Z" for row in log.index]
    log.to_csv(neural.folder / "log.csv", index=False)
    found = neural.json(*drifting_log, "--report", "audit.html", status=1)
    report.open(neural.folder / "audit.html")
    since_the_fall = re.search(r"([\d.]+%) were right", found["explanation"])[1]
    assert re.search(rf"Right among them\s*{since_the_fall}", report.text("dl.figures"))
    assert number(since_the_fall) < 85 < 100 * found["precision"]
    for chart in "Evidence", "Checked precision":
        assert report.chart(chart, "chart.bands.map(band => band.to)") == [3.5, 4.5]
    drawn = report.chart("Checked precision", "chart.getDatasetMeta(0).data.map(dot => !dot.skip)")
    assert drawn[:5] == [True, True, False, False, True]
    assert "2 of 12 periods have no labels" in report.text("#time")
    assert "from 2024-05-01 to 2024-05-12" in report.text("header")


def test_a_calm_audit_pools_no_promises(neural, report, drifting_log):
    pd.read_csv(neural.folder / "log.csv")[:2400].to_csv(neural.folder / "log.csv", index=False)
    found = neural.json(*drifting_log, "--report", "audit.html")
    page = report.open(neural.folder / "audit.html")
    assert "wrong" not in report.text("#verdict") and "Right" not in report.text("dl.figures")
    shown = sorted(number(row[3]) / 100 for row in report.cells("#promises tbody tr"))
    assert shown == pytest.approx(sorted(one["precision"] for one in found["slices"]), abs=1e-4)
    assert_fits_a_phone(page)
    right = page.locator("#promises tbody tr >> nth=0 >> td >> nth=2").bounding_box()
    assert right["x"] + right["width"] <= page.viewport_size["width"]


def test_a_calm_audit_says_when_the_checking_stopped(neural, drifting_log):
    log = pd.read_csv(neural.folder / "log.csv")
    log.loc[(log.day == "May 2") | (log.index >= 2400), "label"] = None
    log.to_csv(neural.folder / "log.csv", index=False)
    headline, _, explanation = neural(*drifting_log).stdout.splitlines()[:3]
    assert headline.endswith("checked rows, but none after batch 8 (May 8)")
    assert explanation.startswith("No row was checked in 5 of the 12 batches.")


def test_an_audit_of_no_labels_and_of_no_rows(neural, report, write_scores):
    write_scores("held.csv", rows=3000)
    neural("threshold", "held.csv", "--precision", 0.98, "--save", "policy.json")
    write_scores("log.csv", rows=3000, skill=1.0)
    unlabelled = pd.read_csv(neural.folder / "log.csv").drop(columns="label")
    for rows, words in ((3000, "Check some labels"), (0, "the log is empty")):
        unlabelled[:rows].to_csv(neural.folder / "log.csv", index=False)
        neural("audit", "policy.json", "log.csv", "--in-order", "--report", f"{rows}.html")
        page = report.open(neural.folder / f"{rows}.html")
        assert words in report.text("main")
        assert "Silence confirms nothing" in report.text("#verdict")
        assert page.locator("canvas").count() == min(rows, 1)


def shares(page, selector):
    return [float(text.rstrip("%")) / 100 for text in page.locator(selector).all_inner_texts()]


def test_the_decision_page_has_the_figures_of_each_target(neural, report, write_scores):
    write_scores("held.csv", rows=6000, skill=9.0)
    command = ["threshold", "held.csv", "--per-class", "--precision"]
    chosen = neural.json(*command, 0.97, "--report", "page.html", "--title", HOSTILE)
    page = report.open(neural.folder / "page.html")
    assert report.text("h1") == HOSTILE
    claim, assumption = report.text("#verdict p >> nth=2"), report.text("#assumption p >> nth=0")
    assert f"{claim} {assumption}" == chosen["explanation"]
    assert shares(page, ".way .share") == pytest.approx(
        [chosen["coverage"], 1 - chosen["coverage"]], abs=6e-4
    )
    allowed, seen, counts = page.locator(".way.accepted p.faint").all_inner_texts()[:3]
    assert "up to 3% of these" in allowed and f"{1 - chosen['precision']:.2%} of these" in seen
    wrong, most = round(chosen["fp"] / 0.6), round(300 * chosen["coverage"])
    assert f"that is {wrong}, where the promise allows {most}." in counts
    assert re.search(r"6,000 rows · made on \d{4}-\d\d-\d\d", report.text("header"))
    assert [(row[0], float(row[4].lstrip("≈"))) for row in report.cells("#slices tbody tr")] == [
        (one["slice"], pytest.approx(one["threshold"], abs=1e-4)) for one in chosen["slices"]
    ]
    targets = report.cells("#targets tbody tr")
    for row, target in zip(targets, (0.9, 0.95, 0.97, 0.98, 0.99), strict=True):
        assert row[0].startswith(f"{target:.0%} of accepted rows right in each class")
        assert row[0].endswith("(chosen)") == (target == 0.97)
        other = neural.json(*command, target)
        assert float(row[1].rstrip("%")) == pytest.approx(100 - 100 * other["coverage"], abs=0.06)
        assert number(row[2]) == round(other["fp"] / 0.6)
    assert_fits_a_phone(page)
    cost = page.locator("#targets tbody tr >> nth=0 >> td >> nth=1").bounding_box()
    assert cost["x"] + cost["width"] <= page.viewport_size["width"]


def test_a_triage_goes_three_ways(neural, report, write_scores):
    write_scores("held.csv", rows=5000, classes=("fine", "fraud"), skill=7.0)
    flags = ["--positive", "fraud", "--precision", 0.95, "--npv", 0.97, "--report", "page.html"]
    chosen = neural.json("threshold", "held.csv", *flags)
    page = report.open(neural.folder / "page.html")
    accepted, rejected = chosen["coverage"], chosen["rejected"] / 5000
    shown = shares(page, ".way .share")
    assert shown == pytest.approx([accepted, 1 - accepted - rejected, rejected], abs=6e-4)
    widths = page.locator("#ways .ways i").evaluate_all("all => all.map(one => one.offsetWidth)")
    assert np.divide(widths, sum(widths)) == pytest.approx(shown, abs=0.005)
    assert f"{chosen['wrongly_rejected'] / 2500:.1%} of all the rows of fraud" in report.text(
        "#ways"
    )
    assert "NPV" not in report.text("main")


def test_the_page_of_two_models_says_what_is_saved(neural, report, write_scores):
    write_scores("cheap.csv", rows=3000)
    write_scores("dear.csv", rows=3000, skill=12.0, seed=2)
    flags = ["--defer-to", "dear.csv", "--accuracy", 0.95, "--price", "1,10", "--report", "p.html"]
    chosen = neural.json("threshold", "cheap.csv", *flags)
    report.open(neural.folder / "p.html")
    assert f"costs {chosen['deferral']['saved']:.1%} less" in report.text("#verdict")
    assert "person" not in report.text("main")
    assert "where the promise allows 500." in report.text("#ways")


@pytest.mark.parametrize(
    ("target", "status", "words"),
    [(["--precision", 0.999], 1, "cannot be met"), (["--best-f1"], 0, "Nothing is promised")],
)
def test_a_page_that_promises_nothing_says_so(neural, report, write_scores, target, status, words):
    write_scores("held.csv")
    neural("threshold", "held.csv", *target, "--report", "page.html", status=status)
    report.open(neural.folder / "page.html")
    assert words in report.text("#verdict")
    assert "Guaranteed" not in report.text("#verdict")
    assert len(report.cells("#targets tbody tr")) == 5
