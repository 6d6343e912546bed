#!/bin/sh
# Builds the wheel, with the shared libraries that it uses inside it.
# Usage: python/build_wheel.sh [FOLDER]    The default folder is dist/.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
out=${1:-$root/dist}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

python3 -m venv "$scratch/tools"
PATH=$scratch/tools/bin:$PATH
pip install --quiet auditwheel nanobind patchelf wheel
pip wheel --no-deps --wheel-dir "$scratch/plain" "$root"
auditwheel repair --wheel-dir "$scratch/bundled" "$scratch"/plain/*.whl

# The libraries' licences must travel with them.
wheel unpack --dest "$scratch/unpacked" "$scratch"/bundled/*.whl
licences=$(echo "$scratch"/unpacked/*/*.dist-info)/licenses
for package in $(grep '^lib\|json' "$root/cmake/debian-packages.txt" | grep -v 'gtest\|gmock'); do
  cp "/usr/share/doc/$package/copyright" "$licences/$package.txt"
done
for package in libbz2-1.0 libssl3; do  # libzip brings these.
  cp "/usr/share/doc/$package/copyright" "$licences/$package.txt"
done
cp "$(find "$scratch/tools" -path '*/nanobind-*' -name LICENSE)" "$licences/nanobind.txt"
mkdir -p "$out"
wheel pack --dest-dir "$out" "$scratch"/unpacked/*
