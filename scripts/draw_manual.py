"""Draws the diagrams of docs/images, and shoots the pages that the manual's examples make.

`make pictures` runs it.
"""

import io
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import pandas as pd
from PIL import Image
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[1]
IMAGES = ROOT / "docs/images"
NEURAL = ROOT / "build/neural"
INK, MUTED, BLUE, ORANGE, PALE = "#18202b", "#5a6575", "#0b6bb8", "#cf5f00", "#eef4fa"


def text(x: float, y: float, words: str, size: int = 13, colour: str = MUTED) -> str:
    weight = 650 if size > 13 else 400
    style = f'font-size="{size}" font-weight="{weight}" fill="{colour}"'
    return f'<text x="{x:g}" y="{y:g}" {style}>{words}</text>'


def box(x: float, y: float, width: float, title: str, line: str, colour: str = BLUE) -> str:
    frame = f'width="{width:g}" height="58" rx="9" fill="{PALE}" stroke="{colour}"'
    middle = x + width / 2
    words = text(middle, y + 25, title, 15, colour) + text(middle, y + 44, line)
    return f'<rect x="{x:g}" y="{y:g}" {frame}/>{words}'


def arrow(path: str, colour: str = MUTED) -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" marker-end="url(#tip)"/>'


def save_diagram(name: str, title: str, height: int, shapes: list[str]) -> None:
    tip = f'<path d="M0 0L8 4L0 8z" fill="{MUTED}"/>'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 860 {height}" text-anchor="middle"'
        ' font-family="system-ui, sans-serif">',
        f"<title>{title}</title>",
        '<marker id="tip" markerWidth="8" markerHeight="8" refX="8" refY="4" orient="auto">'
        f"{tip}</marker>",
        '<rect width="100%" height="100%" fill="white"/>',
        *shapes,
        "</svg>\n",
    ]
    (IMAGES / name).write_text("\n".join(lines))


def chain(y: float, steps: list[tuple[str, str]]) -> list[str]:
    pitch = 860 / len(steps)
    boxes = [box(12 + i * pitch, y, pitch - 24, *step) for i, step in enumerate(steps)]
    return boxes + [arrow(f"M{i * pitch - 12:g} {y + 29:g}h24") for i in range(1, len(steps))]


def draw_loop() -> None:
    steps = [
        ("train", "or any model's scores"),
        ("threshold or label", "certify a policy"),
        ("apply or predict", "accept, or ask a person"),
        ("audit", "check a random few"),
    ]
    back = (
        arrow("M752 74v34H322V75", ORANGE),
        text(537, 128, "on an alarm, certify again", 13, ORANGE),
    )
    save_diagram("loop.svg", "From a model to an audited decision", 142, [*chain(16, steps), *back])


def draw_triage() -> None:
    shapes = [
        box(12, 16, 330, "reject", "at least 99.9% are not fraud: --npv 0.999", MUTED),
        box(350, 16, 190, "review", "a person decides", ORANGE),
        box(548, 16, 300, "accept", "at least 90% are fraud: --precision 0.9"),
        arrow("M12 94H848"),
        text(430, 116, "the model's score for fraud, from 0 to 1"),
    ]
    save_diagram("triage.svg", "A triage has two limits", 130, shapes)


def draw_parts() -> None:
    deciding = [
        ("read", "bytes to tables"),
        ("predictions", "roles, labels, scores"),
        ("measure", "counts and curves"),
        ("certify", "thresholds, labelling"),
        ("policy", "the rule, applied"),
    ]
    learning = [
        ("data", "rows and splits"),
        ("train, text", "learning"),
        ("nn, encoders", "forward passes"),
        ("model", "columns, file, ONNX"),
    ]
    shapes = [
        box(12, 12, 836, "tools/neural, python, serve", "the ways in, with the same options", INK),
        box(12, 80, 836, "workflows", "whole jobs, with report for their words and pages", INK),
        *chain(160, deciding),
        *chain(232, learning),
        box(12, 312, 836, "core, kernels", "errors, threads, files, and SIMD loops", INK),
    ]
    save_diagram("parts.svg", "The parts, and the way that data moves", 382, shapes)


def run_examples(page: str, folder: str) -> None:
    """As one program, since a page's Python blocks share their names."""
    examples = re.findall(r"^```(sh|python)\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
    steps = ["import subprocess"]
    for language, code in examples:
        shell = ["bash", "-euc", f'PATH="{NEURAL.parent}:$PATH"\n{code}']
        steps.append(code if language == "python" else f"subprocess.run({shell}, check=True)")
    command = [sys.executable, "-c", "\n".join(steps)]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def save_screens(name: str, screens: list[bytes]) -> None:
    """Side by side, in few colours, which keeps the file small."""
    images = [Image.open(io.BytesIO(screen)) for screen in screens]
    whole = Image.new("RGB", (sum(image.width for image in images), images[0].height))
    for i, image in enumerate(images):
        whole.paste(image, (i * images[0].width, 0))
    whole.quantize(128).save(IMAGES / name, optimize=True)


def shoot_labelling(tab: Any, folder: str) -> None:
    flags = "--precision 0.95 --id ticket --data new.csv --show text --answers answers.csv"
    truth = pd.read_csv(f"{folder}/checked.csv", index_col="ticket")["team"]
    teams = sorted(truth.unique())
    command = [str(NEURAL), "label", "decided.csv", *flags.split()]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout is not None
        labellers, owners = (server.stdout.readline().split()[-1] for _ in range(2))
        tab.set_viewport_size({"width": 680, "height": 700})
        tab.goto(labellers)
        for count in range(1, 401):
            ticket = int(tab.locator(".row").get_attribute("data-id"))
            tab.keyboard.press(str(teams.index(truth[ticket]) + 1))
            tab.wait_for_selector(f"h1:text-matches('^{count} answer')")
        screens = [tab.screenshot()]
        tab.goto(owners)
        tab.wait_for_selector("svg")
        save_screens("labelling.png", [*screens, tab.screenshot()])
        server.terminate()
        server.communicate()


def shoot_page(tab: Any, folder: str, name: str, height: int) -> None:
    tab.set_viewport_size({"width": 1100, "height": height})
    tab.goto(f"file://{folder}/{name}.html")
    save_screens(f"{name}.png", [tab.screenshot()])


def shoot_pages() -> None:
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        with tempfile.TemporaryDirectory() as folder:
            run_examples("README.md", folder)
            shoot_page(tab, folder, "decision", 750)
            shoot_labelling(tab, folder)
        with tempfile.TemporaryDirectory() as folder:
            run_examples("docs/auditing.md", folder)
            shoot_page(tab, folder, "audit", 980)
            flags = ["--report", "report.html", "--title", "Routing tickets"]
            command = [str(NEURAL), "eval", "holdout.csv", *flags]
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
            shoot_page(tab, folder, "report", 755)


if __name__ == "__main__":
    draw_loop()
    draw_triage()
    draw_parts()
    shoot_pages()
