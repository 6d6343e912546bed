"""Downloading, from a hub on this machine."""

import hashlib
import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from neural import Embedder, Error

NAME = "acme/tiny"


def test_a_download_is_the_folder_and_then_needs_no_network(hub, monkeypatch):
    downloaded, local = Embedder(NAME), Embedder(hub.folder)
    assert downloaded.checksum == local.checksum
    np.testing.assert_array_equal(downloaded.embed(["late"]), local.embed(["late"]))
    hub.front.seen.clear()
    Embedder(NAME)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    Embedder(f"{NAME}@{hub.commit}")
    assert not hub.front.seen


def test_pythons_client_finds_what_was_downloaded(hub):
    Embedder(NAME)
    for file in ("model.safetensors", "config.json"):
        path = hf_hub_download(NAME, file, cache_dir=hub.cache, local_files_only=True)
        with open(path, "rb") as found:
            assert found.read() == (hub.folder / file).read_bytes()
    assert hashlib.sha256(hub.weights).hexdigest() in hub.blobs()


def test_a_token_goes_to_the_hub_and_no_further(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made-up")
    Embedder(NAME)
    assert {request.headers["Authorization"] for request in hub.front.seen} == {"Bearer made-up"}
    assert [request.headers["Authorization"] for request in hub.storage.seen] == [None]


def test_offline_nothing_is_asked(hub, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "TRUE")
    for name in (NAME, "minilm"):
        with pytest.raises(Error, match=r"HF_HUB_OFFLINE is set, and .* lacks config\.json"):
            Embedder(name)
    assert not hub.front.seen


def test_no_network(hub, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(Error, match=r"Cannot download config\.json .*onnect.*\nCheck the net"):
            Embedder(NAME)
    assert not hub.cache.exists()


@pytest.mark.parametrize(
    ("status", "remedy"), [(404, "Check the name"), (401, "HF_TOKEN"), (503, "try again")]
)
def test_a_refusal(hub, status, remedy):
    hub.status = status
    with pytest.raises(Error, match=f"status {status}.\n.*{remedy}"):
        Embedder(NAME)
    assert not hub.cache.exists()


def stall(request, body):
    request.reply(200, b"", content_length=len(body))
    request.rfile.read(1)


FAULTS = {
    "cut short": lambda request, body: request.reply(200, body[:999], content_length=len(body)),
    "wrong checksum": lambda request, body: request.reply(200, body[:-1] + b"x"),
    "longer than the server said": lambda request, body: request.reply(200, body * 2),
    "status 500": lambda request, body: request.reply(500, b"Oops"),
    "more than 10 times": lambda request, body: request.reply(302, location="/again"),
    "not https": lambda request, body: request.reply(
        302, location=f"ftp://127.0.0.1:{request.server.server_port}/weights"
    ),
    "too slow": stall,
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_failed_download_leaves_the_cache_sound(hub, fault, monkeypatch):
    monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "1" if fault == "too slow" else "60")
    sound, hub.send = hub.send, FAULTS[fault]
    with pytest.raises(Error, match=rf"model\.safetensors of {NAME}.*{fault}"):
        Embedder(NAME)
    assert {len(name) for name in hub.blobs()} == {40}
    hub.send = sound
    monkeypatch.delenv("HF_HUB_DOWNLOAD_TIMEOUT")
    assert Embedder(NAME).checksum == Embedder(hub.folder).checksum


def test_two_downloads_at_once_are_one(hub):
    sound = hub.send
    hub.send = lambda request, body: (time.sleep(0.3), sound(request, body))
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(Embedder, [NAME] * 2)
    assert first.checksum == second.checksum
    assert len(hub.storage.seen) == 1


def test_a_pinned_encoder_takes_no_other_files(hub):
    with pytest.raises(Error, match=r"config\.json of .*MiniLM.* came with the wrong checksum"):
        Embedder("minilm")
    assert "1110a243fdf4706b3f48f1d95db1a4f5529b4d41" in hub.front.seen[0].path
    assert not hub.blobs()


def test_damage_in_the_cache_is_found_and_its_remedy_works(hub):
    Embedder(NAME)
    (blob,) = hub.cache.glob("*/blobs/" + "?" * 64)
    blob.write_bytes(hub.weights[:-1] + b"x")
    with pytest.raises(Error, match=f"wrong checksum.\nDelete {blob},"):
        Embedder(NAME)
    blob.unlink()
    (blob.parent / ".neural-1-1.partial").write_text("left by a download that was killed")
    assert Embedder(NAME).checksum == Embedder(hub.folder).checksum
    assert len(hub.blobs()) == 3


def test_another_architecture_is_refused_before_its_weights_are_fetched(hub):
    (hub.folder / "config.json").write_text(json.dumps({"model_type": "mpnet"}))
    with pytest.raises(Error, match=r'"mpnet" is not supported.\n.*as an array'):
        Embedder(NAME)
    assert not hub.storage.seen


@pytest.mark.parametrize("name", ["minlm", "", "../a/b", "a/b/c", "a/b?c", "a/b@../c", "a--b/c"])
def test_what_is_no_name_is_not_sent(hub, name):
    with pytest.raises(Error, match=r"no encoder or folder|names no repository"):
        Embedder(name)
    assert not hub.front.seen


def test_a_commit_cannot_lead_out_of_the_cache(hub):
    hub.commit = "../" * 13 + "x"
    with pytest.raises(Error, match="does not say which commit"):
        Embedder(NAME)
    assert not hub.cache.exists()


def test_a_cache_that_cannot_be_written(hub):
    hub.cache.parent.write_text("a file")
    with pytest.raises(Error, match=r"Not a directory.\n.*Set HF_HOME"):
        Embedder(NAME)
