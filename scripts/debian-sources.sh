#!/usr/bin/env bash
# usage: export CMAKE_ARGS=$(scripts/debian-sources.sh FOLDER)
# Unpacks into FOLDER, from this machine's Debian mirror, the source of each library that the build
# would fetch from its makers, and prints the CMake flags that use them. It needs no root.
set -euo pipefail

mkdir -p "$1/apt/lists/partial"
cd "$1"
packages=(
  boost_math=boost1.83/trixie cli11=cli11/bookworm exif=libexif/bookworm
  fast_float=fast-float/bookworm fmt=fmtlib/bookworm gtest=googletest/bookworm hwy=highway/bookworm
  httplib=cpp-httplib/trixie
  json=nlohmann-json3/bookworm png=libpng1.6/trixie protozero=protozero/trixie
  simdjson=simdjson/bookworm jpeg=libjpeg-turbo/bookworm utf8proc=utf8proc/bookworm
  zip=libzip/bookworm zlib=zlib/trixie zstd=libzstd/trixie tiff=tiff/trixie webp=libwebp/trixie
  curl=curl/trixie openssl=openssl/bookworm sentencepiece=sentencepiece/trixie
)

# shellcheck disable=SC2016
mirror=$(apt-get indextargets --format '$(REPO_URI)' --no-release-info | grep -m1 '/debian/$')
printf "deb-src $mirror %s main\n" bookworm trixie >apt/sources.list
echo "deb $mirror bookworm main" >>apt/sources.list
apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/apt/sources.list" -o Dir::Etc::SourceParts=-
  -o "Dir::State::Lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt" -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update >&2

for entry in "${packages[@]}"; do
  name=${entry%=*} package=${entry#*=}
  if [[ ! -d $name ]]; then
    (cd apt && "${apt[@]}" source --only-source --download-only --tar-only "$package" >&2)
    part=('--strip-components=1')
    [[ $name != boost_math ]] || part=('--strip-components=3' boost/libs/math/include)
    mkdir -p apt/unpacking
    tar -xf apt/"${package%/*}"_*.orig.tar.*[z2] --no-same-owner -C apt/unpacking "${part[@]}"
    mv apt/unpacking "$name"
  fi
  echo -n "-DFETCHCONTENT_SOURCE_DIR_${name^^}=$PWD/$name "
done

# Chart.js is released as one built file, which only Debian's binary package holds.
(cd apt && "${apt[@]}" download libjs-chart.js >&2 && dpkg-deb --extract libjs-chart.js_*.deb chart)
mkdir -p chart_js/dist
cp "$(find apt/chart -type f -name chart.min.js)" chart_js/dist
echo "-DFETCHCONTENT_SOURCE_DIR_CHART_JS=$PWD/chart_js"
