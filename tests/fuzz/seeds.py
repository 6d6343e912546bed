"""Small valid inputs for each harness to start from."""

import gzip
import io
import json
import struct
import zipfile
from pathlib import Path

import numpy as np
import pyarrow as pa

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
EVALUATOR_HEADER_BYTES = 28

TABLES = [
    "label,p_cat,p_dog\ncat,0.9,0.1\ndog,0.25,0.75\n",
    "Results\r\n\r\n;y_true;y_prob\r\n0;1,0;90%\r\n1;0;2,5%\r\n",
    "true_label\tpred_label\tconfidence\tw\na\ta\t0.9\t2\né\ta\t6e-1\t1\n",
    'label,scores,note\n0,"[0.7, 0.3]","two\nlines, ""quoted"""\n1,[0.4 0.6],\n',
    "correct,confidence\nyes,0.9\nno,NA\n",
    "label,prediction\n'=a,b\nb,b\n",
    "1,0.8\n0,0.3",
    "true_tags,predicted_tags\n\"['a', 'b']\",a|c\n[],b\n",
    "y_a,y_b,pred_a,pred_b,p_a,p_b\n1,,1,0,0.3,0.6\n0,1,0,1,0.2,0.7\n",
    "y_cat,y_dog,p_cat,p_dog\n1,1,0.9,0.6\n0,1,0.25,0.75\n",
    'tags,p_cat,p_dog\n"cat, dog",0.9,0.6\n[],0.25,0.1\n',
    "at;day;price;y\n2024-05-03T10:15Z;13/5/24;$1,200.5;a\n3 May 2024 9:05 pm;1/6/24;(3);b\n",
]
JSON = [
    '{"label": "a", "scores": {"a": 0.7, "b": 0.3}}\n{"label": "b", "scores": {"a": NaN, "b": 1}}',
    '[{"target": 1, "out": [{"label": "0", "score": 0.2}, {"label": "1", "score": 0.8}]}]',
    '{"y_true": [true, false], "y_score": [0.9, 0.2]}',
    '{"label": [0, 1], "probs": [0.1, 0.9], "id": "\\u00e9"}\n',
]
GATES = ["ece<=0.05", "precision@0.9>=0.99", "per_class.cat.recall >= 1e-1", "top_k.2>=1"]


def as_people_save(texts: list[str]) -> list[bytes]:
    plain = [text.encode() for text in texts]
    encoded = [texts[2].encode(name) for name in ("utf-8-sig", "utf-16", "latin-1")]
    return [*plain, *encoded, gzip.compress(plain[0], mtime=0)]


def replies() -> list[bytes]:
    """Each with a length that makes the harness give --answer, and with one that does not."""
    records = []
    for text in ("card", '<think>so</think>{"kind": "card_lost", "confidence": 0.9, "or": [1]}'):
        parts = (text[:2], text[2:], "<|end|>")
        tokens = [{"token": part, "logprob": -0.1, "bytes": list(part.encode())} for part in parts]
        message = {"content": text}
        chat = {"model": "m", "choices": [{"message": message, "logprobs": {"content": tokens}}]}
        plain = {"tokens": parts, "token_logprobs": [-0.1] * 3}
        part = {"type": "output_text", "text": text, "logprobs": tokens}
        records += [
            chat,
            {"reply": json.dumps(chat)},
            {"custom_id": "1", "response": {"status_code": 200, "body": chat}, "error": None},
            {"choices": [{"text": text, "finish_reason": "length", "logprobs": plain}]},
            {"status": "completed", "output": [{"type": "message", "content": [part]}]},
            {"content": text, "stop_type": "eos", "completion_probabilities": tokens},
            {"model": "m", "done": True, "message": message, "logprobs": tokens},
        ]
    lines = [
        json.dumps(record | {"label": "card"}) + '\n{"label": "card_lost"}' for record in records
    ]
    return [(line + end).encode() for line in lines for end in ("", "\n")]


def arrays() -> list[bytes]:
    scores = np.array([[0.9, 0.1], [0.3, 0.7], [0.5, 0.5]])
    labels = np.array([0, 1, 1])
    kinds = [scores.astype(dtype) for dtype in ("<f2", ">f4", "<f8")]
    kinds += [labels.astype(dtype) for dtype in ("?", "u1", ">i8", "U3", "S2", "M8[D]", ">M8[ns]")]
    files = []
    for array in [*kinds, np.asfortranarray(scores)]:
        files.append(io.BytesIO())
        np.save(files[-1], array)
    for save in (np.savez, np.savez_compressed):
        files.append(io.BytesIO())
        save(files[-1], labels=labels, scores=scores)
    return [*(file.getvalue() for file in files), gzip.compress(files[0].getvalue(), mtime=0)]


