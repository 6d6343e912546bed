"""Other compilers, libraries and systems than Debian 12's."""

import os
import shutil
import sys

import pytest

pytestmark = pytest.mark.slow


def build_and_test(run, root, tmp_path, *options):
    quick = "-DCMAKE_CXX_FLAGS_RELEASE=-O1"
    run("cmake", "-S", root, "--preset", "release", "-B", tmp_path / "build", quick, *options)
    run("cmake", "--build", "build", "-j2", "--target", "cpp_tests", "neural_command", "--", "-k0")
    run("ctest", "--test-dir", "build", "-j2", "--no-tests=error", "--output-on-failure")
    program = f"NEURAL_PROGRAM={tmp_path}/build/neural"
    # A few of the command's tests make their models with the package.
    package = f"PYTHONPATH={os.environ.get('PYTHONPATH', '')}"
    example = "--ignore", root / "tests/cli/test_example.py"
    run("env", program, package, sys.executable, "-m", "pytest", "-q", root / "tests/cli", *example)
    return run("ldd", "build/neural")


def test_the_newest_gcc_and_libraries(run, root, tmp_path, conda):
    prefix = conda("newest", "--file", root / "cmake/conda-packages.txt")
    shutil.copytree("/usr/include/protozero", prefix / "include/protozero")
    compiler = f"-DCMAKE_CXX_COMPILER={next(prefix.glob('bin/*-conda-*-g++'))}"
    options = compiler, f"-DCMAKE_PREFIX_PATH={prefix}", "-DNEURAL_FETCH=none"
    assert f"{prefix}/lib/libhwy.so" in build_and_test(run, root, tmp_path, *options)


def test_clang_with_libcxx_and_fetched_libraries(run, root, tmp_path, local_sources):
    compiler = "-DCMAKE_CXX_COMPILER=clang++-19", "-DCMAKE_CXX_FLAGS=-stdlib=libc++"
    linked = build_and_test(run, root, tmp_path, *compiler, "-DNEURAL_FETCH=all", *local_sources)
    assert "libc++" in linked
    assert not any(name in linked for name in ("libstdc++", "libfmt", "libz", "libpng"))


def test_kernels_compile_for_arm(run, root, tmp_path):
    includes = f"-I{root}/include", f"-I{root}/src"
    sources = root.glob("src/kernels/*.cpp")
    run("aarch64-linux-gnu-g++", "-std=c++20", "-O1", *includes, "-c", *sources)
    assert b"N_NEON" in (tmp_path / "multiply.o").read_bytes()


def test_system_calls_compile_for_macos(run, root, tmp_path):
    shutil.copytree("/usr/include/fmt", tmp_path / "headers/fmt")
    zig = sys.executable, "-m", "ziglang", "c++", "-target", "aarch64-macos", "-std=c++20"
    for source in root.glob("src/core/os/*.cpp"):
        run(*zig, f"-I{root}/include", f"-I{root}/src", "-Iheaders", "-c", source, "-o", "call.o")
        assert (tmp_path / "call.o").read_bytes()[:4] == b"\xcf\xfa\xed\xfe"  # Mach-O
