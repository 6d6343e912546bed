"""Picture files as cameras, scanners and editors save them, against what Pillow makes of them."""

import io
import json
import struct
import zlib

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageOps

MODEL = "run/model.safetensors"
TINY = "--blocks", "4p", "--epochs", 1, "--holdout", 0, "--threads", 1
NOISE = np.random.default_rng(0).integers(256, size=(13, 18, 3), dtype=np.uint8)


def saved(picture, kind, **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def turned(code):
    exif = Image.Exif()
    exif[0x0112] = code
    return exif


def png_chunk(name, content):
    return (
        struct.pack(">I4s", len(content), name) + content + zlib.crc32(name + content).to_bytes(4)
    )


def bmp(bits, packing, pixels, table=b"", height=2, width=4):
    colours = len(table) // 4 if bits <= 8 else 0
    header = struct.pack("<IiiHHII8xI4x", 40, width, height, 1, bits, packing, len(pixels), colours)
    start = 54 + len(table)
    return struct.pack("<2sI4xI", b"BM", start + len(pixels), start) + header + table + pixels


def varieties():
    picture = Image.fromarray(NOISE)
    files = {f"{m}.bmp": saved(picture.convert(m), "BMP") for m in ("1", "L", "P", "RGB", "RGBA")}
    palette = NOISE.tobytes()[:64]
    files["runs8.bmp"] = bmp(8, 1, bytes([1, 5, 0, 3, 1, 2, 3, 0, 0, 0, 4, 9, 0, 1]), palette)
    files["runs4.bmp"] = bmp(4, 2, bytes([0, 4, 0x12, 0x34, 0, 0, 4, 0x9A, 0, 1]), palette)
    files["top-down.bmp"] = bmp(24, 0, NOISE.tobytes()[:24], height=-2)
    masks = struct.pack("<3I", 0xF800, 0x7E0, 0x1F)
    files["masks.bmp"] = bmp(16, 3, NOISE.tobytes()[:16], masks)
    for mode in ("1", "L", "P", "RGB", "RGBA"):
        files[f"{mode}.tif"] = saved(picture.convert(mode), "TIFF", compression="tiff_lzw")
    files["lossy.webp"] = saved(picture, "WEBP")
    files["exact.webp"] = saved(picture, "WEBP", lossless=True, exif=turned(8))
    for code in range(2, 9):
        files[f"turned-{code}.tiff"] = saved(picture, "TIFF", exif=turned(code))
    png = saved(picture, "PNG")
    files["late-exif.png"] = png[:-12] + png_chunk(b"eXIf", turned(6).tobytes()[6:]) + png[-12:]

    jpeg, on_side = saved(picture, "JPEG"), saved(picture, "JPEG", exif=turned(6))
    scan = jpeg.index(b"\xff\xda")
    files["stray-bytes.jpg"] = jpeg[:scan] + b"\0\1\2" + jpeg[scan:]
    files["stray-at-end.jpg"] = jpeg[:-2] + b"\1" * 20 + jpeg[-2:]
    files["scan-parameters.jpg"] = jpeg[: scan + 12] + b"\0" + jpeg[scan + 13 :]
    files["revision.jpg"] = jpeg.replace(b"JFIF\0\1", b"JFIF\0\2")
    files["comment.jpg"] = on_side[:2] + b"\xff\xfe\0\4hi" + on_side[2:]
    files["progressive.jpg"] = saved(picture, "JPEG", progressive=True)
    return files


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        is_bytes = isinstance(content, bytes)
        (tmp_path / name).write_bytes(content) if is_bytes else content.save(tmp_path / name)

    return write


@pytest.fixture
def scores_of(neural, write):
    """Trains a model, and gives its scores for the pictures of a folder. Any pixel moves them."""
    for i in range(8):
        write(f"any/{'ab'[i % 2]}/{i}.png", Image.fromarray(np.roll(NOISE, i)))
    neural("train", "any", *TINY)

    def scores_of(folder):
        answers = pd.read_csv(io.StringIO(neural("predict", MODEL, folder).stdout))
        names = answers.file.str.removeprefix(f"{folder}/").str.removesuffix(".plain.png")
        return dict(zip(names, answers.p_a, strict=True))

    return scores_of


def test_each_variety_gives_the_pixels_that_pillow_shows(write, scores_of):
    files = varieties()
    for name, content in files.items():
        write(f"saved/{name}", content)
        shown = ImageOps.exif_transpose(Image.open(io.BytesIO(content))).convert("RGB")
        write(f"plain/{name}.plain.png", Image.fromarray(np.asarray(shown)))
    scores = scores_of("saved")
    assert scores.keys() == files.keys() and len(set(scores.values())) > 15
    assert scores == scores_of("plain")


def test_a_drawing_on_a_transparent_ground_keeps_its_shape(write, scores_of):
    mask = np.where(NOISE[..., 0] > 128, 255, 0).astype(np.uint8)
    for ink, shown in ((255, mask), (0, 255 - mask)):
        drawing = Image.fromarray(np.dstack([np.full_like(NOISE, ink), mask]))
        for name in (f"{ink}.png", f"{ink}.tif", f"{ink}.webp"):
            write(
                f"saved/{name}",
                saved(
                    drawing, Image.registered_extensions()[name[name.index(".") :]], lossless=True
                ),
            )
            write(f"plain/{name}.plain.png", Image.fromarray(shown))
    assert scores_of("saved") == scores_of("plain")


def test_damaged_and_huge_pictures_are_refused(neural, write, scores_of):
    files, picture = varieties(), Image.fromarray(NOISE)
    tiff = saved(picture, "TIFF")
    huge_tiff = tiff
    for tag, side in ((256, 18), (257, 13)):
        huge_tiff = huge_tiff.replace(*(struct.pack("<HHII", tag, 4, 1, n) for n in (side, 20_000)))
    sides = (16_000 | 16_000 << 14).to_bytes(4, "little")
    webp = saved(picture, "WEBP", lossless=True)
    for name, content, words in (
        *(
            (f"cut-{n}", files[n][:-40], "damaged")
            for n in ("RGB.bmp", "lossy.webp", "stray-bytes.jpg", "progressive.jpg")
        ),
        ("cut.tif", tiff[:-40], "damaged"),
        ("huge.tif", huge_tiff, "limit of 120,000,000"),
        ("huge.bmp", bmp(8, 1, b"\0\1", height=20_000, width=20_000), "limit of 120,000,000"),
        ("huge.webp", webp[:21] + sides + webp[25:], "limit of 120,000,000"),
        (
            "pages.tif",
            saved(picture, "TIFF", save_all=True, append_images=[picture]),
            "several pages",
        ),
    ):
        write(name, content)
        message = neural.error("predict", MODEL, name)
        assert name in message and words in message


@pytest.mark.parametrize(
    ("ending", "dtype", "low", "span"),
    [
        ("png", "u2", 1040, 60),
        ("tif", ">u2", 0, 100),
        ("tif", "i4", -900, 300),
        ("tif", "f4", 0, 0.01),
    ],
)
def test_deep_pictures_keep_their_contrast_and_their_brightness(
    neural, write, ending, dtype, low, span
):
    random = np.random.default_rng(1)
    for i in range(80):
        part, is_bright = "train" if i < 60 else "test", i % 2
        values = low + span * (0.5 * random.random((8, 8)) + 0.5 * is_bright)
        values[0, 0] = 60_000 if i == 0 else values[0, 0]  # A hot pixel.
        write(
            f"scans/{part}/{('dim', 'bright')[is_bright]}/{i}.{ending}",
            Image.fromarray(values.astype(dtype)),
        )
    result = neural.json("train", "scans", "--blocks", "4p", "--epochs", 30, "--holdout", 0)
    assert result["test"]["accuracy"] == 1
    answers = pd.read_csv(io.StringIO(neural("predict", MODEL, "scans/test").stdout))
    assert list(answers.prediction) == list(answers.label)


@pytest.mark.parametrize(
    "parts",
    [
        ("scene_train", "scene_test"),
        ("Training Set", "Validation Set"),
        ("seg_train/seg_train", "seg_test/seg_test"),
    ],
)
def test_parts_are_no_classes(neural, write, parts):
    for i in range(12):
        write(f"all/{parts[i >= 8]}/{'ab'[i % 2]}/{i}.png", Image.fromarray(np.roll(NOISE, i)))
    test = json.loads(neural("train", "all", *TINY, "--json").stdout)["test"]
    assert (test["classes"], test["rows"]) == (["a", "b"], 4)


def test_a_class_of_another_format_does_not_vanish(neural, write):
    for name in ("a/1.png", "b/1.png", "c/1.gif"):
        write(f"all/{name}", Image.fromarray(NOISE))
    assert '"c/1.gif"' in neural.error("train", "all")


def test_pictures_with_changed_bytes_are_read_or_refused(neural, write, scores_of):
    random, files = np.random.default_rng(2), varieties()
    files["deep.tif"] = saved(Image.fromarray(NOISE[..., 0].astype("u2")), "TIFF")
    for name, content in files.items():
        for i in range(20):
            changed = np.frombuffer(content, np.uint8).copy()
            changed[random.integers(len(changed), size=2)] = random.integers(256, size=2)
            write(f"changed/{i}-{name}", changed.tobytes())
    done = neural("predict", MODEL, "changed", "--skip-invalid")
    assert len(done.stdout.splitlines()) == 1 + 20 * len(files) and "damaged" in done.stderr
