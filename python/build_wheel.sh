#!/bin/sh
# Builds a manylinux_2_28 wheel with conda-forge's compiler and libraries, which it then holds.
# Usage: python/build_wheel.sh [FOLDER [PYTHON_VERSION]]    The defaults are dist/ and python3's own.
# The wheel for 3.12 serves every later Python too.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
out=${1:-$root/dist}
version=${2:-$(python3 -c 'import sys; print("%d.%d" % sys.version_info[:2])')}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

if ! conda=$(command -v micromamba || command -v mamba || command -v conda); then
  echo "A portable wheel needs micromamba or conda. This one will be for this machine only." >&2
  python3 -m venv "$scratch/tools"
  "$scratch/tools/bin/pip" wheel --no-deps --wheel-dir "$out" "$root"
  exit
fi

# Kept, so that a second wheel is quick.
tools=$root/build-wheel/$version/tools
build=$root/build-wheel/$version/build
# conda-forge's builds of these three need a newer C++ library than old systems have, and bring
# dozens of others along. So they are built from their sources.
fetched=curl,sentencepiece,tiff
grep -vE "^lib($(echo $fetched | tr , '|'))\$" "$root/cmake/conda-packages.txt" >"$scratch/packages.txt"
[ -d "$tools/conda-meta" ] ||
  "$conda" create --quiet --yes --prefix "$tools" --override-channels --channel conda-forge \
    --file "$scratch/packages.txt" "python=$version" pip
"$tools/bin/pip" install --quiet auditwheel nanobind patchelf wheel
# conda-forge has no protozero. Where this machine has none either, the build fetches it.
[ ! -d /usr/include/protozero ] || cp -pR /usr/include/protozero "$tools/include"

PATH=$tools/bin:$PATH
# Old systems lack this compiler's C++ library, so it is linked in.
compiler=$(echo "$tools"/bin/*-conda-*-g++)
CXX=$compiler CC=${compiler%++}cc CMAKE_PREFIX_PATH=$tools \
  LDFLAGS="-static-libstdc++ -static-libgcc" \
  pip wheel --no-deps --wheel-dir "$scratch/plain" -C build-dir="$build" \
  -C cmake.define.NEURAL_FETCH=$fetched "$root"

# Highway needs a newer libgcc_s than old systems have, so the wheel holds a private copy for it.
# The copy and its symbol version get new names, which mark them as not the system's.
rewrite() { # FROM TO PATCHELF_FLAGS. Never in place: conda shares its files between environments.
  LC_ALL=C sed 's/GCC_12\.0\.0/HWY_12.0.0/g' "$1" >"$scratch/patched"
  target=$2
  shift 2
  patchelf "$@" "$scratch/patched"
  mv "$scratch/patched" "$target"
}
rewrite "$tools/lib/libgcc_s.so.1" "$tools/lib/libgcc_hwy.so.1" --set-soname libgcc_hwy.so.1
for library in "$tools"/lib/libhwy.so.*.* "$tools"/lib/libhwy_contrib.so.*.*; do
  rewrite "$library" "$library" --replace-needed libgcc_s.so.1 libgcc_hwy.so.1
done
LD_LIBRARY_PATH=$tools/lib auditwheel repair --plat "manylinux_2_28_$(uname -m)" \
  --only-plat --wheel-dir "$scratch/bundled" "$scratch"/plain/*.whl

wheel unpack --dest "$scratch/unpacked" "$scratch"/bundled/*.whl
python "$root/python/add_licences.py" "$scratch"/unpacked/* "$tools" "$build"
mkdir -p "$out"
wheel pack --dest-dir "$out" "$scratch"/unpacked/*
