"""Tiny encoders with random weights, and a hub on this machine that serves them."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
import tokenizers
from safetensors.numpy import save_file

WORDS = ["thanks", "great", "broken", "late", "the", "parcel", "my", "was", "very", "again"]
LETTERS = "abcdefghijklmnopqrstuvwxyz"
WIDTH = 32


def save_encoder(folder, config, others, dense, norms, seed):
    """`dense` and `norms` name the parts of a layer, and `others` gives the rest's shapes."""
    shapes = dict(others)
    for stem in ("encoder.layer.0.", "encoder.layer.1."):
        for name, shape in {**dense, **dict.fromkeys(norms, (WIDTH,))}.items():
            shapes |= {f"{stem}{name}.weight": shape, f"{stem}{name}.bias": shape[:1]}
    random = np.random.default_rng(seed)
    tensors = {
        name: np.float32(random.normal("norm.weight" in name.lower(), 0.15, shape))
        for name, shape in shapes.items()
    }
    folder.mkdir()
    save_file(tensors, folder / "model.safetensors")
    shared = {"hidden_size": WIDTH, "num_attention_heads": 2, "num_hidden_layers": 2}
    (folder / "config.json").write_text(json.dumps({**shared, "hidden_act": "gelu", **config}))
    return folder


def attention(stem):
    names = [f"{stem}.query", f"{stem}.key", f"{stem}.value", "attention.output.dense"]
    return dict.fromkeys(names, (WIDTH, WIDTH))


@pytest.fixture
def make_bert(tmp_path):
    def make(name="bert", seed=1):
        pieces = ["[UNK]", "[CLS]", "[SEP]", *WORDS, *LETTERS, *(f"##{each}" for each in LETTERS)]
        config = {
            "model_type": "bert",
            "intermediate_size": 48,
            "vocab_size": len(pieces),
            "max_position_embeddings": 40,
            "type_vocab_size": 2,
            "layer_norm_eps": 1e-12,
        }
        others = {
            "embeddings.word_embeddings.weight": (len(pieces), WIDTH),
            "embeddings.position_embeddings.weight": (40, WIDTH),
            "embeddings.token_type_embeddings.weight": (2, WIDTH),
            "embeddings.LayerNorm.weight": (WIDTH,),
            "embeddings.LayerNorm.bias": (WIDTH,),
        }
        dense = {"intermediate.dense": (48, WIDTH), "output.dense": (WIDTH, 48)}
        norms = ["attention.output.LayerNorm", "output.LayerNorm"]
        dense |= attention("attention.self")
        folder = save_encoder(tmp_path / name, config, others, dense, norms, seed)
        ids = {piece: index for index, piece in enumerate(pieces)}
        tokenizers.BertWordPieceTokenizer(ids).save(str(folder / "tokenizer.json"))
        return folder

    return make


@pytest.fixture
def bert(make_bert):
    return make_bert()


@pytest.fixture
def dino(tmp_path):
    config = {
        "model_type": "dinov2",
        "mlp_ratio": 2,
        "patch_size": 56,
        "image_size": 7 * 56,
        "layer_norm_eps": 1e-6,
    }
    others = {
        "embeddings.cls_token": (1, 1, WIDTH),
        "embeddings.position_embeddings": (1, 50, WIDTH),
        "embeddings.patch_embeddings.projection.weight": (WIDTH, 3, 56, 56),
        "embeddings.patch_embeddings.projection.bias": (WIDTH,),
        "layernorm.weight": (WIDTH,),
        "layernorm.bias": (WIDTH,),
    }
    others |= {f"encoder.layer.{i}.layer_scale{j}.lambda1": (WIDTH,) for i in "01" for j in "12"}
    dense = {"mlp.fc1": (64, WIDTH), "mlp.fc2": (WIDTH, 64), **attention("attention.attention")}
    return save_encoder(tmp_path / "dino", config, others, dense, ["norm1", "norm2"], 2)


class Server(ThreadingHTTPServer):
    """Calls answer(request) for each request, which it lists in `seen`."""

    def __init__(self, answer):
        self.seen = seen = []

        class Request(BaseHTTPRequestHandler):
            def do_GET(self):
                seen.append(self)
                answer(self)

            do_HEAD = do_GET

            def reply(self, status, body=b"", **headers):
                self.send_response(status)
                for name, value in {"content_length": len(body), **headers}.items():
                    self.send_header(name.replace("_", "-"), str(value))
                self.end_headers()
                if self.command == "GET":
                    self.wfile.write(body)

            def log_message(self, *_):
                pass

        super().__init__(("127.0.0.1", 0), Request)
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def handle_error(self, *_):
        """A client that hangs up is what many tests are about."""


class Hub:
    """Serves a folder as the hub does: the weights from another host, and the other files by a
    relative redirect. `send` is how that other host sends the weights."""

    commit = "c0" * 20

    def __init__(self, folder, cache):
        self.folder, self.cache = folder, cache
        self.send = lambda request, body: request.reply(200, body, etag=f'"{"f" * 64}"')
        self.storage = Server(lambda request: self.send(request, self.weights))
        self.weights_url = f"{self.storage.url}/weights"
        self.status = None
        self.front = Server(self.answer)

    @property
    def weights(self):
        return (self.folder / "model.safetensors").read_bytes()

    def answer(self, request):
        owner, _, kind, _, file = request.path[1:].split("/", 4)
        if self.status or owner == "nobody" or not (self.folder / file).exists():
            return request.reply(self.status or 404)
        body = (self.folder / file).read_bytes()
        if kind == "cached":
            return request.reply(200, body)
        etag = hashlib.sha1(b"blob %d\0%s" % (len(body), body)).hexdigest()
        headers = {"location": request.path.replace("/resolve/", "/cached/")}
        if file == "model.safetensors":
            etag = hashlib.sha256(body).hexdigest()
            headers = {"location": self.weights_url, "x_linked_size": len(body)}
        headers |= {"x_linked_etag": f'"{etag}"', "x_repo_commit": self.commit}
        return request.reply(302, b"Found", **headers)

    def blobs(self):
        return sorted(path.name for path in self.cache.glob("*/blobs/*"))


@pytest.fixture
def hub(bert, tmp_path, monkeypatch):
    hub = Hub(bert, tmp_path / "home/hub")
    for name in ("HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HF_ENDPOINT", hub.front.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield hub
    for server in (hub.front, hub.storage):
        server.shutdown()
        server.server_close()


@pytest.fixture(autouse=True)
def embeddings(tmp_path, monkeypatch):
    """Where training keeps its embeddings."""
    monkeypatch.setenv("NEURAL_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache/embeddings"
