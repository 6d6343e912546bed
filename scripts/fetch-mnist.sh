#!/usr/bin/env bash
# usage: fetch-mnist.sh FOLDER [fashion]
# Downloads the files of MNIST, or of Fashion-MNIST, that FOLDER lacks, from the first of
# $MNIST_MIRRORS that has them whole.
# MNIST is by Yann LeCun, Corinna Cortes and Christopher Burges (CC BY-SA 3.0), and Fashion-MNIST by
# Han Xiao, Kashif Rasul and Roland Vollgraf (MIT).
set -euo pipefail

folder=$1
# The SHA-256 is of the unpacked file, so that it does not matter how a mirror compressed it.
if [[ ${2:-} == fashion ]]; then
  usual=(https://github.com/zalandoresearch/fashion-mnist/raw/master/data/fashion)
  checksums=(
    train-images-idx3-ubyte=c59f468a2f672dc815687fe0f83887768d799fd8a3f3276145d20f83aa44d888
    train-labels-idx1-ubyte=bad3541b69d912435c50bb6ba87bec294ff4f6a2e1246121d8633921760443d9
    t10k-images-idx3-ubyte=5b4141f0afbad91edebe8549f8fcffe087ea10ca49f1dbef5c9a5cd8815ce37b
    t10k-labels-idx1-ubyte=0402a96d92fd2663957122ceb108a494c5af83dab82d92729df917d7dec38c34
  )
else
  usual=(https://ossci-datasets.s3.amazonaws.com/mnist
    https://storage.googleapis.com/cvdf-datasets/mnist)
  checksums=(
    train-images-idx3-ubyte=ba891046e6505d7aadcbbe25680a0738ad16aec93bde7f9b65e87a2fc25776db
    train-labels-idx1-ubyte=65a50cbbf4e906d70832878ad85ccda5333a97f0f4c3dd2ef09a8a9eef7101c5
    t10k-images-idx3-ubyte=0fa7898d509279e482958e8ce81c8e77db3f2f8254e26661ceb7762c4d494ce7
    t10k-labels-idx1-ubyte=ff7bcfd416de33731a308c3f266cc351222c34898ecbeaf847f06e48f7ec33f2
  )
fi
read -ra mirrors <<<"${MNIST_MIRRORS:-${usual[*]}}"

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
