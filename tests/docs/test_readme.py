"""The README's figures that no example of its own prints."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
README = (ROOT / "README.md").read_text()


def percentages(line):
    return [float(figure) for figure in re.findall(r"([\d.]+)%", line)]


@pytest.mark.skipif(
    not Path("/usr/share/datasets/fashion-mnist").is_dir(),
    reason="needs Debian's dataset-fashion-mnist",
)
def test_the_demo_prints_the_readmes_percentages_within_a_point_and_a_half(neural):
    recipe = subprocess.check_output(["make", "-n", "demo"], cwd=ROOT, text=True)
    (line,) = re.findall(r"^build/neural (.*)", recipe.replace("\\\n", ""), re.M)
    printed = subprocess.check_output(
        f"{shlex.quote(str(neural.path))} {line}", shell=True, cwd=neural.folder, text=True
    ).splitlines()
    shown = re.search(r"^```text\n(.*?)^```", README, re.M | re.S)[1].splitlines()
    with_figures = [line for line in shown if "%" in line]
    assert len(with_figures) >= 5
    for line in with_figures:
        same_start = next(each for each in printed if each.split()[:1] == line.split()[:1])
        assert percentages(same_start) == pytest.approx(percentages(line), abs=1.5), same_start


def test_the_readmes_speeds_are_those_of_the_benchmark_to_the_digits_shown():
    measured = re.findall(r"([\d.]+)x \|", (ROOT / "docs/performance.md").read_text())
    shown = re.findall(r"([\d.]+)x\b", README.partition("## Speed")[2].partition("## ")[0])
    assert shown
    for ratio in shown:
        digits = len(ratio.partition(".")[2])
        assert any(abs(float(each) - float(ratio)) <= 0.51 / 10**digits for each in measured), ratio
