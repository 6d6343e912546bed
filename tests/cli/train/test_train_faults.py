"""Whatever stops a run, it can go on with the same bits, and earlier results stay whole."""

import fcntl
import json
import os
import signal
import subprocess

import pytest
from safetensors.numpy import load_file

EPOCHS = 300
ANY_MODEL = ["train", "pets.csv", "--label", "kind", "--hidden", 16, "--epochs", EPOCHS]
TRAIN = [*ANY_MODEL, "--model", "mlp"]
RESULTS = ["history.json", "holdout.csv", "model.safetensors", "report.html"]


@pytest.fixture
def stop(neural):
    """Sends a run a signal once it has a checkpoint with progress in it; returns its stderr."""

    def run(args, number):
        # The run blocks on a small pipe that we stop reading, so it cannot finish first.
        reading, writing = os.pipe()
        fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, 4096)
        command = [neural.path, *map(str, args)]
        # With a checkpoint already there, a run writes its first after the first epoch.
        (neural.folder / "run").mkdir(exist_ok=True)
        (neural.folder / "run/checkpoint.safetensors").touch()
        with subprocess.Popen(
            command, cwd=neural.folder, stdout=writing, stderr=subprocess.PIPE, text=True
        ) as process:
            os.close(writing)
            with open(reading, "rb", buffering=0) as lines:
                for _ in range(100):
                    lines.readline()
                process.send_signal(number)
                lines.read()
            assert process.wait() == -number
            return process.stderr.read()

    return run


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize(
    "flags", ["", "--optimizer momentum --patience 250 --calibrate --balance --dropout 0.3"]
)
def test_resume_ends_with_the_same_bits(neural, pets, stop, contents, number, flags):
    train = TRAIN + flags.split()
    unbroken = neural.json(*train, "--out", "unbroken")
    message = stop(train, number)
    assert number == signal.SIGKILL or "Stopped" in message
    assert "layer1.weight" in load_file(neural.folder / "run/checkpoint.safetensors")

    done = neural(*train, "--resume", "--threads", 1)
    assert "Resuming after epoch" in done.stderr and f"  1/{EPOCHS}" not in done.stdout
    resumed = contents("run")
    assert sorted(resumed) == RESULTS
    for name in ("model.safetensors", "holdout.csv"):
        assert resumed[name] == contents("unbroken")[name]
    losses = [epoch["loss"] for epoch in json.loads(resumed["history.json"])["epochs"]]
    assert losses == [epoch["loss"] for epoch in unbroken["epochs"]]


def test_a_run_on_text_resumes_to_the_same_bits(neural, pets, stop, contents):
    notes = [f"a {coat} one, number {row}" for row, coat in enumerate(pets.coat)]
    pets.assign(note=notes)[:200].to_csv(neural.folder / "notes.csv", index=False)
    train = ["train", "notes.csv", "--label", "kind", "--epochs", 200]
    neural(*train, "--out", "unbroken")
    stop(train, signal.SIGKILL)
    assert "linear.weight" in load_file(neural.folder / "run/checkpoint.safetensors")
    assert "Resuming after epoch" in neural(*train, "--resume", "--threads", 1).stderr
    assert contents("run")["model.safetensors"] == contents("unbroken")["model.safetensors"]


def test_resume_names_what_differs(neural, pets, stop, contents, tmp_path):
    stop(TRAIN, signal.SIGINT)
    before = contents("run")
    message = neural.error(*TRAIN, "--resume", "--seed", 2, "--balance")
    assert "--seed was 1 and is now 2" in message and "--balance was off" in message
    assert "data differ" not in message
    message = neural.error(*TRAIN, "--resume", "--lr", 1e-5, "--batch-size", 7)
    assert "--batch-size was 32 and is now 7; --lr was 0.003 and is now 1e-05" in message
    pets.loc[7, "grams"] += 1
    pets.to_csv(tmp_path / "pets.csv", index=False)
    assert "the training data differ" in neural.error(*TRAIN, "--resume")
    assert "not a model" in neural.error("predict", "run/checkpoint.safetensors", "pets.csv")
    assert contents("run") == before

    (tmp_path / "run/checkpoint.safetensors").write_bytes(before["checkpoint.safetensors"][:-9])
    assert "truncated" in neural.error(*TRAIN, "--resume")


def test_resume_takes_what_is_not_given_from_the_checkpoint(neural, pets, stop, contents):
    train = [*TRAIN, "--lr", 0.001, "--holdout", 0.2, "--group", "grams", "--schedule", "step"]
    neural(*train, "--out", "unbroken")
    stop(train, signal.SIGINT)
    neural("train", "pets.csv", "--label", "kind", "--resume")
    assert contents("run")["model.safetensors"] == contents("unbroken")["model.safetensors"]


def test_resume_notices_other_test_rows_with_the_same_labels(neural, pets, stop, tmp_path):
    train = [*TRAIN, "--test", "test.csv"]
    pets.to_csv(tmp_path / "test.csv", index=False)
    stop(train, signal.SIGINT)
    pets.loc[7, "grams"] += 1
    pets.to_csv(tmp_path / "test.csv", index=False)
    assert "another run: the test data differ." in neural.error(*train, "--resume")


def test_resume_without_a_checkpoint(neural, pets):
    assert "from the beginning" in neural(*TRAIN, "--resume").stderr
    assert "only a finished run" in neural.error(*TRAIN, "--resume")


def test_a_killed_or_failed_run_leaves_the_earlier_one(
    neural, train_pets, stop, contents, disk_full_after
):
    train_pets("--test", "pets.csv", "--seed", 5)
    before = contents("run")
    neural.error(*TRAIN, "--optimizer", "sgd", "--lr", 1e30)
    assert contents("run") == before
    # Room for all but the report, which is written last.
    assert (
        "report.html: cannot write" in neural(*TRAIN, status=2, **disk_full_after(150_000)).stderr
    )
    stop(TRAIN, signal.SIGKILL)
    assert before.items() <= contents("run").items()

    neural(*TRAIN, "--resume")
    assert sorted(contents("run")) == RESULTS  # With no predictions.csv of the old model.


def test_the_users_own_files_are_kept(neural, train_pets, tmp_path):
    (tmp_path / "predictions.csv").write_text("mine")
    for _ in range(2):
        train_pets("--out", ".")
        assert (tmp_path / "predictions.csv").read_text() == "mine"
    (tmp_path / "holdout.csv").write_bytes((tmp_path / "pets.csv").read_bytes())
    assert "is an input" in neural.error(*TRAIN, "--test", "holdout.csv", "--out", ".")


def test_a_folder_that_cannot_be_used_is_refused_before_training(
    neural, pets, tmp_path, unprivileged
):
    (tmp_path / "run").mkdir(mode=0o555)
    done = neural(*TRAIN, status=2, **unprivileged)
    assert "Permission denied" in done.stderr and not done.stdout
    assert "cannot make the folder" in neural.error(*TRAIN, "--out", "pets.csv")

    folder = os.open(tmp_path, os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    assert "another run" in neural.error(*TRAIN, "--out", ".")
    os.close(folder)


def test_an_ensemble_resumes_with_the_same_bits(neural, pets, stop, contents):
    train = [*ANY_MODEL, "--members", 3, "--patience", 250]
    neural(*train, "--out", "unbroken")
    assert "Stopped" in stop(train, signal.SIGINT)
    assert "--members was 3 and is now 2" in neural.error(*ANY_MODEL, "--members", 2, "--resume")
    assert "Resuming after epoch" in neural(*train, "--resume", "--threads", 1).stderr
    assert contents("run")["model.safetensors"] == contents("unbroken")["model.safetensors"]
