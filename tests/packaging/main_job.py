"""What a fresh installation must do: train, certify a threshold, save it, and predict."""

import json
import subprocess
import sys
from pathlib import Path

import neural
import numpy as np

package, program = Path(neural.__file__).parent, Path(sys.prefix) / "bin/neural"
assert package.is_relative_to(sys.prefix)
assert (package / "py.typed").exists()
assert (package / "_core.pyi").exists()


def command(line):
    return subprocess.check_output([program, *line.split()], text=True)


points = np.random.default_rng(1).normal(size=(5000, 2))
table = np.column_stack([points, points.prod(axis=1) > 0])
np.savetxt("table.csv", table, delimiter=",", header="x,y,same_sign", comments="")
command("train table.csv --label same_sign --hidden 32 --epochs 20")
saved = command("threshold run/holdout.csv --precision 0.95 --save-to run/model.safetensors --json")
assert "accepted" in command("predict run/model.safetensors table.csv")

result = neural.evaluate("run/holdout.csv")
assert result.accuracy > 0.9
assert result.threshold(precision=0.95).threshold == json.loads(saved)["threshold"]
assert neural.__version__ in command("--version")
print("done")
