import pickle
from concurrent.futures import ThreadPoolExecutor

import neural
import numpy as np
import pandas as pd
import pytest


def counted(result):
    return result.rows, result.thresholds, result.confusion_matrix, result.average_precision


@pytest.mark.parametrize("bounded", [False, True])
def test_batches_and_pickled_parts_give_the_whole(predictions, bounded):
    labels, scores = predictions
    whole = neural.Evaluator(bounded=bounded)
    for rows in np.split(np.arange(3000), [0, 1, 700]):
        part = neural.Evaluator(bounded=bounded)
        for batch in np.array_split(rows, 3):
            part.update(labels[batch], scores[batch])
        whole.merge(pickle.loads(pickle.dumps(part)))
    assert counted(whole.compute()) == counted(neural.evaluate(labels, scores, bounded=bounded))


def test_rows_may_follow_compute_and_pickling_until_a_reset():
    evaluator = neural.Evaluator(positive="spam")
    evaluator.update(["ham", "spam"], [0.1, 0.9])
    first = evaluator.compute()
    evaluator = pickle.loads(pickle.dumps(evaluator))
    evaluator.update(["spam"], [0.2])
    evaluator.merge(evaluator)
    assert (first.at(0.3).fn, evaluator.compute().at(0.3).fn, evaluator.rows) == (0, 2, 6)
    evaluator.reset()
    with pytest.raises(ValueError, match="no rows"):
        evaluator.compute()
    evaluator.update(["eggs"], [0.5])
    assert evaluator.compute().classes == ["eggs", "spam"]


def test_it_keeps_none_of_the_arrays():
    evaluator, scores = neural.Evaluator(), np.array([0.1, 0.9])
    evaluator.update([0, 1], scores)
    scores[:] = 0.9, 0.1
    assert evaluator.compute().roc_auc == 1


def test_a_refused_batch_adds_nothing():
    evaluator = neural.Evaluator()
    evaluator.update([0, 1], [0.1, 0.9])
    long_table = {"label": np.arange(200_000) % 2, "score": np.append(np.ones(199_999), np.nan)}
    for batch in ([0, 1], [0.5, np.nan]), ([0, 2], [0.5, 0.5]), ([0], [[0.5, 0.5]]), (long_table,):
        with pytest.raises(ValueError):
            evaluator.update(*batch)
    evaluator.update({"label": [0, 1], "score": [0.2, 0.7]})
    assert evaluator.compute().rows == 4


def test_only_like_parts_merge():
    evaluator = neural.Evaluator()
    with pytest.raises(ValueError, match="different options"):
        evaluator.merge(neural.Evaluator(thresholds=[0.3]))
    with pytest.raises(TypeError, match="Only an Evaluator"):
        evaluator.merge([])


def test_a_damaged_state_is_refused():
    state = neural.Evaluator().__getstate__()
    with pytest.raises(ValueError):
        neural.Evaluator().__setstate__(state | {"evaluator": state["evaluator"][:-3]})


def test_threads_may_share_one(predictions):
    evaluator = neural.Evaluator()
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda _: evaluator.update(*predictions), range(40)))
    assert evaluator.compute().at(0.7).tp == 40 * neural.evaluate(*predictions).at(0.7).tp


def test_mistakes_are_numbered_among_all_rows_seen():
    evaluator = neural.Evaluator(skip_invalid=True)
    evaluator.update([0, 1], [0.1, 0.9])
    evaluator.update([0, 0], [np.nan, 0.9])
    evaluator.update([1, 0], [0.9, 0.8])
    assert [mistake["line"] for mistake in evaluator.compute().mistakes] == [4, 6]


@pytest.mark.parametrize("bounded", [False, True])
@pytest.mark.parametrize("customers", [5000, 10_000])
def test_a_stream_guarantees_nothing_for_rows_that_share_an_owner(bounded, customers):
    rows = pd.DataFrame({"label": "spam", "p_spam": 0.9, "p_ham": 0.1}, index=range(10_000))
    rows["customer_id"] = rows.index % customers
    first, second = neural.Evaluator(bounded=bounded), neural.Evaluator(bounded=bounded)
    first.update(rows[:5000])
    second.update(rows[5000:])
    assert first.compute().threshold(precision=0.9)
    first.merge(pickle.loads(pickle.dumps(second)))
    for result in first.compute(), neural.evaluate(rows, bounded=True):
        assert result.threshold(precision=0.9, independent=True)
        if customers == len(rows):
            assert result.threshold(precision=0.9)
        else:
            with pytest.raises(neural.Error, match="related"):
                result.threshold(precision=0.9)


def test_labels_that_go_by_the_score_guarantee_nothing():
    score = np.linspace(0, 1, 2000)
    labels = np.where((score > 0.8) | (score < 0.01), score.round(), np.nan)
    result = neural.evaluate(pd.DataFrame({"label": labels, "score": score}), skip_invalid=True)
    with pytest.raises(neural.Error, match="no plain sample"):
        result.threshold(precision=0.9)
    with pytest.raises(neural.Error, match="no plain sample"):
        neural.certify(labels, score, precision=0.9, skip_invalid=True)
