import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).resolve().parent.parent


class Program:
    """Runs the built `neural` in a test's own folder."""

    def __init__(self, folder):
        self.path = Path(os.environ.get("NEURAL_PROGRAM", ROOT / "build/neural")).resolve()
        self.folder = folder

    def __call__(self, *args, status=0, **options):
        done = subprocess.run(
            [self.path, *map(str, args)],
            cwd=self.folder,
            capture_output=True,
            text=True,
            check=False,
            **options,
        )
        assert done.returncode == status, done.stderr
        return done

    def json(self, *args, status=0):
        return json.loads(self(*args, "--json", status=status).stdout)

    def error(self, *args):
        """The message of a run that must be refused as bad input."""
        return self(*args, status=2).stderr


@pytest.fixture
def neural(tmp_path):
    return Program(tmp_path)


@pytest.fixture
def pip_command(tmp_path):
    """The command that pip installs, which reads Parquet, Feather and Excel too."""
    program = Program(tmp_path)
    program.path = tmp_path / "neural.sh"
    program.path.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m neural "$@"\n')
    program.path.chmod(0o755)
    return program


@pytest.fixture(scope="session")
def shared():
    """The folder of outside data and acceptance cases beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the outside data in ../shared")
    return folder


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """The prefix into which `cmake --install` has put the library and the program."""
    prefix = tmp_path_factory.mktemp("prefix")
    build = Program(prefix).path.parent
    subprocess.run(["cmake", "--install", build, "--prefix", prefix], check=True)
    return prefix


@pytest.fixture
def read(tmp_path):
    """Reads a CSV file of the test's folder, with exact numbers."""
    return lambda name: pd.read_csv(tmp_path / name)


@pytest.fixture
def write(tmp_path):
    """Writes a frame as a CSV file of the test's folder, and gives its name."""

    def save(name, frame):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        frame.to_csv(tmp_path / name, index=False)
        return name

    return save


@pytest.fixture
def tickets(tmp_path):
    """Writes pool.csv, 4,000 predictions with no labels, and gives each ticket's true team."""
    random = np.random.default_rng(3)
    teams = np.array(["billing", "returns", "sales"])
    truth = random.integers(3, size=4000)
    odds = np.exp(3 * (random.normal(size=(4000, 3)) + 2.8 * np.eye(3)[truth]))
    pool = pd.DataFrame(odds / odds.sum(axis=1, keepdims=True), columns=teams)
    pool.insert(0, "ticket", [f"T{number}" for number in range(4000)])
    pool["text"] = [f"Please help with order {number}" for number in range(4000)]
    pool.to_csv(tmp_path / "pool.csv", index=False)
    return pd.Series(teams[truth], index=pool["ticket"], name="label")


@pytest.fixture
def serve(neural):
    """Starts `neural label`. Its process has the labellers' `url`, and the `owners_url`."""
    servers = []

    def start(*args):
        command = [neural.path, "label", *map(str, args)]
        server = subprocess.Popen(command, cwd=neural.folder, stdout=subprocess.PIPE, text=True)
        servers.append(server)
        server.url = server.stdout.readline().split()[-1]
        if "--precision" in args:
            server.owners_url = server.stdout.readline().split()[-1]
        return server

    yield start
    for server in servers:
        server.kill()
        server.communicate()
