"""The cases and situations that are kept beside the checkout, with real data."""

import subprocess
import sys

import pytest


def passes(*command):
    done = subprocess.run([sys.executable, *command], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("name", ["promise", "files", "text"])
def test_the_cases_pass(neural, shared, name):
    passes(shared / "check", neural.path, shared / f"acceptance/{name}.json")


def test_promises_hold_where_rows_are_no_plain_sample(neural, shared):
    passes(shared / "situations", neural.path)
