"""`neural eval` on the replies of a Batch job, and the memory of `neural apply` on them."""

import json
import math
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import harness
from eval_command import Command
from harness import Comparison

ROWS = 100_000
JOB = "`eval` of 100,000 Batch replies"
PEER = "json, scikit-learn"
CLASSES = [("card", "_arrival"), ("card", "_lost"), ("exchange", "_rate"), ("pin", "_blocked")]


def token(text: str, logprob: float) -> dict[str, Any]:
    return {"token": text, "logprob": logprob, "bytes": list(text.encode())}


def write_replies(folder: Path) -> None:
    """Each answer has two tokens, and each token five alternatives."""
    draw = random.Random(0)
    with (
        (folder / "replies.jsonl").open("w") as replies,
        (folder / "labels.csv").open("w") as truth,
    ):
        truth.write("custom_id,label\n")
        for row in range(ROWS):
            answer, doubt = draw.choice(CLASSES), draw.expovariate(6)
            label = answer if draw.random() < math.exp(-2 * doubt) else draw.choice(CLASSES)
            truth.write(f"request-{row},{''.join(label)}\n")
            tokens = []
            for text in answer:
                others = [token(other, -2 - 9 * draw.random()) for other, _ in CLASSES]
                tokens.append(
                    token(text, -doubt) | {"top_logprobs": [token(text, -doubt), *others]}
                )
            choice = {
                "index": 0,
                "message": {"role": "assistant", "content": "".join(answer), "refusal": None},
                "logprobs": {"content": tokens, "refusal": None},
                "finish_reason": "stop",
            }
            body = {
                "id": f"chatcmpl-{row}",
                "object": "chat.completion",
                "model": "stand-in",
                "choices": [choice],
                "usage": {"prompt_tokens": 80, "completion_tokens": 2, "total_tokens": 82},
            }
            response = {"status_code": 200, "request_id": f"{row:032x}", "body": body}
            line = {"id": f"batch_req_{row}", "custom_id": f"request-{row}", "response": response}
            replies.write(json.dumps(line | {"error": None}) + "\n")


def evaluate_in_python(folder: Path) -> None:
    from sklearn import metrics

    truth = dict(line.split(",") for line in (folder / "labels.csv").read_text().splitlines())
    labels, answers, confidences = [], [], []
    with (folder / "replies.jsonl").open() as lines:
        for line in map(json.loads, lines):
            choice = line["response"]["body"]["choices"][0]
            labels.append(truth[line["custom_id"]])
            answers.append(choice["message"]["content"])
            confidences.append(math.exp(sum(t["logprob"] for t in choice["logprobs"]["content"])))
    right = [label == answer for label, answer in zip(labels, answers, strict=True)]
    figures = metrics.classification_report(labels, answers, output_dict=True)
    figures["roc_auc"] = metrics.roc_auc_score(right, confidences)
    figures["average_precision"] = metrics.average_precision_score(right, confidences)
    print(json.dumps(figures))


def main(program: Path, folder: Path) -> None:
    write_replies(folder)
    replies, policy = folder / "replies.jsonl", folder / "policy.json"
    harness.note(f"The file has {replies.stat().st_size / 1e6:.0f} MB.")
    rows: list[Any] = [replies, "--labels", folder / "labels.csv"]
    flags = ["--json", f"--threads={harness.THREADS}"]
    commands = {
        "neural": Command([program, "eval", *rows, *flags]),
        PEER: Command([sys.executable, __file__, "--peer", folder]),
    }
    timings = harness.measure_in_turn(commands, 5)
    for key in ("accuracy", "roc_auc", "average_precision"):
        ours, theirs = (command.answer[key] for command in commands.values())
        harness.require_agreement(key, ours, theirs, 1e-9)
    print(harness.comparison_table([Comparison(JOB, timings["neural"], PEER, timings[PEER], 10)]))

    certify = [program, "threshold", *rows, "--precision=0.9", "--save", policy]
    subprocess.run(list(map(str, certify)), capture_output=True, check=True)
    cells = []
    for copies in (1, 5):
        files = [*[replies] * copies, "--out", folder / f"decided-{copies}.csv"]
        apply = Command([program, "apply", policy, *files, *flags])
        timing = harness.measure(apply, 1, warm_ups=0)
        cells.append([f"{copies * ROWS:,}", str(timing), f"{apply.megabytes:.0f} MB"])
    print(harness.markdown_table(["`apply` to Batch replies", "Time", "Peak memory"], cells))


if __name__ == "__main__":
    parser = harness.argument_parser(__doc__)
    parser.add_argument("--peer", type=Path, help="only evaluate this folder's files in Python")
    arguments = parser.parse_args()
    if arguments.peer:
        evaluate_in_python(arguments.peer)
    elif arguments.only.lower() in JOB.lower():
        harness.pin_to_cores()
        with tempfile.TemporaryDirectory() as scratch:
            main(arguments.build / "neural", Path(scratch))
