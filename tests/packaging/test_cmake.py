"""neural in other people's CMake builds."""

import json
import shutil

import pytest

ARM_COMPILER = "aarch64-linux-gnu-g++"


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
    assert "libneural_metrics" in commands
    assert "libneural_train" not in commands


@pytest.mark.slow
def test_add_subdirectory(run, root):
    check_outside_project(run, root, f"-DNEURAL_SOURCE={root}", "-DCMAKE_UNITY_BUILD=ON")


def test_missing_packages_are_named(run, root):
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("hwy", "CLI11")]
    message = run("cmake", "-G", "Ninja", "-S", root, "-B", "build", *hidden, fails=True)
    assert "sudo apt-get install libhwy-dev libcli11-dev\n" in message


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("micromamba"), reason="needs micromamba to install Highway")
def test_with_the_newest_highway(run, root, tmp_path):
    prefix = tmp_path / "highway"
    run("micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", "libhwy")
    # Highway alone comes from there: the other libraries stay Debian's.
    config = next(prefix.rglob("hwy-config.cmake")).parent
    run("cmake", "-S", root, "--preset", "release", "-B", tmp_path / "build", f"-Dhwy_DIR={config}")
    run("cmake", "--build", "build", "--target", "kernels_tests", "metrics_tests")
    assert f"{prefix}/lib/libhwy.so" in run("ldd", "build/tests/kernels_tests")
    run("ctest", "--test-dir", "build", "-R", "kernels|metrics", "--no-tests=error", "-V")


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which(ARM_COMPILER), reason=f"needs {ARM_COMPILER}")
def test_kernels_compile_for_arm(run, root, tmp_path):
    sources = list(root.glob("src/kernels/*.cpp"))
    run(ARM_COMPILER, "-std=c++20", "-O2", f"-I{root}/include", f"-I{root}/src", "-c", *sources)
    assert b"N_NEON" in (tmp_path / "multiply.o").read_bytes()
