"""tools/feedforward_net, which is built beside the command."""

import re
import subprocess

import pytest


@pytest.fixture
def example(neural):
    program = neural.path.with_name("feedforward_net")
    return lambda folder: subprocess.run([program, folder], capture_output=True, text=True)


def test_reaches_its_precision_and_recall_on_mnist(example, shared):
    done = example(shared / "data/mnist")
    assert done.returncode == 0, done.stderr
    last_epoch = done.stdout.split("Epoch")[-1]
    rows = re.findall(r"^ +(0\.\d\d) +([\d.]+)% +([\d.]+)%$", last_epoch, re.M)
    table = {float(threshold): (float(p), float(r)) for threshold, p, r in rows}
    assert list(table) == [0.1, 0.15, 0.25, 0.5, 0.75, 0.9]
    precision, recall = table[0.5]
    assert precision >= 97
    assert recall >= 99
    # MNIST's first test image is a 7.
    assert re.search(r"target +(.*)", last_epoch)[1].split() == list("0000000100")


def test_names_a_missing_file(example, tmp_path):
    done = example(tmp_path)
    assert done.returncode == 2
    assert "train-images-idx3-ubyte" in done.stderr
