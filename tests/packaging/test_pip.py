"""Both ways to install the Python package, each into a fresh virtual environment."""

import re
import shutil
import sys

import pytest

pytestmark = pytest.mark.slow

SYSTEM_LIBRARIES = {"libc", "libdl", "libgcc_s", "libm", "libpthread", "librt", "libstdc++"}


def install_and_use(run, root, python, folder, *requirement):
    run(python, "-m", "venv", folder)
    run(f"{folder}/bin/pip", "install", *requirement)
    assert run(f"{folder}/bin/python", "-I", root / "tests/packaging/main_job.py") == "done\n"


def needed_from_outside(run, folder):
    binary = next(folder.glob("lib/python*/site-packages/neural/_core*.so"))
    libraries = [line.split() for line in run("ldd", binary).splitlines() if "=>" in line]
    return {name.split(".")[0] for name, _, path, *_ in libraries if str(folder) not in path}


def test_one_wheel_serves_two_pythons(run, root, tmp_path, conda, local_sources):
    run(
        "env",
        f"CMAKE_ARGS={' '.join(local_sources)}",
        root / "python/build_wheel.sh",
        tmp_path / "dist",
        "3.12",
    )
    (wheel,) = (tmp_path / "dist").iterdir()
    assert "-cp312-abi3-manylinux_2_28_" in wheel.name
    for version in ("3.12", "3.13"):
        python = conda(f"python{version}", f"python={version}") / "bin/python"
        install_and_use(run, root, python, version, wheel)

    licences = next(tmp_path.glob("3.13/lib/python*/site-packages/neural_eval-*/licenses"))
    assert {"curl", "libhwy", "openssl", "protozero.txt"} <= {
        path.name for path in licences.iterdir()
    }
    (declared,) = re.findall(
        "^License-Expression: .*", (licences / "../METADATA").read_text(), re.M
    )
    assert "LGPL-2.1" in declared and "GCC-exception" in declared
    assert needed_from_outside(run, tmp_path / "3.13") <= SYSTEM_LIBRARIES | {"libz"}


def test_from_a_git_url_with_no_library_of_the_machine(run, root, tmp_path, local_sources):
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
    options = "-DNEURAL_FETCH=all;-DCMAKE_CXX_FLAGS_RELEASE=-O1"
    flags = [f"--config-settings=cmake.args={';'.join(local_sources)};{options}"]
    install_and_use(run, root, sys.executable, "fresh", f"git+{repository.as_uri()}", *flags)
    assert needed_from_outside(run, tmp_path / "fresh") <= SYSTEM_LIBRARIES
