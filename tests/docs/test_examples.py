"""Runs each page's `sh`, `python` and `cpp` blocks as written, in order, in an empty folder.

A `text` block right under one is part of what it must print, with a line of `...` for lines left
out. In a `text roughly` block the numbers may differ, as a trained model's do between processors.
In a `text closely` block they may differ by 2%, and a count by 3 more.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]

PROJECT = """cmake_minimum_required(VERSION 3.25)
project(example CXX)
find_package(neural REQUIRED)
add_executable(example example.cpp)
target_link_libraries(example neural::neural)
"""


def blocks_of(page):
    """Each example's language and code, and how exactly it must print which text."""
    example = r"^```(sh|python|cpp)\n(.*?)^```\n"
    output = r"(?:\n```text ?(roughly|closely)?\n(.*?)^```\n)?"
    return re.findall(example + output, page.read_text(), re.M | re.S)


def is_close(printed, shown):
    printed_number, shown_number = (float(text.replace(",", "")) for text in (printed, shown))
    return abs(printed_number - shown_number) <= 0.02 * shown_number + (0 if "." in shown else 3)


def shows(printed, shown, how=""):
    # The last of a score's 16 digits depend on the processor that scikit-learn ran on.
    printed, shown = (re.sub(r"(\.\d{9})\d+", r"\1", text) for text in (printed, shown))
    if how == "roughly":
        printed, shown = (re.sub(r" *-?\d[-\d.,e]*", "0", text) for text in (printed, shown))
    number = r" *(\d+(?:,\d{3})*(?:\.\d+)?)"

    def pattern(lines):
        around_numbers = re.split(number, lines)[::2] if how == "closely" else [lines]
        return "^" + number.join(map(re.escape, around_numbers))

    parts = re.split(r"^\.\.\.\n", shown, flags=re.M)
    found = re.search("(?:.*\n)*?".join(map(pattern, parts)), printed, re.M)
    return found and all(map(is_close, found.groups(), re.findall(number, shown)))


def as_python(language, code, prefix):
    """A page becomes one Python program, so that its Python blocks share their names."""
    if language == "python":
        return code
    if language == "cpp":
        code = (
            f"mkdir -p .cpp\ncat > .cpp/example.cpp <<'END'\n{code}END\n"
            f"cat > .cpp/CMakeLists.txt <<'END'\n{PROJECT}END\n"
            f"cmake -S .cpp -B .cpp/build -G Ninja -DCMAKE_PREFIX_PATH='{prefix}'\n"
            "cmake --build .cpp/build\n.cpp/build/example\n"
        )
    return f"__import__('subprocess').run(['bash', '-euc', {code!r}], check=True)\n"


@pytest.mark.parametrize("page", list(filter(blocks_of, PAGES)), ids=lambda page: page.name)
def test_the_examples_print_what_the_page_shows(page, installed, tmp_path):
    blocks = blocks_of(page)
    assert any(shown for *_, shown in blocks), "The page should show what an example prints."
    steps = [as_python(language, code, installed) for language, code, *_ in blocks]
    path = [installed / "bin", Path(sys.executable).parent, os.environ["PATH"]]
    done = subprocess.run(
        [sys.executable, "-u", "-c", "print('\\f')\n".join(steps)],
        cwd=tmp_path,
        env={**os.environ, "PATH": os.pathsep.join(map(str, path))},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-4000:]
    for printed, (*_, how, shown) in zip(done.stdout.split("\f\n"), blocks, strict=True):
        assert shows(printed, shown, how), f"The page shows:\n{shown}\nIt printed:\n{printed}"


def test_other_output_than_the_page_shows_is_noticed():
    printed = "rows 12\nwrong 3\ndone\n"
    assert shows(printed, "rows 12\n...\ndone\n")
    assert shows(printed, "wrong 4.5\n", "roughly")
    assert not shows(printed, "wrong 4\n")
    assert shows("0.7963171047457365\n", "0.7963171047457366\n")
    assert not shows("0.7963171147457365\n", "0.7963171047457365\n")
    assert shows("Of 5,000 rows, 65.82% pass.\n", "Of 5,100 rows, 65.00% pass.\n", "closely")
    assert not shows("Of 5,000 rows, 65.82% pass.\n", "Of 5,000 rows, 64.00% pass.\n", "closely")
    assert not shows("Of 5,000 rows, 65.82% pass.\n", "Of 5,200 rows, 65.82% pass.\n", "closely")
    assert not shows(printed, "rows 12\ndone\n", "roughly")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_example_escapes_under_another_name(page):
    # `console` is for installing and for long runs, which tests/packaging and bench/ repeat.
    known = {"sh", "python", "cpp", "console", "cmake", "json"}
    known |= {"text", "text roughly", "text closely"}
    assert set(re.findall(r"^```(.+)$", page.read_text(), re.M)) <= known


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            anchors = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
            assert anchor in anchors, f"{name}#{anchor}"
