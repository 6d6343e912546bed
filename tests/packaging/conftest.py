import os
import subprocess

import pytest


@pytest.fixture
def root(pytestconfig):
    return pytestconfig.rootpath


@pytest.fixture
def run(tmp_path):
    """Runs a command outside the checkout, blind to the package under test. Gives its output."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def run(*command, fails=False, stdin=""):
        done = subprocess.run(
            list(map(str, command)),
            cwd=tmp_path,
            env=environment,
            input=stdin,
            capture_output=True,
            text=True,
            check=False,
        )
        assert (done.returncode != 0) == fails, done.stdout + done.stderr
        return done.stderr if fails else done.stdout

    return run
