"""However the threshold is moved, the page shows what the command line counts."""

import numpy as np
import pytest

MARKED_CHARTS = [
    "Precision and recall",
    "Risk and coverage",
    "ROC",
    "At each threshold",
    "Confidence of right and wrong rows",
    "Reliability",
]


def drag(page, locator, start, end):
    """Drags between two points, given as shares of the element's width and height."""
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    for (across, down), then in [(start, page.mouse.down), (end, page.mouse.up)]:
        page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
        then()


def test_drag_keys_and_typing_give_the_counts_of_eval(
    write_scores, open_eval, report, assert_counts_of_eval
):
    write_scores("scores.csv", rows=5000)
    page = open_eval("scores.csv")
    slider = page.get_by_role("slider", name="Threshold")
    readings = [report.shown()]
    assert readings[0]["threshold"] == "0.5"

    drag(page, slider, (0.1, 0.5), (0.7, 0.5))
    readings.append(report.shown())
    for key in ["ArrowRight", "PageDown", "Home", "End"]:
        slider.press(key)
        readings.append(report.shown())
    assert readings[-2]["coverage"] == "100%"
    assert readings[-1]["threshold"] in slider.get_attribute("aria-valuetext")

    drag(page, report.canvas("Precision and recall"), (0.3, 0.1), (0.8, 0.2))
    readings.append(report.shown())
    page.locator("[name=threshold]").fill("0.9")
    page.keyboard.press("Enter")
    readings.append(report.shown())
    assert readings[-1]["threshold"] == "0.9"

    page.get_by_label("target precision").fill("97.5")
    readings.append(report.shown())
    assert 97.5 <= float(readings[-1]["precision"].rstrip("%")) < 97.6
    assert "Observed only" in report.text(".status")

    assert len({shown["threshold"] for shown in readings}) == len(readings)
    assert_counts_of_eval(readings, "scores.csv")


def test_a_target_leads_to_the_threshold_command_and_moves_every_mark(
    neural, write_scores, open_eval, report
):
    write_scores("scores.csv", rows=5000)
    page = open_eval("scores.csv")
    before = [report.chart(title, "chart.toBase64Image()") for title in MARKED_CHARTS]
    card = page.locator(".target", has_text="At 99% precision")
    for kind, flags in [("Observed", ["--empirical"]), ("Precision guaranteed", [])]:
        chosen = neural.json("threshold", "scores.csv", "--precision", 0.99, *flags)
        reading = card.get_by_role("button", name=kind)
        assert f"{chosen['coverage']:.1%}" in reading.inner_text()
        reading.click()
        shown = report.shown()
        assert (shown["tp"], shown["fp"]) == (f"{chosen['tp']:,}", f"{chosen['fp']:,}")
        assert len(shown["threshold"]) <= 9 < len(str(chosen["threshold"]))

    for title, picture in zip(MARKED_CHARTS, before, strict=True):
        assert report.chart(title, "chart.toBase64Image()") != picture, title
    [mark] = report.chart("Precision and recall", "chart.marks()")
    assert (mark["x"], mark["y"]) == (chosen["recall"], chosen["precision"])


def test_a_target_out_of_reach_says_so_and_moves_nothing(neural, open_eval, report):
    (neural.folder / "poor.csv").write_text("y_true,y_prob\n0,0.9\n1,0.8\n0,0.3\n")
    field = open_eval("poor.csv").get_by_label("target precision")
    before = report.shown()
    for typed, answer in [("80", "No threshold here reaches 80%"), ("x", "Type a percentage")]:
        field.fill(typed)
        assert answer in report.text(".status")
        assert report.shown() == before


@pytest.mark.parametrize(
    ("dtype", "flags"),
    [("float16", ["--view", "top1"]), ("float32", ["--bounded"]), ("float32", ["--logits"])],
)
def test_thresholds_shown_hold_in_the_scores_own_precision(
    neural, open_eval, report, assert_counts_of_eval, dtype, flags
):
    logits = np.random.default_rng(3).normal(6, 5, size=4000)
    scores = logits if "--logits" in flags else 1 / (1 + np.exp(-logits))
    np.save(neural.folder / "scores.npy", scores.astype(dtype))
    np.save(neural.folder / "labels.npy", (logits + np.arange(4000) % 7 > 5).astype(int))
    args = ["scores.npy", "--labels", "labels.npy", *flags]
    slider = open_eval(*args).get_by_role("slider")
    readings = []
    for share in (0, 0.3, 0.6, 0.9, 1):
        slider.fill(str(round(share * int(slider.get_attribute("max")))))
        readings.append(report.shown())
    assert_counts_of_eval(readings, *args)
