import json
import os
import subprocess
import sys
from pathlib import Path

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