def packed_and_encoded() -> list[bytes]:
    text = "label,prediction\n" + "шмель,жук\n"
    files = [
        gzip.compress(text.encode(), mtime=0),
        pa.compress(text.encode(), "zstd", asbytes=True),
    ]
    for method in zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED:
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w", method) as archive:
            archive.writestr("__MACOSX/._a.csv", "")
            with archive.open("a.csv", "w", force_zip64=True) as file:
                file.write(text.encode())
        files.append(out.getvalue())
    files += [text.encode(name) for name in ("utf-16", "utf-32")] + [b"% a\n@relation b\n"]
    named = enumerate(["utf-8", "cp1251", "shift_jis", "gb18030", "utf-16-le"], 1)
    return [b"\0" + file for file in files] + [bytes([i]) + text.encode(name) for i, name in named]


def idx_pairs() -> list[bytes]:
    labels = struct.pack(">2I", 0x801, 2) + bytes([0, 1])
    images = struct.pack(">4I", 0x803, 2, 2, 3) + bytes(range(12))
    start = bytes([len(labels)]) + labels
    return [start + images, start + gzip.compress(images, mtime=0)]


def fixtures(pattern: str) -> list[bytes]:
    return [path.read_bytes() for path in sorted(FIXTURES.rglob(pattern))]


def pictures() -> list[bytes]:
    from PIL import Image

    files = []
    for kind, modes, options in (
        ("PNG", ("L", "P", "RGBA", "I;16"), {}),
        ("JPEG", ("L", "RGB", "CMYK"), {}),
        ("JPEG", ("RGB",), {"progressive": True}),
        ("WEBP", ("RGB", "RGBA"), {}),
        ("WEBP", ("RGBA",), {"lossless": True}),
        ("BMP", ("1", "P", "RGB", "RGBA"), {}),
        ("TIFF", ("1", "P", "RGBA", "CMYK", "I;16", "I;16B", "I", "F"), {}),
        ("TIFF", ("RGB", "I;16"), {"compression": "tiff_lzw"}),
        ("TIFF", ("RGB",), {"compression": "jpeg"}),
    ):
        for mode in modes:
            exif, file = Image.Exif(), io.BytesIO()
            exif[0x0112] = 6  # Stored on its side.
            picture = Image.radial_gradient("L").resize((9, 6)).convert(mode)
            picture.save(file, kind, exif=exif, **options)
            files.append(file.getvalue())
            if (kind, mode) == (
                "BMP",
                "P",
            ):  # Pillow writes no runs, so these pixels pass for them.
                files.append(files[-1][:30] + b"\1" + files[-1][31:])
    return files


def tokenizer() -> bytes:
    """A WordPiece tokenizer, and on a second line a text for it."""
    from tokenizers import BertWordPieceTokenizer

    pieces = ["[UNK]", "[CLS]", "[SEP]", "late", "##r", "!", "e"]
    saved = BertWordPieceTokenizer({piece: i for i, piece in enumerate(pieces)}).to_str()
    return f"{saved}\nLater! \u00c9 \u6211".encode()


def seeds() -> dict[str, list[bytes]]:
    """By the name of the harness, and after a hyphen that of a second corpus for it."""
    return {
        "bytes": packed_and_encoded(),
        "table": as_people_save(TABLES),
        "arrays": arrays(),
        "predictions": as_people_save(TABLES) + arrays()[-3:-1],
        "predictions-json": as_people_save(JSON),
        "replies": replies(),
        "training_rows": as_people_save(TABLES) + arrays()[-3:-1],
        "idx": idx_pairs(),
        "model": fixtures("*model*.safetensors"),
        "checkpoint": fixtures("*checkpoint*.safetensors"),
        "evaluator": [saved[EVALUATOR_HEADER_BYTES:] for saved in fixtures("evaluator*.bin")],
        "policy": fixtures("policy*.json"),
        "picture": pictures(),
        "tokenizer": [tokenizer()],
        "gate": [gate.encode() for gate in GATES],
    }
