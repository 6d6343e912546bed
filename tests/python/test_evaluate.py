"""neural.evaluate on arrays, and the result that it gives."""

import html
import pickle
import tracemalloc

import neural
import numpy as np
import pytest
import sklearn.metrics

LABELS = [0, 1, 2, 0]
SCORES = [[0.8, 0.1, 0.1], [0.2, 0.55, 0.25], [0.45, 0.15, 0.4], [0.3, 0.32, 0.38]]


def counts(figures):
    return figures.tp, figures.fp, figures.tn, figures.fn


def test_an_example_worked_by_hand():
    result = neural.evaluate(LABELS, SCORES)
    assert (result.rows, result.view, result.accuracy) == (4, "top1", 0.5)
    assert counts(result.at(0.7)) == (1, 0, 2, 1)
    assert counts(result.at(0.45)) == (2, 1, 1, 0)
    assert (result.at(0.7).precision, result.at(0.7).coverage) == (1, 0.25)
    assert result.at(0.95).precision is None
    curve = result.curve()
    assert curve.thresholds.tolist() == [0.8, 0.55, 0.45, 0.38]
    assert curve.precision.tolist() == [1, 1, 2 / 3, 0.5]
    assert curve.recall.tolist() == [0.5, 1, 1, 1]
    assert curve.coverage.tolist() == [0.25, 0.5, 0.75, 1]
    assert curve.false_positive_rate.tolist() == [0, 0, 0.5, 1]
    assert result.curve(0).tp.tolist() == [1, 1, 2, 2]


def test_it_gives_what_the_command_gives(predictions, command, tmp_path):
    labels, scores = predictions
    np.savez(tmp_path / "p.npz", labels=labels, scores=scores)
    result, expected = neural.evaluate(labels, scores), command.json("eval", "p.npz")
    for key, value in expected.items():
        if key not in ("format_version", "mistakes"):
            assert getattr(result, key) == result.to_dict()[key] == value
    assert result.to_dict().keys() == expected.keys()
    for goal, flags in [
        ({"precision": 0.97}, ["--precision", 0.97]),
        ({"recall": 0.9, "level": 0.99}, ["--recall", 0.9, "--level", 0.99]),
        ({"precision": 0.99, "empirical": True}, ["--precision", 0.99, "--empirical"]),
        ({"best_f1": True}, ["--best-f1"]),
        ({"cost": (5, 1)}, ["--cost", "5,1"]),
    ]:
        chosen = command.json("threshold", "p.npz", *flags)
        assert result.threshold(**goal).to_dict() == chosen


def test_a_target_out_of_reach_is_an_answer():
    choice = neural.evaluate(LABELS, SCORES).threshold(precision=0.99)
    assert (choice.met, choice.threshold) == (False, None)
    assert "299" in choice.reason
    assert pickle.loads(pickle.dumps(choice)).to_dict() == choice.to_dict()


def test_weights_slices_and_logits(predictions):
    labels, scores = predictions
    weight, group = np.arange(len(labels)) % 4, np.where(labels == 0, "x", None)
    result = neural.evaluate(labels, np.log(scores), weight=weight, by=group, logits=True)
    expected = sklearn.metrics.accuracy_score(labels, scores.argmax(1), sample_weight=weight)
    assert result.accuracy == pytest.approx(expected)
    sizes = {one["slice"]: one["rows"] for one in result.slices}
    assert sizes == {"x": (labels == 0).sum(), "": (labels != 0).sum()}


@pytest.mark.parametrize(
    ("labels", "options", "classes"),
    [
        ([0.0, 1.0, 2.0, 0.0], {}, ["0", "1", "2"]),
        ([2, 3, 10, 2], {}, ["2", "3", "10"]),
        (["ant", "bee", "cat", "ant"], {}, ["ant", "bee", "cat"]),
        (["z", "y", "x", "z"], {"classes": ["z", "y", "x"]}, ["z", "y", "x"]),
        (LABELS, {"classes": ["z", "y", "x"]}, ["z", "y", "x"]),
        ([2, 1, 0, 2], {"classes": [2, 1, 0]}, ["2", "1", "0"]),
        (np.eye(3)[LABELS], {}, ["0", "1", "2"]),
        (np.eye(3)[LABELS], {"classes": [2, 1, 0]}, ["2", "1", "0"]),
        ([0, 1, 7, 0], {"open_set": True}, ["0", "1", "2", "7"]),
    ],
)
def test_labels_find_their_columns(labels, options, classes):
    result = neural.evaluate(labels, SCORES, **options)
    assert result.classes == classes
    assert counts(result.at(0.45)) == (2, 1, 1, 0)


