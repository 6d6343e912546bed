"""Builds the fuzzers and runs each for some seconds. Fails if any has a finding.

The corpus, logs and findings stay in build-fuzz/, so a later run goes on from this one. To repeat a
finding, give its file to the program: build-fuzz/tests/fuzz/fuzz_NAME FILE.
"""

import argparse
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from seeds import seeds

ROOT = Path(__file__).resolve().parent.parent.parent
BUILD = ROOT / "build-fuzz"


def program_of(name: str) -> str:
    return "fuzz_" + name.partition("-")[0]


def fuzz(name: str, starts: list[bytes], seconds: int) -> bool:
    corpus = BUILD / "corpus" / name
    corpus.mkdir(parents=True, exist_ok=True)
    for index, start in enumerate(starts):
        (corpus / f"seed-{index}").write_bytes(start)
    command = [
        str(BUILD / "tests/fuzz" / program_of(name)),
        str(corpus),
        f"-max_total_time={seconds}",
    ]
    command += ["-timeout=10", "-rss_limit_mb=2048", f"-artifact_prefix={BUILD}/{name}-"]
    log = BUILD / f"{name}.log"
    with log.open("wb") as output:
        clean = subprocess.run(command, stderr=output, check=False).returncode == 0
    lines = log.read_text(errors="replace").splitlines()
    print(f"{name}: {lines[-1]}" if clean else "\n".join([f"{name}: see {log}", *lines[-40:]]))
    return clean


def main() -> None:
    starts = seeds()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seconds", type=int, help="for each fuzzer")
    parser.add_argument("names", nargs="*", default=list(starts), help=", ".join(starts))
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    arguments = parser.parse_args()
    if arguments.seconds < 1:
        parser.error("give at least one second")
    for name in arguments.names:
        if not starts.get(name):
            parser.error(f"there are no seeds for {name}")

    subprocess.run(["cmake", "--preset", "fuzz"], cwd=ROOT, check=True)
    targets = map(program_of, arguments.names)
    subprocess.run(["ninja", "-C", str(BUILD), f"-j{arguments.jobs}", *targets], check=True)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        runs = [
            pool.submit(fuzz, name, starts[name], arguments.seconds) for name in arguments.names
        ]
    sys.exit(0 if all(run.result() for run in runs) else 1)


if __name__ == "__main__":
    main()
