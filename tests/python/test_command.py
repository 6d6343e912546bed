"""The command that pip installs, which reads Parquet, Feather and Excel too."""

import os
import signal
import subprocess

import numpy as np
import pandas as pd
import pytest

SAVERS = {
    "parquet": lambda table, path: table.to_parquet(path),
    "feather": lambda table, path: table.to_feather(path),
    "xlsx": lambda table, path: table.to_excel(path, index=False),
}


def figures(document):
    return {key: value for key, value in document.items() if key != "mistakes"}


@pytest.mark.parametrize("ending", SAVERS)
def test_each_command_takes_it_as_it_takes_csv(command, pip_command, tmp_path, contents, ending):
    random = np.random.default_rng(1)
    kind = random.choice(["cat", "dog"], 200)
    pets = pd.DataFrame({"kind": kind, "coat": random.choice(["grey", "white", None], 200)})
    pets["grams"] = (random.normal(size=200) + 2 * (kind == "dog")).round(12)

    def save(name, table):
        table.to_csv(tmp_path / f"{name}.csv", index=False)
        SAVERS[ending](table, tmp_path / f"{name}.{ending}")

    save("pets", pets)
    flags = "--label", "kind", "--epochs", 3, "--hidden", 4
    command("train", "pets.csv", *flags)
    pip_command("train", f"pets.{ending}", *flags, "--out", "other")
    assert contents("other/holdout.csv") == contents("run/holdout.csv")
    model = "run/model.safetensors"
    answers = command("predict", model, "pets.csv").stdout
    assert pip_command("predict", model, f"pets.{ending}").stdout == answers

    save("scores", pd.DataFrame({"p_dog": (1 / (1 + np.exp(1 - pets.grams))).round(12)}))
    save("truth", pd.DataFrame({"label": kind}))
    for line in (
        "eval scores.{0} --labels truth.{0}",
        "threshold scores.{0} --labels truth.{0} --best-f1",
    ):
        expected = command.json(*line.format("csv").split())
        assert figures(pip_command.json(*line.format(ending).split())) == figures(expected)
    both = f"scores.{ending}", "scores.csv", "--labels", f"truth.{ending}"
    assert pip_command.json("compare", *both)["a"]["rows"] == 200
    assert "pip install '.[formats]'" in command.error("eval", f"scores.{ending}")


@pytest.fixture
def contents(tmp_path):
    return lambda name: (tmp_path / name).read_bytes()


def test_parquet_from_a_pipe_and_a_damaged_one(pip_command, tmp_path):
    content = pd.DataFrame({"label": [0, 1], "score": [0.2, 0.9]}).to_parquet()
    done = subprocess.run([pip_command.path, "eval", "-"], input=content, capture_output=True)
    assert (done.returncode, b"2 rows" in done.stdout) == (0, True)
    (tmp_path / "cut").write_bytes(content[:-9])
    message = pip_command.error("eval", "cut")
    assert message.startswith("neural: cut is a Parquet file that is cut off")
    assert "Traceback" not in message


def test_it_needs_no_library_until_a_file_does(pip_command, tmp_path):
    (tmp_path / "absent").mkdir()
    for name in "numpy", "pyarrow":
        refusal = f"raise ModuleNotFoundError(name={name!r})"
        (tmp_path / "absent" / f"{name}.py").write_text(refusal)
    paths = os.pathsep.join([str(tmp_path / "absent"), os.environ.get("PYTHONPATH", "")])
    without = {"env": os.environ | {"PYTHONPATH": paths}}
    table = pd.DataFrame({"label": [0, 1], "score": [0.9, 0.2]})
    name = os.fsdecode(b"caf\xe9.csv")
    table.to_csv(tmp_path / name)
    pip_command("eval", name, "--require", "accuracy>=0.5", status=1, **without)
    table.to_parquet(tmp_path / "in")
    (tmp_path / "absent/numpy.py").unlink()
    message = pip_command("eval", "in", status=2, **without).stderr
    assert message == "neural: Reading in needs pyarrow. Run: pip install pyarrow fastexcel\n"


def test_ctrl_c_and_a_closed_pipe_end_it_quietly(pip_command):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)

    def heed_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    line = [pip_command.path, "eval", "-"]
    with subprocess.Popen(line, **pipes, preexec_fn=heed_ctrl_c) as process:
        process.stdin.write(b"label,score\n" + b"1,0.5\n" * 20_000)  # More than a pipe holds.
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (-signal.SIGINT, b"")
    with subprocess.Popen(line, **pipes) as process:
        process.stdout.close()
        process.stdin.write(b"label,score\n1,0.5\n0,0.2\n")
        process.stdin.close()
        assert process.wait(30) == -signal.SIGPIPE
        assert b"Traceback" not in process.stderr.read()