@pytest.mark.parametrize(
    ("labels", "options", "positive"),
    [
        ([1, 0, 1], {}, "1"),
        ([1, -1, 1], {}, "1"),
        ([True, False, True], {}, "true"),
        ([True, False, True], {"positive": 1}, "1"),
        (["Yes", "No", "Yes"], {}, "Yes"),
        ([0, 1, 0], {"positive": 0}, "0"),
        (["ham", "spam", "ham"], {"positive": "ham"}, "ham"),
    ],
)
def test_one_score_is_the_positive_class(labels, options, positive):
    result = neural.evaluate(labels, [0.9, 0.2, 0.4], **options)
    assert (result.view, result.positive) == ("class", positive)
    assert counts(result.at(0.5)) == (1, 0, 1, 1)


def test_predictions_with_and_without_confidence():
    labels, predicted = ["a", "b", "c"], ["a", "b", "a"]
    assert neural.evaluate(labels, prediction=predicted).accuracy == pytest.approx(2 / 3)
    result = neural.evaluate(labels, [0.9, 0.4, 0.7], prediction=predicted)
    assert counts(result.at(0.5)) == (1, 1, 0, 1)


def test_invalid_rows_are_counted():
    scores = [[np.nan, 0, 0], [1, 0, 0], *SCORES]
    result = neural.evaluate([0, None, *LABELS], scores, skip_invalid=True)
    assert (result.rows, result.skipped_rows, result.accuracy) == (4, 2, 0.5)
    assert [mistake["line"] for mistake in result.mistakes] == [5, 6]


