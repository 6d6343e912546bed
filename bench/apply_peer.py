"""usage: apply_peer.py POLICY FILE OUT. Applies a threshold for each class, with pandas."""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd

if __name__ == "__main__":
    policy = json.loads(Path(sys.argv[1]).read_text())
    table = pd.read_csv(sys.argv[2], engine="pyarrow")
    scores = table[policy["scores"]["columns"]].to_numpy()
    best, confidence = scores.argmax(axis=1), scores.max(axis=1)
    thresholds = np.array([rule["accept_from"] for rule in policy["rules"]], dtype=float)
    accepted = confidence >= thresholds[best]
    decided = {
        "id": table["id"],
        "prediction": pd.Categorical.from_codes(best, policy["scores"]["classes"]),
        "confidence": confidence,
        "decision": pd.Categorical.from_codes(accepted.astype(int), ["review", "accept"]),
    }
    pd.DataFrame(decided).to_csv(sys.argv[3], index=False)
    print(json.dumps({"accepted": int(accepted.sum())}))
