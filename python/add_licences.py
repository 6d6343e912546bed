"""Copies into an unpacked wheel the licence of each library that it holds, and names them in
its metadata.

Usage: add_licences.py WHEEL_FOLDER CONDA_PREFIX BUILD_FOLDER
"""

import json
import shutil
import sys
from pathlib import Path

from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

ROOT = Path(__file__).resolve().parent.parent
# The conda packages that are compiled into the extension. The others are found by their files.
COMPILED_IN = {"cli11", "cpp-httplib", "fast_float", "libboost-headers", "nlohmann_json"}
GCC_RUNTIME = "GPL-3.0-or-later WITH GCC-exception-3.1"


def as_spdx(package: str, licence: str) -> list[str]:
    """The licences that all hold. One that SPDX does not list is named after its package."""
    try:
        expression = canonicalize_license_expression(licence)
    except InvalidLicenseExpression:
        return [f"LicenseRef-{package.replace('_', '-')}"]
    return [f"({expression})"] if " OR " in expression else expression.split(" AND ")


def declare(dist_info: Path, terms: list[str]) -> None:
    head, _, description = (dist_info / "METADATA").read_text().partition("\n\n")
    lines = [line for line in head.splitlines() if not line.startswith("License-File: ")]
    field = "License-Expression: "
    place = next(i for i, line in enumerate(lines) if line.startswith(field))
    terms = lines[place].removeprefix(field).split(" AND ") + terms
    folder = dist_info / "licenses"
    files = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    lines[place : place + 1] = [
        field + " AND ".join(dict.fromkeys(terms)),
        *(f"License-File: {path}" for path in files),
    ]
    (dist_info / "METADATA").write_text("\n".join(lines) + "\n\n" + description)


def main(wheel: Path, prefix: Path, build: Path) -> None:
    licences = next(wheel.glob("*.dist-info")) / "licenses"
    # auditwheel has renamed libfmt.so.12 to the like of libfmt-1a2b3c4d.so.12.
    unclaimed = {f"lib/{path.name.rpartition('-')[0]}.so" for path in wheel.glob("*.libs/*")}
    unclaimed.discard("lib/libgcc_hwy.so")
    shutil.copytree(prefix / "share/licenses/libstdc++", licences / "gcc-runtime")
    terms = [GCC_RUNTIME]
    for record in sorted(prefix.glob("conda-meta/*.json")):
        package = json.loads(record.read_text())
        its_own = unclaimed & {name.partition(".so.")[0] + ".so" for name in package["files"]}
        if its_own or package["name"] in COMPILED_IN:
            unclaimed -= its_own
            source = Path(package["extracted_package_dir"], "info/licenses")
            shutil.copytree(source, licences / package["name"])
            terms += as_spdx(package["name"], package.get("license", ""))
    if unclaimed:
        sys.exit(f"No licence was found for {', '.join(unclaimed)}")

    # pyproject.toml names the licences of these.
    for text in build.glob("fetched/share/doc/*/*"):
        if text.name.startswith(("COPYING", "LICENSE")):
            (licences / text.parent.name).mkdir(exist_ok=True)
            shutil.copy(text, licences / text.parent.name)
    protozero = [
        *build.glob("fetched/share/doc/protozero/LICENSE.md"),
        Path("/usr/share/doc/libprotozero-dev/copyright"),
    ]
    shutil.copy(protozero[0], licences / "protozero.txt")
    shutil.copy(ROOT / "src/report/page/assets/chart-licence.txt", licences / "chart.js.txt")
    nanobind = prefix.glob("lib/python3*/site-packages/nanobind-*/licenses/LICENSE")
    shutil.copy(next(nanobind), licences / "nanobind.txt")
    declare(licences.parent, terms)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
