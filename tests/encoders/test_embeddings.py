"""Tokens and embeddings, against the makers' tokenizers and a forward pass in NumPy."""

import csv
import gzip
import json
import pickle
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from neural import Embedder, Error
from PIL import Image
from safetensors.numpy import load_file, save_file
from scipy.special import ndtr, softmax
from tokenizers import Tokenizer

REPOSITORIES = {
    "minilm": "sentence-transformers/all-MiniLM-L6-v2",
    "multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "dinov2": "facebook/dinov2-small",
}
TEXTS = [
    "My card still hasn't arrived - it's been 2 weeks!",
    "",
    " \t\n",
    "Crème brûlée à İstanbul, ΟΔΥΣΣΕΥΣ, Straße, ﬁne",
    "Где моя карта? 我的卡在哪里 カードはどこ 내 카드 مرحبا नमस्ते",
    "$5+€3=<b>~8</b> 😀 a\u200bb c\u00a0d e\x0bf\ufffdg \ue000",
    "x" * 100 + " " + "y" * 101,
    "late again " * 300,
]
opened = cache(Embedder)


def makers_tokens(path, most, texts):
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_padding()
    tokenizer.enable_truncation(most)
    return [tokenizer.encode(text).ids for text in texts]


def folder_of(name):
    opened(name)
    return Path(hf_hub_download(REPOSITORIES[name], "config.json")).parent


class Plain:
    """An encoder written out from its tensors."""

    def __init__(self, folder):
        self.config = json.loads((folder / "config.json").read_text())
        self.tensors = load_file(folder / "model.safetensors")
        self.layers = [f"encoder.layer.{i}." for i in range(self.config["num_hidden_layers"])]

    def dense(self, name, x):
        return x @ self.tensors[f"{name}.weight"].reshape(-1, x.shape[1]).T + self.bias(name)

    def bias(self, name):
        return self.tensors[f"{name}.bias"]

    def norm(self, name, x):
        deviation = np.sqrt(x.var(1, keepdims=True) + self.config["layer_norm_eps"])
        standard = (x - x.mean(1, keepdims=True)) / deviation
        return standard * self.tensors[f"{name}.weight"] + self.bias(name)

    def attend(self, layer, stem, x):
        shape = len(x), self.config["num_attention_heads"], -1
        query, key, value = (
            self.dense(f"{layer}attention.{stem}.{part}", x).reshape(shape).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        mixed = softmax(query @ key.swapaxes(1, 2) / key.shape[2] ** 0.5, axis=2) @ value
        return self.dense(f"{layer}attention.output.dense", mixed.swapaxes(0, 1).reshape(x.shape))

    def feed(self, widen, narrow, x):
        hidden = self.dense(widen, x)
        return self.dense(narrow, hidden * ndtr(hidden))

    def text(self, tokens):
        rows = {"word": tokens, "position": slice(len(tokens)), "token_type": 0}
        x = sum(self.tensors[f"embeddings.{k}_embeddings.weight"][at] for k, at in rows.items())
        x = self.norm("embeddings.LayerNorm", x)
        for layer in self.layers:
            x = self.norm(f"{layer}attention.output.LayerNorm", x + self.attend(layer, "self", x))
            x = x + self.feed(f"{layer}intermediate.dense", f"{layer}output.dense", x)
            x = self.norm(f"{layer}output.LayerNorm", x)
        return x

    def picture(self, pixels):
        side = self.config["patch_size"]
        grid, stored = 224 // side, self.config["image_size"] // side
        x = np.float32((pixels / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225])
        x = x.reshape(grid, side, grid, side, 3).transpose(0, 2, 4, 1, 3).reshape(grid**2, -1)
        x = self.dense("embeddings.patch_embeddings.projection", x)
        positions = self.tensors["embeddings.position_embeddings"][0]
        resize = bicubic(stored, grid)
        x += np.kron(resize, resize) @ positions[1:]
        x = np.vstack([self.tensors["embeddings.cls_token"][0] + positions[0], x])
        for layer in self.layers:
            first, second = (self.tensors[f"{layer}layer_scale{i}.lambda1"] for i in "12")
            x = x + first * self.attend(layer, "attention", self.norm(f"{layer}norm1", x))
            normal = self.norm(f"{layer}norm2", x)
            x = x + second * self.feed(f"{layer}mlp.fc1", f"{layer}mlp.fc2", normal)
        x = self.norm("layernorm", x)
        return np.concatenate([x[0], x[1:].mean(0)])


def bicubic(old, new):
    """Keys' cubic with a = -0.75 as a matrix. Places past an edge repeat it."""
    places = np.arange(-2, old + 2)
    x = abs((np.arange(new)[:, None] + 0.5) * old / new - 0.5 - places)
    near, far = 1.25 * x**3 - 2.25 * x**2 + 1, -0.75 * x**3 + 3.75 * x**2 - 6 * x + 3
    return np.select([x <= 1, x < 2], [near, far]) @ np.eye(old)[places.clip(0, old - 1)]


def unit(vector):
    return vector / np.linalg.norm(vector)


def noise(*shape):
    return np.random.default_rng(1).integers(0, 256, shape, dtype=np.uint8)


def photo():
    return np.asarray(Image.fromarray(noise(9, 9, 3)).resize((224, 224)))


def test_minilm_is_like_the_plain_pass():
    folder = folder_of("minilm")
    tokens = makers_tokens(folder / "tokenizer.json", 256, TEXTS)
    assert [opened("minilm").tokens(text) for text in TEXTS] == tokens
    plain = Plain(folder)
    expected = [unit(plain.text(each).mean(0)) for each in tokens]
    np.testing.assert_allclose(opened("minilm").embed(TEXTS), expected, atol=1e-5, rtol=0)


def test_multilingual_is_like_the_plain_pass():
    texts = [*TEXTS[:5], TEXTS[-1]]
    path = hf_hub_download(REPOSITORIES["multilingual"], "tokenizer.json")
    tokens = makers_tokens(path, 128, texts)
    assert [opened("multilingual").tokens(text) for text in texts] == tokens
    expected = unit(Plain(folder_of("multilingual")).text(tokens[4]).mean(0))
    np.testing.assert_allclose(opened("multilingual").embed(texts[4:5])[0], expected, atol=1e-5)


def test_dinov2_is_like_the_plain_pass():
    expected = Plain(folder_of("dinov2")).picture(photo())
    np.testing.assert_allclose(opened("dinov2").embed([photo()])[0], expected, atol=1e-3, rtol=0)


def test_a_mark_in_a_text_is_only_text():
    assert opened("minilm").tokens("a [SEP] b") == opened("minilm").tokens("a [ sep ] b")


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_the_same_bits_in_any_batch_and_on_any_threads(bert, dino, threads):
    texts = [" ".join(["late", "xyz"][i % 2] * (1 + i % 3) for i in range(n)) for n in range(60)]
    for folder, inputs in ((bert, texts * 2), (dino, noise(11, 30, 20, 3))):
        alone = Embedder(folder, threads=1)
        expected = np.vstack([alone.embed([each]) for each in inputs])
        embedder = Embedder(folder, threads=threads)
        np.testing.assert_array_equal(embedder.embed(inputs), expected)
        np.testing.assert_array_equal(embedder.embed(inputs[3:4]), expected[3:4])


def test_pictures_are_stretched_and_grey_ones_get_colours(dino):
    grey = noise(40, 60)
    stretched = Image.fromarray(grey).resize((224, 224), Image.BILINEAR).convert("RGB")
    expected = Plain(dino).picture(np.asarray(stretched))
    np.testing.assert_allclose(Embedder(dino).embed([grey])[0], expected, atol=0.02)


def change(path, **changes):
    old = json.loads(path.read_text()) if path.exists() else {}
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({**old, **changes}))


