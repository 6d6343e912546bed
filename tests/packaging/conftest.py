import os
import shutil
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


@pytest.fixture
def conda(run, tmp_path):
    """Makes an environment of packages from conda-forge, and gives its folder."""
    if not shutil.which("micromamba"):
        pytest.skip("needs micromamba")

    def create(name, *packages):
        run("micromamba", "create", "-y", "-p", tmp_path / name, "-c", "conda-forge", *packages)
        return tmp_path / name

    return create


@pytest.fixture(scope="session")
def local_sources(pytestconfig, tmp_path_factory):
    """CMake's flags to take each library that it fetches from Debian's copy of its source."""
    script = pytestconfig.rootpath / "scripts/debian-sources.sh"
    flags = subprocess.check_output([script, tmp_path_factory.mktemp("sources")], text=True)
    return flags.split()
