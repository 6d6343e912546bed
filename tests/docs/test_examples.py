"""Runs each page's `sh`, `python` and `cpp` blocks as written, in order, in an empty folder."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

PROJECT = """cmake_minimum_required(VERSION 3.25)
project(example CXX)
find_package(neural REQUIRED)
add_executable(example example.cpp)
target_link_libraries(example neural::neural)
"""


def blocks_of(page):
    return re.findall(r"^```(sh|python|cpp)\n(.*?)^```$", page.read_text(), re.M | re.S)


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
def test_the_examples_run(page, installed, tmp_path):
    program = "".join(as_python(*block, installed) for block in blocks_of(page))
    path = [installed / "bin", Path(sys.executable).parent, os.environ["PATH"]]
    done = subprocess.run(
        [sys.executable, "-c", program],
        cwd=tmp_path,
        env={**os.environ, "PATH": os.pathsep.join(map(str, path))},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
