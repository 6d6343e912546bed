"""Times the encoders, from texts or pixels to embeddings, beside onnxruntime and PyTorch."""

import csv
import gzip
import io
import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import harness
import numpy as np
from numpy.typing import NDArray

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
BANKING = harness.ROOT.parent / "shared/data/text/banking77-test.csv.gz"
Embeddings = NDArray[np.float32]
Embed = Callable[[Any], Embeddings]


def session_of(model: str | bytes, threads: int) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    return onnxruntime.InferenceSession(model, options)


def minilm_in_onnxruntime(threads: int = harness.THREADS) -> Embed:
    """In float32, with batches of 32 texts that are sorted by their number of tokens."""
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    session = session_of(hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"), threads)
    tokenizer = Tokenizer.from_file(hf_hub_download(MINILM, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)

    def embed(texts: Sequence[str]) -> Embeddings:
        tokens = [tokenizer.encode(text).ids for text in texts]
        order = np.argsort([len(each) for each in tokens])
        sums = np.empty((len(texts), 384), np.float32)
        for first in range(0, len(texts), 32):
            rows = order[first : first + 32]
            ids = np.zeros((len(rows), len(tokens[rows[-1]])), np.int64)
            for place, row in enumerate(rows):
                ids[place, : len(tokens[row])] = tokens[row]
            mask = (ids > 0).astype(np.int64)
            feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
            sums[rows] = (mask[:, None].astype(np.float32) @ session.run(None, feed)[0])[:, 0]
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True))

    return embed


def dinov2_peers() -> dict[str, Embed]:
    import torch
    from transformers import AutoModel

    # With the positions resized once, so that neither peer does it for each picture.
    stored = AutoModel.from_pretrained("facebook/dinov2-small").requires_grad_(False)
    positions = stored.embeddings.interpolate_pos_encoding(torch.zeros(1, 257, 384), 224, 224)
    stored.embeddings.interpolate_pos_encoding = lambda *_: positions
    exported: Any = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            stored, (torch.zeros(1, 3, 224, 224),), exported, input_names=["pixels"], dynamo=False
        )
    session = session_of(exported.getvalue(), harness.THREADS)

    def embed(run: Callable[[Embeddings], Any], at_once: int, pictures: Any) -> Embeddings:
        standard = (pictures / np.float32(255) - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
        inputs = np.ascontiguousarray(standard.transpose(0, 3, 1, 2), np.float32)
        tokens = np.vstack([run(part) for part in np.split(inputs, len(inputs) // at_once)])
        return np.hstack([tokens[:, 0], tokens[:, 1:].mean(axis=1)])

    # onnxruntime is quickest with one picture a call.
    return {
        "onnxruntime": partial(embed, lambda part: session.run(None, {"pixels": part})[0], 1),
        "PyTorch": partial(embed, lambda part: stored(torch.from_numpy(part))[0].numpy(), 4),
    }


def race(
    job: str, inputs: Any, ours: Embed, peers: dict[str, tuple[Embed, float | None]], gap: float
) -> Iterator[harness.Comparison]:
    expected = ours(inputs[:8])
    for name, (peer, _) in peers.items():
        largest = float(np.abs(peer(inputs[:8]) - expected).max())
        harness.require_agreement(f"Largest gap to {name}", 0, largest, gap)
        harness.note(f"{job}: {name} agrees to {largest:.1e}")
    jobs = {"neural": ours} | {name: peer for name, (peer, _) in peers.items()}
    timings = harness.measure_in_turn({k: partial(run, inputs) for k, run in jobs.items()}, 3)
    for name, (_, target) in peers.items():
        yield harness.Comparison(job, timings["neural"], name, timings[name], target)


def one_by_one(embed: Embed) -> Embed:
    return lambda texts: np.vstack([embed([text]) for text in texts])


def compare_minilm(path: Path, count: int) -> Iterator[harness.Comparison]:
    from neural import Embedder
    from sentence_transformers import SentenceTransformer

    with gzip.open(path, "rt", newline="") as file:
        texts = list(dict.fromkeys(row["text"] for row in csv.DictReader(file)))[:count]
    ours, runtime = Embedder("minilm", harness.THREADS).embed, minilm_in_onnxruntime()
    peers: dict[str, tuple[Embed, float | None]] = {
        "onnxruntime": (runtime, 1.2),
        "sentence-transformers": (SentenceTransformer(MINILM).encode, 1.8),
        "neural, one thread": (Embedder("minilm", 1).embed, 1.8),
    }
    yield from race(f"Encoder minilm, {len(texts):,} texts", texts, ours, peers, 1e-5)
    few = texts[: count // 5]
    peers = {"onnxruntime": (one_by_one(runtime), 1)}
    job = f"Encoder minilm, {len(few):,} texts, one a call"
    yield from race(job, few, one_by_one(ours), peers, 1e-5)


def compare_dinov2(count: int) -> Iterator[harness.Comparison]:
    from neural import Embedder

    blocks = np.random.default_rng(1).integers(0, 256, (count, 8, 8, 3), dtype=np.uint8)
    pictures = blocks.repeat(28, axis=1).repeat(28, axis=2)
    others = dinov2_peers()
    peers: dict[str, tuple[Embed, float | None]] = {
        "onnxruntime": (others["onnxruntime"], 1.05),
        "PyTorch": (others["PyTorch"], None),
        "neural, one thread": (Embedder("dinov2", 1).embed, 1.8),
    }
    ours = Embedder("dinov2", harness.THREADS).embed
    yield from race(f"Encoder dinov2, {count} pictures", pictures, ours, peers, 1e-3)


def main() -> None:
    parser = harness.argument_parser(__doc__)
    parser.add_argument("--texts", type=Path, default=BANKING, help="a .csv.gz with a column text")
    arguments = parser.parse_args()
    harness.pin_to_cores()
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    comparisons: list[harness.Comparison] = []
    if arguments.only.lower() in "encoder minilm":
        if arguments.texts.exists():
            comparisons += compare_minilm(arguments.texts, 1000)
        else:
            harness.note("Encoder minilm is skipped: give Banking77's texts with --texts.")
    if arguments.only.lower() in "encoder dinov2":
        comparisons += compare_dinov2(24)
    print(harness.comparison_table(comparisons))


if __name__ == "__main__":
    main()