def unaligned(array):
    return np.frombuffer(b"x" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


class OnlyDlpack:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


VIEWS = {
    "fortran": np.asfortranarray,
    "every other column": lambda array: np.repeat(array, 2, axis=1)[:, ::2],
    "backwards": lambda array: array[::-1, ::-1].copy()[::-1, ::-1],
    "buffer": memoryview,
    "dlpack": OnlyDlpack,
}
COPIES = {"unaligned": unaligned, "swapped": lambda a: a.astype(a.dtype.newbyteorder())}


@pytest.mark.parametrize("form", (VIEWS | COPIES).values(), ids=VIEWS | COPIES)
@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
def test_any_float_type_and_memory_order(predictions, form, dtype):
    labels, scores = predictions[0], predictions[1].astype(dtype)
    right, accepted = scores.argmax(1) == labels, scores.max(1) >= scores.dtype.type(0.7)
    figures = neural.evaluate(labels, form(scores)).at(0.7)
    assert (figures.tp, figures.fp) == ((right & accepted).sum(), (~right & accepted).sum())


@pytest.mark.parametrize("form", VIEWS.values(), ids=VIEWS)
def test_scores_are_not_copied(form):
    scores = np.full((2000, 100), 0.01, np.float16)
    labels, view = np.zeros(2000, np.int64), form(scores)
    tracemalloc.start()  # It sees what NumPy allocates, and the extension converts nothing.
    try:
        neural.evaluate(labels, view)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < scores.nbytes / 4


def test_report_plot_and_notebook(tmp_path):
    result = neural.evaluate(LABELS, SCORES, classes=['"><b>', "b", "c"])
    result.report(tmp_path / "report.html")
    result.plot(tmp_path / "curve.svg")
    assert "<svg" in (tmp_path / "curve.svg").read_text()
    page = result._repr_html_().split('srcdoc="')[1].split('"')[0]
    assert html.unescape(page) == (tmp_path / "report.html").read_text()
    assert "precision" in str(result)
    assert repr(result).startswith("<Evaluation of 4 rows, top1 view, accuracy 0.5000")


@pytest.mark.parametrize(
    ("arguments", "options", "error", "words"),
    [
        ((LABELS[:3], SCORES), {}, ValueError, "labels has 3, scores has 4"),
        (([], []), {}, ValueError, "no rows"),
        (([0, 1], [0.5, np.nan]), {}, ValueError, "Row 2 .* NaN"),
        (([0, 1], [0.5, 3]), {}, ValueError, "not a probability"),
        (([0, None], [0.5, 1]), {}, ValueError, "row 2 is missing"),
        (([0.2, 0.7], [0, 1]), {}, ValueError, "labels come first"),
        (([0, 1, 2], [0.5, 1, 0]), {}, ValueError, "one score a row"),
        ((["a", "b"], [0.5, 1]), {}, ValueError, "positive="),
        ((["a", "b", "b", "a"], SCORES), {}, ValueError, "classes="),
        ((["2", "3", "10", "2"], SCORES), {}, ValueError, "classes="),
        (([0, 1, 2, 3], SCORES), {"classes": [0, 1, 2]}, ValueError, "'3' is none of the classes"),
        ((LABELS, SCORES), {"classes": [0, 1]}, ValueError, "2 classes but 3 scores"),
        ((LABELS, SCORES), {"classes": [0, 1, 1]}, ValueError, "listed twice"),
        ((LABELS, SCORES), {"classes": "abc"}, TypeError, "classes must be a list"),
        ((np.ones((4, 3)), SCORES), {}, ValueError, "Row 1 of labels is not one-hot"),
        ((LABELS, np.zeros((4, 3, 2))), {}, ValueError, "shape"),
        ((LABELS, np.zeros((4, 0))), {}, ValueError, "shape"),
        (([0, 1], [[0.5, 0.5], [1]]), {}, ValueError, "scores cannot be read"),
        (([0, 1], [1j, 0]), {}, ValueError, "real numbers"),
        (([0, 1], np.ma.array([0.5, 1], mask=[0, 1])), {}, ValueError, "masked"),
        ((LABELS, SCORES), {"weight": [1, 1, -1, 1]}, ValueError, "weight of row 3"),
        ((LABELS, SCORES), {"positive": "dog"}, ValueError, "Give positive= one of"),
        ((LABELS, SCORES), {"positive": "--raw"}, ValueError, '"--raw"'),
        ((LABELS, SCORES), {"thresholds": [np.nan]}, ValueError, "finite"),
        ((LABELS, SCORES), {"threads": -1}, ValueError, "threads"),
        ((LABELS, SCORES), {"view": "top"}, ValueError, "view= must be one of"),
        ((LABELS, SCORES), {"logits": True, "raw": True}, ValueError, "not both"),
        ((LABELS, SCORES), {"logit": True}, TypeError, "no option 'logit'. Did you mean 'logits'"),
        ((LABELS, SCORES), {"label": "y"}, TypeError, "go with a table"),
        ((LABELS,), {}, TypeError, "Give labels and scores"),
        ((None, SCORES), {}, TypeError, "labels must be an array"),
        (("absent.csv",), {}, ValueError, "absent.csv"),
    ],
)
def test_bad_input(arguments, options, error, words):
    with pytest.raises(error, match=words):
        neural.evaluate(*arguments, **options)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda result: result.at(np.nan), ValueError, "NaN"),
        (lambda result: result.at("high"), TypeError, "must be a number"),
        (lambda result: result.threshold(), ValueError, "exactly one"),
        (lambda result: result.threshold(precision=0.9, best_f1=True), ValueError, "exactly one"),
        (lambda result: result.threshold(precision=99), ValueError, "99"),
        (lambda result: result.threshold(cost=[1]), ValueError, "two costs"),
        (lambda result: result.curve("dog"), ValueError, "none of the classes"),
        (lambda result: result.report("no/such/folder.html"), ValueError, "no/such"),
        (lambda result: result.report("a\0b"), ValueError, "null"),
        (pickle.dumps, TypeError, "to_dict"),
    ],
)
def test_bad_questions(call, error, words):
    with pytest.raises(error, match=words):
        call(neural.evaluate(LABELS, SCORES))


def test_a_choice_has_each_key_of_the_json():
    choice = neural.evaluate(LABELS, SCORES).threshold(cost=(1, 1))
    # Both right answers are more confident than both wrong ones.
    assert (choice.cost, choice.decision_accuracy, choice.shortfall) == (0, 1, None)
    assert choice.explanation.startswith("Nothing is promised")
    document = choice.to_dict()
    del document["format_version"]
    assert {key: getattr(choice, key) for key in document} == document
