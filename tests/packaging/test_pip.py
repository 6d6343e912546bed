"""Both ways to install the Python package, each into a fresh virtual environment."""

import shutil
import sys

import pytest

pytestmark = pytest.mark.slow


def install_and_use(run, root, requirement):
    run(sys.executable, "-m", "venv", "fresh")
    run("fresh/bin/pip", "install", requirement)
    assert run("fresh/bin/python", "-I", root / "tests/packaging/main_job.py") == "done\n"


def test_from_a_wheel(run, root, tmp_path):
    run(root / "python/build_wheel.sh", tmp_path / "dist")
    (wheel,) = (tmp_path / "dist").iterdir()
    install_and_use(run, root, wheel)

    packages = next(tmp_path.glob("fresh/lib/python*/site-packages"))
    assert next(packages.glob("neural_eval-*/licenses/libhwy-dev.txt"), None)
    binary = next(packages.glob("neural/_core*.so"))
    libraries = [line.split() for line in run("ldd", binary).splitlines() if "=>" in line]
    outside = {name.split(".")[0] for name, _, path, *_ in libraries if "fresh" not in path}
    assert outside <= {"libc", "libgcc_s", "libm", "libpthread", "libstdc++", "libz"}


def test_from_a_git_url(run, root, tmp_path):
    # A repository of the files as they are now, committed or not.
    repository = tmp_path / "repository"
    for name in run("git", "-C", root, "ls-files", "-co", "--exclude-standard").splitlines():
        if (root / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(root / name, repository / name)
    git = "git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, "commit", "-m", "Test")
    install_and_use(run, root, f"git+{repository.as_uri()}")
