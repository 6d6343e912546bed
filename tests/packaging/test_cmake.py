"""neural in other people's CMake builds."""

import json
import re
import shutil

import pytest


def check_outside_project(run, root, *options):
    project = root / "tests/packaging/outside_project"
    run("cmake", "-G", "Ninja", "-S", project, "-B", "build", *options)
    run("cmake", "--build", "build")
    assert run("build/measure") == "0.5 1\n"
    document = run("build/evaluate_file", stdin="label,score\n1,0.9\n0,0.6\n")
    assert json.loads(document)["accuracy"] == 0.5


def test_find_package(run, root, installed, tmp_path):
    moved = shutil.copytree(installed, tmp_path / "moved")
    check_outside_project(run, root, f"-DCMAKE_PREFIX_PATH={moved}")
    assert "eval" in run(moved / "bin/neural", "--help")
    commands = run("ninja", "-C", "build", "-t", "commands", "measure")
    assert str(installed) not in commands
    assert "libneural_measure" in commands
    assert "libneural_train" not in commands


@pytest.mark.slow
def test_add_subdirectory(run, root):
    check_outside_project(run, root, f"-DNEURAL_SOURCE={root}", "-DCMAKE_UNITY_BUILD=ON")


def test_missing_packages_are_named(run, root):
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("hwy", "PNG")]
    configure = "cmake", "-G", "Ninja", "-S", root, "-B", "build", "-DNEURAL_FETCH=none"
    assert "sudo apt-get install libhwy-dev libpng-dev\n" in run(*configure, *hidden, fails=True)


def test_only_one_folder_calls_the_operating_system(root):
    system = re.compile(r"#include <(sys/.*|unistd.h|fcntl.h|pthread.h|sched.h|csignal|signal.h)>")
    folders = "include", "src", "tools", "python"
    sources = [
        path for name in folders for kind in ("*.cpp", "*.h") for path in (root / name).rglob(kind)
    ]
    callers = {path.parent for path in sources if system.search(path.read_text())}
    assert callers == {root / "src/core/os"}
