import functools
import gzip
import http.server
import os
import subprocess
import threading
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/fetch-mnist.sh"


@pytest.fixture
def fetch(tmp_path):
    """Runs the script against folders of a loopback server; `corrupt` has a wrong file."""
    served = tmp_path / "served"
    (served / "corrupt").mkdir(parents=True)
    (served / "corrupt/train-images-idx3-ubyte.gz").write_bytes(gzip.compress(b"not MNIST"))
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=served)
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()

    def run(*folders):
        mirrors = " ".join(f"http://127.0.0.1:{server.server_port}/{name}/" for name in folders)
        environment = {**os.environ, "MNIST_MIRRORS": mirrors, "no_proxy": "*"}
        command = [SCRIPT, tmp_path / "mnist"]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    yield run
    server.shutdown()
    server.server_close()


def test_a_wrong_or_missing_file_is_refused_and_not_kept(fetch, tmp_path):
    done = fetch("absent", "corrupt")
    assert done.returncode == 2
    assert "404" in done.stderr
    assert "wrong checksum" in done.stderr
    assert list((tmp_path / "mnist").iterdir()) == []


def test_it_falls_back_to_a_sound_mirror_and_downloads_once(fetch, tmp_path, shared):
    (tmp_path / "served/sound").symlink_to(shared / "data/mnist")
    assert fetch("corrupt", "sound").returncode == 0
    for original in (shared / "data/mnist").iterdir():
        assert (tmp_path / "mnist" / original.name).read_bytes() == original.read_bytes()
    assert fetch("absent").returncode == 0
