#!/usr/bin/env bash
# Installs those of the named Debian packages that are missing. Where it cannot, it names them and
# lets the caller go on: the build fetches libraries by itself.
set -euo pipefail

if ! command -v dpkg-query >/dev/null; then
  echo "There is no apt here. If a later step fails, install your system's equivalents of: $*" >&2
  exit 0
fi

missing=()
for package in "$@"; do
  status=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null || true)
  [[ $status == installed* ]] || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

as_root=()
if ((EUID != 0)); then
  if ! command -v sudo >/dev/null || ! sudo true; then
    echo "Going on without root. If a later step fails, have this run:" >&2
    echo "  apt-get install ${missing[*]}" >&2
    exit 0
  fi
  as_root=(sudo)
fi
echo "Installing ${missing[*]}" >&2
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
  apt-get install -y -qq --no-install-recommends "${missing[@]}"
