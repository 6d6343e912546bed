import neural
import numpy as np
import pandas as pd
import pytest


def test_arrays_go_by_position(predictions):
    labels, scores = predictions
    labelling = neural.Labelling(scores, precision=0.9)
    assert not labelling.choice and labelling.choice.policy is None
    ids = labelling.next(100)
    labelling.add(ids, labels[ids])
    labelling.skip(labelling.next(2))
    choice = labelling.choice
    assert choice and (choice.answered, choice.skipped) == (102, 2)
    accepted = choice.policy.apply(scores)["decision"] == "accept"
    assert accepted.mean() == choice.coverage
    assert (accepted == (scores.max(axis=1) >= np.float32(choice.threshold) - 2e-5)).mean() > 0.999


def test_one_score_certifies_its_class():
    random = np.random.default_rng(0)
    labels = random.random(20_000) < 0.02
    scores = 1 / (1 + np.exp(5 - 10 * labels - random.normal(0, 2, len(labels))))
    labelling = neural.Labelling(scores, precision=0.8)
    for _ in range(10):
        ids = labelling.next(20)
        labelling.add(ids, labels[ids].astype(int))
    assert 0.01 < labelling.choice.coverage < 0.025


def test_it_gives_what_the_command_gives(command, tickets, tmp_path):
    pool = pd.read_csv(tmp_path / "pool.csv")
    labelling = neural.Labelling(pool, precision=0.95, id="ticket")
    ids = labelling.next(300)
    labelling.add(ids, tickets[ids])
    labelling.save(tmp_path / "answers.csv")
    flags = "--precision", 0.95, "--id", "ticket", "--answers", "answers.csv"
    status = command.json("label", "pool.csv", *flags, "--next", 9, "--out", "sheet.csv")
    assert status["met"] and status["coverage"] == labelling.choice.coverage
    again = neural.Labelling(tmp_path / "pool.csv", precision=0.95, id="ticket")
    expected = list(pd.read_csv(tmp_path / "sheet.csv")["ticket"])
    assert list(again.load(tmp_path / "answers.csv").next(9)) == expected

    with pytest.raises(neural.Error, match="holds other answers"):
        neural.Labelling(pool, precision=0.95, id="ticket").save(tmp_path / "answers.csv")
    with pytest.raises(neural.Error, match="with precision"):
        neural.Labelling(pool, precision=0.9, id="ticket").load(tmp_path / "answers.csv")


def test_ids_keep_their_type(predictions):
    labels, scores = predictions
    labelling = neural.Labelling(scores, precision=0.9, id=np.arange(len(labels)) + 7000)
    ids = labelling.next(3)
    labelling.add(ids, [labels[ids[0] - 7000], None, np.nan])
    assert ids.dtype.kind == "i" and labelling.choice.answered == 1