def test_a_folder_as_other_programs_save_it(bert):
    """With a head's prefix, the first BERT's names, half floats, and a pooling of its own."""
    halves = {
        name: np.float16(each) for name, each in load_file(bert / "model.safetensors").items()
    }
    save_file({name: np.float32(each) for name, each in halves.items()}, bert / "model.safetensors")
    (tokens,) = makers_tokens(bert / "tokenizer.json", 5, ["My parcel was very late"])
    expected = unit(Plain(bert).text(tokens)[0])
    renamed = {
        "bert." + name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): each
        for name, each in halves.items()
    }
    save_file(renamed, bert / "model.safetensors")
    change(bert / "1_Pooling/config.json", pooling_mode_cls_token=True)
    change(bert / "sentence_bert_config.json", max_seq_length=5)
    embedder = pickle.loads(pickle.dumps(Embedder(bert)))
    np.testing.assert_allclose(embedder.embed(["My parcel was very late"])[0], expected, atol=1e-5)


@pytest.mark.parametrize(
    ("file", "changes", "cause"),
    [
        ("config.json", {"model_type": "modernbert"}, '"modernbert" is not supported'),
        ("config.json", {"position_embedding_type": "alibi"}, 'is "alibi", and only "absolute"'),
        ("config.json", {"hidden_act": "relu"}, 'is "relu", and only "gelu"'),
        ("config.json", {"num_hidden_layers": 10**12}, "from 1 to 48"),
        ("config.json", {"num_hidden_layers": 3}, "lacks the tensor"),
        ("config.json", {"num_attention_heads": 0}, "from 1 to 128"),
        ("config.json", {"num_attention_heads": 4}, "multiples of 16"),
        ("config.json", {"hidden_size": "32"}, "whole number"),
        ("config.json", {"hidden_size": 2048}, "does not have the shape"),
        ("config.json", {"layer_norm_eps": -1}, "within 0..1"),
        ("config.json", {"vocab_size": 5}, "more pieces than the network"),
        ("tokenizer.json", {"model": {"type": "BPE"}}, '"BPE", not WordPiece'),
        ("tokenizer.json", {"normalizer": None}, "not BertNormalizer"),
        ("tokenizer.json", {"model": {"type": "WordPiece"}}, "cannot be read"),
        ("tokenizer.json", {"added_tokens": [{"special": False}]}, "added later"),
        ("sentencepiece.bpe.model", {}, "no sentencepiece model"),
        ("sentence_bert_config.json", {"max_seq_length": -1}, "whole number"),
    ],
)
def test_hostile_settings(bert, file, changes, cause):
    change(bert / file, **changes)
    with pytest.raises(Error, match=f"^{bert}/.*{cause}"):
        Embedder(bert)


