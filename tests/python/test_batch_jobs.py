"""The replies of a batch job come in any order, and some fail. Every call must allow for both."""

import json

import neural as package
import numpy as np
import pandas as pd
import pytest

CLASSES = ["ham", "spam"]
IDS = [str(row) for row in range(1000)]
RANDOM = np.random.default_rng(0)
TRUTH = RANDOM.choice(CLASSES, 1000)
CONFIDENCE = RANDOM.uniform(0.7, 1, 1000)
ANSWERS = np.where(RANDOM.random(1000) < CONFIDENCE, TRUTH, np.where(TRUTH == "ham", "spam", "ham"))


def record(name, answer, confidence):
    if answer is None:
        return {"custom_id": name, "response": None, "error": {"code": "timeout"}}
    tokens = {"content": [{"token": answer, "logprob": np.log(confidence)}]}
    choice = {"message": {"content": answer}, "logprobs": tokens}
    return {"custom_id": name, "response": {"status_code": 200, "body": {"choices": [choice]}}}


def job(answers, seed=1):
    order = np.random.default_rng(seed).permutation(1000)
    return [record(IDS[row], answers[row], CONFIDENCE[row]) for row in order]


def test_id_pairs_the_records_in_every_call():
    assert package.evaluate(TRUTH, prediction=job(ANSWERS), id=IDS).accuracy == np.mean(
        ANSWERS == TRUTH
    )
    policy = package.certify(TRUTH, job(ANSWERS), id=IDS, precision=0.85).policy
    decided = policy.apply(job(ANSWERS, 2), id=IDS)
    assert (list(decided["id"]), list(decided["prediction"])) == (IDS, list(ANSWERS))
    both = package.certify(TRUTH, job(ANSWERS), defer_to=job(TRUTH, 3), id=IDS, accuracy=0.95)
    assert both.to_dict()["deferral"]["dear_errors"] == 0


@pytest.mark.parametrize("ids", [None, IDS])
def test_labelling_hands_out_the_records_own_ids(ids):
    labelling = package.Labelling(job(ANSWERS), precision=0.8, classes=CLASSES, id=ids)
    for _ in range(4):
        names = labelling.next(100)
        labelling.add(names, TRUTH[names.astype(int)])
    assert labelling.choice.met


def test_a_frames_row_numbers_are_not_the_records_ids():
    frame = pd.DataFrame({"reply": job(ANSWERS)})
    frame["label"] = [TRUTH[int(reply["custom_id"])] for reply in frame.reply]
    assert package.evaluate(frame).accuracy == np.mean(ANSWERS == TRUTH)
    with pytest.raises(package.Error, match="give the frame"):
        package.evaluate(frame.label, frame.reply)


def test_no_route_accepts_a_failed_request(neural, tmp_path):
    replies = job([None] * 100 + list(TRUTH[100:]))
    evaluation = package.evaluate(TRUTH, replies, id=IDS)
    assert "no usable answer: 100" in evaluation.warnings[0]
    assert evaluation.threshold(precision=0.8).coverage == 0.9
    comparison = package.compare(TRUTH, replies, replies, id=IDS, precision=0.8)
    assert comparison.to_dict()["at_precision"]["a"]["guaranteed"]["coverage"] == 0.9

    (tmp_path / "job.jsonl").write_text("\n".join(map(json.dumps, replies)))
    assert "no labels" in neural.error("eval", "job.jsonl", "--labels", "job.jsonl")
