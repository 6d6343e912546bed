#!/usr/bin/env bash
# usage: fetch-mnist.sh FOLDER
# Downloads the MNIST files that FOLDER lacks, from the first of $MNIST_MIRRORS that has them whole.
# MNIST is by Yann LeCun, Corinna Cortes and Christopher Burges (CC BY-SA 3.0).
set -euo pipefail

folder=$1
read -ra mirrors <<<"${MNIST_MIRRORS:-https://ossci-datasets.s3.amazonaws.com/mnist \
https://storage.googleapis.com/cvdf-datasets/mnist}"

# SHA-256 of the unpacked files, so that it does not matter how a mirror compressed them.
checksums=(
  train-images-idx3-ubyte=ba891046e6505d7aadcbbe25680a0738ad16aec93bde7f9b65e87a2fc25776db
  train-labels-idx1-ubyte=65a50cbbf4e906d70832878ad85ccda5333a97f0f4c3dd2ef09a8a9eef7101c5
  t10k-images-idx3-ubyte=0fa7898d509279e482958e8ce81c8e77db3f2f8254e26661ceb7762c4d494ce7
  t10k-labels-idx1-ubyte=ff7bcfd416de33731a308c3f266cc351222c34898ecbeaf847f06e48f7ec33f2
)

is_whole() {
  local found
  [[ -f $1 ]] && found=$(gzip -dc <"$1" 2>/dev/null | sha256sum) && [[ $found == "$2"* ]]
}

fetch() {
  local name=$1 checksum=$2 mirror
  for mirror in "${mirrors[@]}"; do
    echo "Downloading ${mirror%/}/$name" >&2
    curl --fail --silent --show-error --location --connect-timeout 20 \
      --output "$partial" "${mirror%/}/$name" || continue
    if is_whole "$partial" "$checksum"; then
      mv "$partial" "$folder/$name"
      return
    fi
    echo "$name from $mirror has the wrong checksum." >&2
  done
  echo "No mirror has $name whole. Name others in MNIST_MIRRORS, or put it in $folder." >&2
  exit 2
}

mkdir -p "$folder"
partial=$folder/.download-$$
trap 'rm -f "$partial"' EXIT
for entry in "${checksums[@]}"; do
  is_whole "$folder/${entry%=*}.gz" "${entry#*=}" || fetch "${entry%=*}.gz" "${entry#*=}"
done
