"""Whatever stops a write, each file is its old self or wholly new, and the message says why."""

import fcntl
import os
import resource
import signal
import subprocess

import pytest

MODEL = "run/model.safetensors"
HOLDOUT = "run/holdout.csv"
WRITERS = {
    "train": "train pets.csv --label kind --epochs 2 --hidden 4 --seed 2",
    "predict": f"predict {MODEL} pets.csv --out run/old --overwrite",
    "threshold": f"threshold {HOLDOUT} --best-f1 --save-to {MODEL}",
    "export": f"export {MODEL} --onnx run/old --overwrite",
    "curve": f"eval {HOLDOUT} --curve run/old --overwrite",
    "plot": f"eval {HOLDOUT} --plot run/old --overwrite",
    "report": f"eval {HOLDOUT} --report run/old --overwrite",
    "compare": f"compare {HOLDOUT} {HOLDOUT} --report run/old --overwrite",
}
each_writer = pytest.mark.parametrize("writer", WRITERS)


@pytest.fixture
def before(train_pets, contents, tmp_path):
    train_pets()
    (tmp_path / "run/old").write_text("old")
    return contents("run")


@each_writer
def test_a_kill_leaves_old_files_or_whole_new_ones(neural, before, contents, tmp_path, writer):
    def killed_at(event):
        def arm():
            # The kernel sends the signal from within the call that changes the folder.
            folder = os.open(tmp_path / "run", os.O_RDONLY)
            os.set_inheritable(folder, True)
            fcntl.fcntl(folder, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(folder, fcntl.F_NOTIFY, event)

        neural(*WRITERS[writer].split(), status=-signal.SIGKILL, preexec_fn=arm, close_fds=False)
        return {name: data for name, data in contents("run").items() if name in before}

    assert killed_at(fcntl.DN_CREATE) == before
    assert killed_at(fcntl.DN_MODIFY) == before
    renamed = killed_at(fcntl.DN_RENAME)
    neural("predict", MODEL, "pets.csv")  # It checks the model's checksum.
    neural(*WRITERS[writer].split())
    whole = contents("run")
    assert renamed.keys() == before.keys()
    if writer == "threshold":
        # A policy holds the second in which it was made, so two runs need not give equal bytes.
        name = "model.safetensors"
        assert len(renamed.pop(name)) == len(whole[name]) != len(before[name])
    assert all(data in (before[name], whole[name]) for name, data in renamed.items())


@each_writer
def test_a_full_disk_leaves_all_as_it_was(neural, before, contents, writer):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    message = neural(*WRITERS[writer].split(), status=2, preexec_fn=limit).stderr
    assert "run/" in message and "cannot write: File too large" in message
    assert contents("run") == before


@each_writer
@pytest.mark.parametrize("protected", [["run"], ["run/old", MODEL]], ids=["folder", "file"])
def test_what_is_read_only_stays(neural, before, contents, unprivileged, writer, protected):
    for name in protected:
        (neural.folder / name).chmod(0o555)
    message = neural(*WRITERS[writer].split(), status=2, **unprivileged).stderr
    assert "run/" in message and "cannot write: Permission denied" in message
    assert contents("run") == before


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_replaced_file_keeps_its_owner(neural, before, tmp_path):
    os.chown(tmp_path / MODEL, 1234, 5678)
    neural(*WRITERS["threshold"].split())
    after = (tmp_path / MODEL).stat()
    assert (after.st_uid, after.st_gid) == (1234, 5678)


@pytest.mark.parametrize(
    "command",
    [*(f"{line} --json" for line in WRITERS.values()), f"predict {MODEL} pets.csv", "--help"],
    ids=[*WRITERS, "rows", "help"],
)
def test_full_output_is_an_error_and_a_closed_pipe_is_quiet(neural, before, command):
    def writing_to(descriptor):
        # We ignore SIGPIPE, and hand that on as a service manager would.
        done = subprocess.run(
            [neural.path, *command.split()],
            cwd=neural.folder,
            stdout=descriptor,
            stderr=subprocess.PIPE,
            text=True,
            restore_signals=False,
        )
        os.close(descriptor)
        return done.returncode, done.stderr

    status, message = writing_to(os.open("/dev/full", os.O_WRONLY))
    assert status == 2 and "standard output: No space left" in message
    reading, writing = os.pipe()
    os.close(reading)
    status, message = writing_to(writing)
    assert status == -signal.SIGPIPE and "annot write" not in message


def test_notes_stay_out_of_a_result_when_standard_error_is_closed(neural, before, pets, tmp_path):
    pets.assign(coat="unseen").to_csv(tmp_path / "new.csv", index=False)
    neural("predict", MODEL, "new.csv", "--out", "answers.csv", preexec_fn=lambda: os.close(2))
    assert (tmp_path / "answers.csv").read_text() == neural("predict", MODEL, "new.csv").stdout
