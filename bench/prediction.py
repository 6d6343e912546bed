"""Times a shipped model, from raw rows to answers, beside its ONNX export in onnxruntime."""

import gzip
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import harness
import numpy as np
from convolution import pictures_for
from convolution_peers import LARGER, SMALL, Network
from numpy.typing import NDArray
from onnx import TensorProto, helper

FASHION = Path("/usr/share/datasets/fashion-mnist")
Rows = NDArray[np.float32]


def fashion(folder: Path) -> tuple[list[object], Rows]:
    pixels = gzip.decompress((FASHION / "t10k-images-idx3-ubyte.gz").read_bytes())[16:]
    return [FASHION], np.frombuffer(pixels, np.uint8).reshape(-1, 784).astype(np.float32)


def table(folder: Path) -> tuple[list[object], Rows]:
    rows = np.random.default_rng(1).normal(50, 10, (10_000, 30)).astype(np.float32)
    np.savez(folder / "table.npz", x=rows, y=rows[:, :3].argmax(axis=1))
    return [folder / "table.npz", "--model", "mlp"], rows


def convolutional(network: Network, folder: Path) -> tuple[list[object], Rows]:
    pictures, labels = pictures_for(network, 1000)
    pixels = (255 * pictures.clip(0, 1)).astype(np.uint8)
    np.savez(folder / "pictures.npz", x=pixels, y=labels)
    flags: list[object] = [folder / "pictures.npz", "--model", "cnn", "--blocks", network.blocks]
    return flags, pixels.reshape(len(pixels), -1).astype(np.float32)


def runtime_of(model: bytes, threads: int) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    return onnxruntime.InferenceSession(model, options)


def time_calls(runtime: Any, batches: list[Rows]) -> harness.Timing:
    feeds = [{"numbers": batch} for batch in batches]
    passes = harness.measure(lambda: [runtime.run(["confidence"], feed) for feed in feeds], 7)
    return harness.Timing([seconds / len(batches) for seconds in passes.samples])


def python_call_seconds() -> float:
    """What a call costs with nothing to compute. A caller in C++ would not pay it."""
    ends = [
        helper.make_tensor_value_info(n, TensorProto.FLOAT, [1]) for n in ("numbers", "confidence")
    ]
    node = helper.make_node("Identity", ["numbers"], ["confidence"])
    graph = helper.make_graph([node], "empty", ends[:1], ends[1:])
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    runtime = runtime_of(model.SerializeToString(), 1)
    return time_calls(runtime, [np.zeros(1, np.float32)] * 1000).median


def compare(
    name: str, make: Callable[[Path], tuple[list[object], Rows]], build: Path, folder: Path
) -> Iterator[harness.Comparison]:
    data, all_rows = make(folder)
    model, exported = folder / "model.safetensors", folder / "model.onnx"
    run = partial(subprocess.run, check=True, capture_output=True)
    run([build / "neural", "train", *map(str, data), "--epochs", "1", "--out", folder])
    run([build / "neural", "export", model, "--onnx", exported])
    runtime = partial(runtime_of, exported.read_bytes())
    overhead = python_call_seconds()
    # onnxruntime is slower at convolutions when their batch no longer fits the cache.
    most_a_call, tolerance = (100, 1e-4) if "cnn" in data else (10_000, 1e-5)
    for size, rows in ((1, all_rows[: len(all_rows) // 10]), (most_a_call, all_rows)):
        rows.tofile(folder / "rows")
        program = build / "bench/bench_predict"
        ours = harness.run_json(program, model, folder / "rows", size, harness.THREADS)
        (theirs,) = runtime(1).run(["confidence"], {"numbers": rows})
        gap = np.abs(theirs - ours["confidences"]).max()
        harness.require_agreement("Largest gap in confidence", 0, gap, tolerance)
        harness.note(f"{name}: confidences agree to {gap:.1e}")
        batches = np.split(rows, len(rows) // size)
        timings = [time_calls(runtime(threads), batches) for threads in (1, harness.THREADS)]
        best = min(timings, key=lambda timing: timing.median)
        yield harness.Comparison(
            f"{name}, {size:,} a call",
            harness.Timing(ours["seconds"]),
            "onnxruntime",
            harness.Timing([seconds - overhead for seconds in best.samples]),
            1,
        )


def main() -> None:
    arguments = harness.argument_parser(__doc__).parse_args()
    harness.pin_to_cores()
    comparisons: list[harness.Comparison] = []
    for name, make in (
        ("Raw rows to answers, Fashion-MNIST, 784-300-10", fashion),
        ("Raw rows to answers, table, 30-300-3", table),
        (f"Raw rows to answers, cnn {SMALL}", partial(convolutional, SMALL)),
        (f"Raw rows to answers, cnn {LARGER}", partial(convolutional, LARGER)),
    ):
        if arguments.only.lower() in name.lower():
            with tempfile.TemporaryDirectory() as folder:
                comparisons += compare(name, make, arguments.build, Path(folder))
    print(harness.comparison_table(comparisons))


if __name__ == "__main__":
    main()
