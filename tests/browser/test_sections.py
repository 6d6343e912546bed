"""What each part of the page shows."""

import re
import struct

import numpy as np
import pytest

SCRIPT = "</script><script>window.ran=1</script>"
IMAGE = "<img src=x onerror=window.ran=1>"


def test_names_stay_text(neural, write_scores, open_eval, report):
    write_scores(f"{IMAGE}.csv", classes=(SCRIPT, IMAGE, "__proto__"))
    page = open_eval(f"{IMAGE}.csv", "--positive", SCRIPT, "--by", "label")
    page.get_by_role("button", name=SCRIPT).click()
    for part in [
        "#targets",
        "#classes table",
        "#class-curve",
        "#confusion",
        "#slices",
        "#mistakes",
    ]:
        assert SCRIPT in report.text(part), part
    assert IMAGE in report.text("h1")
    assert IMAGE in page.title()
    assert page.locator("main script, img").count() == 0
    assert page.evaluate("window.ran") is None


def test_the_page_names_files_but_not_where_they_lie(neural, write_scores, open_eval, report):
    paths = [neural.folder / "private" / run / "scores.csv" for run in ("new", "newer")]
    for path in paths:
        path.parent.mkdir(parents=True)
        write_scores(path)
    open_eval(*paths)
    assert report.text("h1") == "new/scores.csv, newer/scores.csv"
    assert "private" not in (neural.folder / "report.html").read_text()
    neural("compare", *paths, "--report", "both.html")
    assert "private" not in (neural.folder / "both.html").read_text()


def test_tables_hold_the_figures_of_eval(neural, write_scores, open_eval, report):
    labels, scores = write_scores("scores.csv")
    expected = neural.json("eval", "scores.csv")
    page = open_eval("scores.csv", "--by", "site")
    assert f"right on {expected['accuracy']:.2%} of the rows" in report.text(".lead")
    assert "commonest class would get 33.33%" in report.text(".lead")

    matrix = [list(map(int, row[1:])) for row in report.cells(".matrix tbody tr")]
    assert matrix == expected["confusion_matrix"]

    page.get_by_role("slider").press("Home")
    by_f1 = [row["class"] for row in sorted(expected["per_class"], key=lambda row: row["f1"])]
    for order in (by_f1, by_f1[::-1]):
        page.locator("#classes").get_by_role("button", name="F1").click()
        assert [row[0] for row in report.cells("#classes tbody tr")] == order

    page.get_by_role("button", name=by_f1[-1]).click()
    best = ["cat", "dog", "eel"].index(by_f1[-1])
    last = report.chart("One class against the rest", "chart.data.datasets[0].data.at(-1)")
    accepted = scores[:, best] >= scores[labels == best, best].min()
    assert last == pytest.approx({"x": 1, "y": 200 / accepted.sum()}, abs=1e-5)

    right, confidence = scores.argmax(axis=1) == labels, scores.max(axis=1)
    page.locator("[name=threshold]").fill("0.9")
    page.keyboard.press("Enter")
    north = report.cells("#slices tbody tr")[0]
    assert north[:3] == ["north", "300", f"{right[::2].mean():.2%}"]
    assert north[5] == f"{(confidence[::2] >= 0.9).mean():.2%}"
    assert report.cells("#mistakes tbody tr")[0][0] == str(np.argmax(confidence * ~right) + 2)


def test_many_classes_are_paged_searched_and_shown_as_pairs(write_scores, open_eval, report):
    write_scores("scores.csv", rows=300, classes=[f"kind{number}" for number in range(30)])
    page = open_eval("scores.csv")
    assert len(report.cells("#classes tbody tr")) == 20
    page.locator("#classes").get_by_role("button", name="Show more").click()
    assert len(report.cells("#classes tbody tr")) == 30
    page.get_by_label("Find a class").fill("KIND29")
    assert [row[0] for row in report.cells("#classes tbody tr")] == ["kind29"]
    assert "too many for a matrix" in report.text("#confusion")


@pytest.mark.parametrize(
    ("rows", "flags", "reasons"),
    [
        ("label,prediction\na,a\nb,a\n", [], ["hold no scores", "they need scores", "No slices"]),
        ("y_true,score\n1,7.5\n0,-2\n", ["--raw"], ["No accuracy", "not probabilities"]),
        ("correct,confidence\n1,0.9\n0,0.6\n", [], ["No baseline", "name none", "No matrix"]),
        ("label,prediction,confidence\na,a,0.9\nb,c,0.6\n", [], ["No curves by class"]),
        ("y_true,y_prob,w\n1,0.9,2\n0,0.6,0.5\n", ["--weight", "w"], ["without weights"]),
        ("y_true,y_prob\n1,0.9\n0,0.6\n", ["--bounded"], ["only within bounds"]),
        ("y_true,y_prob\n0,0.9\n0,0.6\n", [], ["no row is positive", "takes both"]),
        ("label,p_a,p_b\na,0.9,0.1\n", [], ["at least 29 rows", "every answer is right"]),
    ],
)
def test_what_a_file_cannot_give_has_a_reason(neural, open_eval, report, rows, flags, reasons):
    (neural.folder / "rows.csv").write_text(rows)
    open_eval("rows.csv", *flags)
    text = report.text("main")
    assert [reason for reason in reasons if reason not in text] == []
    assert not re.search(r"NaN|null|\[object|(?<!is )undefined", text)


def test_a_class_with_no_score_says_why_it_has_no_curve(neural, open_eval, report):
    (neural.folder / "rows.csv").write_text("label,p_a,p_b\na,0.9,0.1\nc,0.2,0.8\n")
    page = open_eval("rows.csv", "--open-set")
    page.locator("#classes").get_by_role("button", name="c", exact=True).click()
    assert "No curve for c" in report.text("#classes")


