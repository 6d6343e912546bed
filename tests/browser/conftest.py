import csv
import shutil

import numpy as np
import pytest
from playwright.sync_api import sync_playwright


class Report:
    """A report in the browser. Any console error or request for another file fails the test."""

    def __init__(self, page):
        self.page = page
        self.url = None
        self.faults = []
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", lambda message: self.faults.append(message.text))
        page.on("request", lambda sent: sent.url == self.url or self.faults.append(sent.url))

    def open(self, path):
        self.url = path.as_uri()
        self.page.goto(self.url)
        assert self.faults == []
        return self.page

    def text(self, selector):
        return self.page.locator(selector).inner_text()

    def cells(self, selector):
        """The text of each cell in each of the table rows."""
        return self.page.locator(selector).evaluate_all(
            "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
        )

    def shown(self, side=0):
        """The threshold of one model's control, and the figures beside it, as text."""
        return self.page.evaluate(
            """side => Object.fromEntries([
                ['threshold', document.querySelectorAll('[name=threshold]')[side].value],
                ...['tp', 'fp', 'tn', 'fn', 'precision', 'recall', 'coverage'].map(key =>
                    [key, document.querySelectorAll(`[data-figure=${key}]`)[side].textContent]),
            ])""",
            side,
        )

    def chart(self, title, expression):
        """The value of a script expression about the `chart` with this title."""
        return self.canvas(title).evaluate(
            f"canvas => (chart => {expression})(Chart.getChart(canvas))"
        )

    def canvas(self, title):
        return self.page.locator(f'canvas[aria-label^="{title}:"]')


@pytest.fixture(scope="session")
def browser_tab():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.fail("the report's tests need Chromium on PATH (Debian's package chromium)")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield Report(browser.new_page(offline=True))
        browser.close()


@pytest.fixture
def report(browser_tab):
    """The one tab, made as new: opening another costs more than most tests."""
    browser_tab.page.goto("about:blank")
    browser_tab.page.set_viewport_size({"width": 1200, "height": 900})
    browser_tab.page.emulate_media(color_scheme="light")
    browser_tab.faults.clear()
    yield browser_tab
    assert browser_tab.faults == []


@pytest.fixture
def open_eval(neural, report):
    """Opens the report of `neural eval` with the given arguments."""

    def run(*args):
        neural("eval", *args, "--report", "report.html")
        return report.open(neural.folder / "report.html")

    return run


@pytest.fixture
def write_scores(neural):
    """Writes a confident model's probabilities. Every seed has the same labels and sites."""

    def write(name, rows=600, classes=("cat", "dog", "eel"), skill=6.0, seed=1):
        labels = np.arange(rows) % len(classes)
        logits = 3 * np.random.default_rng(seed).normal(size=(rows, len(classes)))
        logits[np.arange(rows), labels] += skill
        scores = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
        with open(neural.folder / name, "w", newline="", encoding="utf-8") as file:
            table = csv.writer(file)
            table.writerow(["label", "site", *(f"p_{each}" for each in classes)])
            for row, label in enumerate(labels):
                table.writerow([classes[label], ("north", "south")[row % 2], *scores[row]])
        return labels, scores

    return write


@pytest.fixture
def assert_counts_of_eval(neural):
    """Checks readings of Report.shown against `neural eval --json` at the thresholds shown."""

    def check(readings, *args):
        thresholds = ",".join(shown["threshold"] for shown in readings)
        counted = neural.json("eval", *args, f"--thresholds={thresholds}")["thresholds"]
        for shown, expected in zip(readings, counted, strict=True):
            for key in ("tp", "fp", "tn", "fn"):
                assert float(shown[key].replace(",", "")) == expected[key], shown
            for key in ("precision", "recall", "coverage"):
                value = None if shown[key] == "n/a" else float(shown[key].rstrip("%")) / 100
                assert value == pytest.approx(expected[key], abs=1e-4), shown

    return check