@pytest.mark.parametrize(
    ("file", "spoil", "cause"),
    [
        ("config.json", lambda _: b"[" * 100_000, "nested too deeply"),
        ("config.json", lambda _: b"[]", "cannot be read"),
        ("config.json", None, "has no config.json"),
        ("tokenizer.json", lambda old: old[:200], "cannot be read"),
        ("tokenizer.json", lambda _: b" " * 33_000_000, "over 32 MB"),
        ("tokenizer.json", None, "has neither tokenizer.json"),
        ("model.safetensors", lambda old: old[:-4], "truncated"),
        ("model.safetensors", lambda old: old[:-4] + b"\xff" * 4, "NaN"),
        ("model.safetensors", lambda _: b"", "truncated"),
        ("model.safetensors", lambda _: b"version https://git-lfs.github.com", "git lfs pull"),
        ("model.safetensors", None, "can run code, and are never read"),
    ],
)
def test_spoilt_files(bert, file, spoil, cause):
    path = bert / file
    path.write_bytes(spoil(path.read_bytes())) if spoil else path.unlink()
    with pytest.raises(Error, match=cause):
        Embedder(bert)


def test_inputs_of_the_wrong_kind(bert, dino):
    for inputs in ("one text", ["a", None], noise(2, 8, 8)):
        with pytest.raises(Error, match="reads texts"):
            Embedder(bert).embed(inputs)
    for inputs in (["a text"], noise(2, 8, 8) / 255, noise(8, 8)):
        with pytest.raises(Error, match="reads pictures"):
            Embedder(dino).embed(inputs)
    with pytest.raises(Error, match="with 4 channels"):
        Embedder(dino).embed(noise(1, 8, 8, 4))
    assert Embedder(bert).embed([]).shape == (0, 32)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "most", "share"), [("minilm", 256, 1), ("multilingual", 128, 0.999)]
)
def test_tokens_of_all_shared_texts(shared, name, most, share):
    texts = []
    for path in (shared / "data/text").glob("*.csv.gz"):
        with gzip.open(path, "rt", newline="") as file:
            texts += [row["text"] for row in csv.DictReader(file)]
    expected = makers_tokens(hf_hub_download(REPOSITORIES[name], "tokenizer.json"), most, texts)
    equal = [opened(name).tokens(text) == ids for text, ids in zip(texts, expected, strict=True)]
    assert len(equal) > 25_000
    assert np.mean(equal) >= share


@pytest.mark.slow
@pytest.mark.parametrize("name", [*REPOSITORIES, "intfloat/e5-small-v2"])
def test_like_transformers(name):
    import torch
    from transformers import AutoModel

    model = AutoModel.from_pretrained(REPOSITORIES.get(name, name)).requires_grad_(False)
    if name == "dinov2":
        pixels = np.float32((photo() / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225])
        x = model(torch.tensor(pixels).permute(2, 0, 1)[None]).last_hidden_state[0].numpy()
        inputs, expected, gap = [photo()], [np.concatenate([x[0], x[1:].mean(0)])], 1e-3
    else:
        states = (model(torch.tensor([opened(name).tokens(text)]))[0][0] for text in TEXTS)
        inputs, expected, gap = TEXTS, [unit(x.mean(0).numpy()) for x in states], 1e-5
    np.testing.assert_allclose(opened(name).embed(inputs), expected, atol=gap, rtol=0)
