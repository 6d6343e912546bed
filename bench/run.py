"""Runs every benchmark in turn, each in a process of its own, and prints their tables."""

import importlib.metadata
import re
import subprocess
import sys
from pathlib import Path

import harness

PEERS = (
    "torch",
    "jax",
    "scikit-learn",
    "onnxruntime",
    "sentence-transformers",
    "pandas",
    "polars",
    "rapidstats",
    "torchmetrics",
    "lightgbm",
    "catboost",
    "fasttext-wheel",
)
SCRIPTS = (
    "training",
    "convolution",
    "tables",
    "text",
    "reading",
    "related",
    "prediction",
    "encoders",
    "measuring",
    "eval_command",
    "comparing",
    "apply_command",
    "replies",
    "audit_command",
    "labelling",
    "billion",
    "dask_decisions",
)


def main() -> None:
    parser = harness.argument_parser(__doc__)
    parser.add_argument("--mnist", type=Path, help="MNIST's folder")
    arguments = parser.parse_args()

    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"{processor[1] if processor else 'Unknown processor'}, {harness.THREADS} threads")
    print(", ".join(f"{name} {importlib.metadata.version(name)}" for name in PEERS), end="\n\n")
    sys.stdout.flush()

    flags = ["--build", arguments.build, "--only", arguments.only]
    for script in ["recipes"] if "recipe" in arguments.only.lower() else SCRIPTS:
        takes_mnist = script in ("training", "recipes") and arguments.mnist
        data = ["--mnist", arguments.mnist] if takes_mnist else []
        path = Path(__file__).with_name(f"{script}.py")
        subprocess.run([sys.executable, path, *flags, *data], check=True)
    if arguments.only.lower() in "kernels":
        subprocess.run([arguments.build / "bench/bench_kernels"], check=True)


if __name__ == "__main__":
    main()
