"""Includes and imports point one way, so that each folder can be read after those that it uses."""

import ast
import graphlib
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
SOURCE = ROOT / "src"

# Public headers keep the names that the manual shows, which are not always those of their part.
PART_OF_HEADER = {
    "data/encoder.h": "model",
    "formats/": "model",
    "io/prediction_reader.h": "predictions",
    "io/": "read",
    "metrics/audit.h": "audit",
    "metrics/certifier.h": "certify",
    "metrics/comparison.h": "compare",
    "metrics/goals.h": "certify",
    "metrics/threshold.h": "certify",
    "metrics/": "measure",
    "nn/classifier.h": "model",
}


def includes_of(path):
    return re.findall(r'^#include "([^"]+)"', path.read_text(), re.M)


def part_of(include):
    if not include.startswith("neural/"):
        return include.split("/")[0]
    name = include.removeprefix("neural/")
    parts = (part for start, part in PART_OF_HEADER.items() if name.startswith(start))
    return next(parts, name.split("/")[0])


def cycle_in(edges):
    """One cycle among (user, used) pairs, or None."""
    sorter = graphlib.TopologicalSorter()
    for user, used in edges:
        if user != used:
            sorter.add(user, used)
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        return " uses ".join(reversed(error.args[1]))
    return None


def files_under(folder):
    return [path for path in folder.rglob("*") if path.suffix in (".h", ".cpp")]


def test_a_cycle_is_found():
    assert cycle_in([("a", "b"), ("b", "c"), ("a", "a")]) is None
    assert cycle_in([("a", "b"), ("b", "a")]) in ("a uses b uses a", "b uses a uses b")


def test_no_part_uses_one_that_uses_it():
    edges = [
        (part_of(str(path.relative_to(root))), part_of(include))
        for root in (SOURCE, ROOT / "include")
        for path in files_under(root)
        for include in includes_of(path)
    ]
    assert cycle_in(edges) is None


@pytest.mark.parametrize("part", sorted(path.name for path in SOURCE.iterdir()))
def test_no_folder_uses_one_that_uses_it(part):
    edges = [
        (str(path.parent.relative_to(SOURCE)), str(Path(include).parent))
        for path in files_under(SOURCE / part)
        for include in includes_of(path)
        if (SOURCE / include).exists()
    ]
    assert cycle_in(edges) is None


def test_no_python_module_imports_one_that_imports_it():
    edges = []
    for path in (ROOT / "python/neural").rglob("*.py"):
        # Imports inside functions and under TYPE_CHECKING count too.
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.level:
                package = path.parents[node.level - 1]
                for name in [node.module] if node.module else [a.name for a in node.names]:
                    used = package.joinpath(*name.split("."))
                    used = used / "__init__.py" if used.is_dir() else used.with_suffix(".py")
                    edges.append((str(path.relative_to(ROOT)), str(used.relative_to(ROOT))))
    assert edges
    assert cycle_in(edges) is None
