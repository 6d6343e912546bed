"""What a fresh installation must do: train on a table and on texts, certify, and predict."""

import json
import os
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
    # A hub cache of its own, so that the installed libcurl really downloads.
    environment = {**os.environ, "HF_HOME": str(Path("hub").resolve())}
    return subprocess.check_output([program, *line.split()], env=environment, text=True)


random = np.random.default_rng(1)
points = random.normal(size=(5000, 2))
table = np.column_stack([points, points.prod(axis=1) > 0])
np.savetxt("table.csv", table, delimiter=",", header="x,y,same_sign", comments="")
command("train table.csv --label same_sign --overwrite --hidden 32 --epochs 20")
saved = command("threshold run/holdout.csv --precision 0.95 --save-to run/model.safetensors --json")
assert "accepted" in command("predict run/model.safetensors table.csv")

result = neural.evaluate("run/holdout.csv")
assert result.accuracy > 0.9
assert result.threshold(precision=0.95).threshold == json.loads(saved)["threshold"]

topics = {
    "billing": "invoice charged refund payment price receipt card bank tax fee",
    "post": "parcel courier late box address delivery stamp damaged van lost",
}
common = "please help my the was is again today order thanks with our not very still why"
rows = [
    f"{' '.join([*random.choice(common.split(), 5), *random.choice(words.split(), 3)])},{team}\n"
    for team, words in list(topics.items()) * 300
]
Path("tickets.csv").write_text("text,team\n" + "".join(rows))
for encoder in ("", "--encoder minilm"):
    command(f"train tickets.csv --label team --out texts --overwrite {encoder}")
    assert neural.evaluate("texts/holdout.csv").accuracy > 0.95

assert neural.__version__ in command("--version")
print("done")
