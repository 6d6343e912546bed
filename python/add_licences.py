"""Copies into an unpacked wheel the licence of each library that it holds.

Usage: add_licences.py WHEEL_FOLDER CONDA_PREFIX BUILD_FOLDER
"""

import json
import shutil
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The conda packages that are compiled into the extension. The others are found by their files.
COMPILED_IN = {"cli11", "fast_float", "libboost-headers", "nlohmann_json"}


def main(wheel: Path, prefix: Path, build: Path) -> None:
    licences = next(wheel.glob("*.dist-info")) / "licenses"
    # auditwheel has renamed libfmt.so.12 to the like of libfmt-1a2b3c4d.so.12.
    unclaimed = {f"lib/{path.name.rpartition('-')[0]}.so" for path in wheel.glob("*.libs/*")}
    unclaimed.discard("lib/libgcc_hwy.so")
    shutil.copytree(prefix / "share/licenses/libstdc++", licences / "gcc-runtime")
    for record in prefix.glob("conda-meta/*.json"):
        package = json.loads(record.read_text())
        its_own = unclaimed & {name.partition(".so.")[0] + ".so" for name in package["files"]}
        if its_own or package["name"] in COMPILED_IN:
            unclaimed -= its_own
            source = Path(package["extracted_package_dir"], "info/licenses")
            shutil.copytree(source, licences / package["name"])
    if unclaimed:
        sys.exit(f"No licence was found for {', '.join(unclaimed)}")

    protozero = [
        *build.glob("fetched/share/doc/protozero/LICENSE.md"),
        Path("/usr/share/doc/libprotozero-dev/copyright"),
    ]
    shutil.copy(protozero[0], licences / "protozero.txt")
    shutil.copy(ROOT / "src/report/page/assets/chart-licence.txt", licences / "chart.js.txt")
    nanobind = prefix.glob("lib/python3*/site-packages/nanobind-*/licenses/LICENSE")
    shutil.copy(next(nanobind), licences / "nanobind.txt")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