def test_it_follows_the_theme_fits_a_phone_and_prints_light(write_scores, open_eval, report):
    write_scores("scores.csv", classes=("a_long_name" * 20, "dog", "eel"))
    page = open_eval("scores.csv")

    def curve_colour():
        page.evaluate(
            "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )
        return report.chart("ROC", "chart.data.datasets[0].borderColor")

    light = curve_colour()
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 360, "height": 740})
    assert curve_colour() != light
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert curve_colour() == light


def test_a_training_run_shows_its_history_and_the_images_it_got_wrong(neural, report):
    random = np.random.default_rng(1)
    images = random.integers(256, size=(200, 5, 7), dtype=np.uint8)
    labels = random.integers(3, size=200, dtype=np.uint8)
    (neural.folder / "noise").mkdir()
    for part in ("train", "t10k"):
        for name, array in [("images-idx3", images), ("labels-idx1", labels)]:
            header = struct.pack(f">{1 + array.ndim}I", 0x800 + array.ndim, *array.shape)
            (neural.folder / f"noise/{part}-{name}-ubyte").write_bytes(header + array.tobytes())
    run = neural.json("train", "noise", "--epochs", 3, "--hidden", 4)

    page = report.open(neural.folder / "run/report.html")
    losses = report.chart("Loss", "chart.data.datasets[0].data.map(point => point.y)")
    assert losses == pytest.approx([epoch["loss"] for epoch in run["epochs"]])
    assert f"{run['test']['accuracy']:.2%}" in report.text(".lead")

    worst = neural.json("eval", "run/predictions.csv")["mistakes"][0]["line"] - 2
    picture = page.locator(".gallery canvas").first
    rgba = picture.evaluate("canvas => [...canvas.getContext('2d').getImageData(0, 0, 7, 5).data]")
    assert rgba[::4] == images[worst].ravel().tolist()


def test_a_comparison_overlays_both_models(neural, write_scores, report, assert_counts_of_eval):
    write_scores("old.csv", skill=4)
    write_scores("new.csv", skill=7, seed=2)
    neural("compare", "old.csv", "new.csv", "--precision", 0.95, "--report", "both.html")
    page = report.open(neural.folder / "both.html")
    accuracy = report.cells("#differences tbody tr")[0]
    assert (accuracy[0], accuracy[-1]) == ("Accuracy", "B is better")
    assert page.get_by_text("At 95% precision").count() == 2
    for title in ("Precision and recall", "Risk and coverage", "One class against the rest"):
        assert report.chart(title, "chart.data.datasets.map(line => line.label)") == ["A", "B"]

    page.get_by_label("target precision").fill("93")
    for side, name in enumerate(["old.csv", "new.csv"]):
        assert float(report.shown(side)["precision"].rstrip("%")) >= 93
        assert_counts_of_eval([report.shown(side)], name)

    page.set_viewport_size({"width": 390, "height": 800})
    verdict = page.locator("#differences [data-interval]").first
    assert accuracy[4] in verdict.evaluate("cell => getComputedStyle(cell, '::after').content")


def test_the_plot_is_well_formed_whatever_the_class_is_called(neural, write_scores, report):
    write_scores("scores.csv", classes=(SCRIPT, "dog"))
    neural("eval", "scores.csv", "--positive", SCRIPT, "--plot", "curve.svg")
    page = report.open(neural.folder / "curve.svg")
    assert page.locator("parsererror, script").count() == 0
    assert SCRIPT in page.locator("svg").text_content()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "classes", "most_bytes"), [(10_000_000, 10, 2_000_000), (50_000, 1000, 10_000_000)]
)
def test_the_file_stays_small(neural, open_eval, report, rows, classes, most_bytes):
    random = np.random.default_rng(1)
    labels = random.integers(classes, size=rows, dtype=np.int32)
    scores = random.standard_normal((rows, classes), dtype=np.float32)
    scores[np.arange(rows), labels] += 2.5
    np.exp(scores, out=scores)
    scores /= scores.sum(axis=1, keepdims=True)
    np.save(neural.folder / "scores.npy", scores)
    np.save(neural.folder / "labels.npy", labels)
    del scores
    open_eval("scores.npy", "--labels", "labels.npy")
    (neural.folder / "scores.npy").unlink()
    assert f"{rows:,} rows" in report.text(".facts")
    size = (neural.folder / "report.html").stat().st_size
    print(f"{rows:,} rows of {classes:,} classes: {size:,} bytes")
    assert size < most_bytes


def test_accuracies_over_different_classes_are_not_set_side_by_side(neural, write_scores, report):
    labels, scores = write_scores("all.csv")
    names = np.array(["cat", "dog", "eel"])[labels]
    rows = "".join(f"{name},{score}\n" for name, score in zip(names, scores[:, 0], strict=True))
    (neural.folder / "one.csv").write_text("label,p_cat\n" + rows)
    neural("compare", "one.csv", "all.csv", "--positive", "cat", "--report", "both.html")
    report.open(neural.folder / "both.html")
    assert "No accuracy to compare" in report.text("#summary")


@pytest.mark.parametrize(
    ("classes", "shown"), [("ab", []), ("abcde", ["2"]), ("abcdef", ["2", "5"])]
)
def test_top_k_is_shown_only_beyond_k_classes(write_scores, open_eval, report, classes, shown):
    write_scores("scores.csv", classes=classes)
    open_eval("scores.csv")
    assert re.findall(r"(?i)top-(\d) accuracy", report.text("#figures")) == shown
