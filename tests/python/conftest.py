import subprocess
import sys
import textwrap

import numpy as np
import pytest


@pytest.fixture
def command(neural):
    """The program, under a name that does not hide the package."""
    return neural


@pytest.fixture(scope="module")
def client():
    """Of a Dask cluster of two worker processes."""
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **options) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def predictions():
    """Labels, and the float32 probabilities of a fair model of three classes."""
    random = np.random.default_rng(1)
    labels = random.integers(0, 3, 3000)
    odds = np.exp(random.normal(size=(3000, 3)) + 2.5 * np.eye(3)[labels])
    return labels, (odds / odds.sum(axis=1, keepdims=True)).astype(np.float32)


@pytest.fixture
def run_python(tmp_path):
    """Runs a script in an interpreter of its own, so that a hang is a failure. Gives its output."""

    def run(script):
        done = subprocess.run(
            [sys.executable, "-c", textwrap.dedent(script)],
            capture_output=True,
            text=True,
            timeout=180,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return run
