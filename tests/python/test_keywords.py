"""Every public function shows its keywords, and names the nearest to a mistyped one."""

import inspect
import pydoc

import neural
import numpy as np
import pytest

# Nobody calls their constructors, which take the engine's objects.
RESULTS = {"Curve", "Decisions", "Error", "Plot", "ThresholdFigures"}


def public_functions():
    """With their names, and whether they want an instance."""
    for module in (neural, neural.metrics, neural.dask):
        for name in dir(module) if module is neural else module.__all__:
            value = None if name.startswith("_") else getattr(module, name)
            if inspect.isfunction(value) and value.__module__.startswith("neural"):
                yield f"{module.__name__}.{name}", value
            elif inspect.isclass(value) and name not in RESULTS:
                for member, function in inspect.getmembers(value, callable):
                    is_public = member == "__init__" or not member.startswith("_")
                    if is_public and getattr(function, "__module__", "").startswith("neural"):
                        yield f"{name}.{member}", function


def keywords_of(function):
    parameters = inspect.signature(function).parameters.values()
    return [each.name for each in parameters if each.kind != each.VAR_POSITIONAL]


def test_only_metadata_for_another_estimator_goes_unlisted():
    open_ended = [
        name
        for name, function in public_functions()
        if any(
            each.kind == each.VAR_KEYWORD
            for each in inspect.signature(function).parameters.values()
        )
    ]
    assert open_ended == ["SelectiveClassifier.fit"]


def test_a_mistyped_keyword_names_the_nearest():
    tried = set()
    for name, function in public_functions():
        for keyword in set(keywords_of(function)) - {"self", "X"}:
            if name == "SelectiveClassifier.fit":
                continue
            with pytest.raises(TypeError, match=f"Did you mean '{keyword}'"):
                function(**{keyword + keyword[-1]: None})
            tried.add(f"{name} {keyword}")
    assert tried > {
        "neural.certify defer_to",
        "neural.dask.evaluate client",
        "neural.metrics.f1_score average",
        "MLPClassifier.__init__ hidden",
        "Policy.load path",
        "SelectiveClassifier.decide shortlist",
    }


def test_help_explains_the_options_of_the_command():
    assert "level: The confidence of the guarantee" in pydoc.render_doc(neural.certify)
    page = pydoc.render_doc(neural.Policy.apply)
    assert "shortlist: List this many" in page and "bins" not in page


def test_a_keyword_that_would_do_nothing_is_refused(predictions):
    labels, scores = predictions
    policy = neural.certify(labels, scores, precision=0.9).policy
    with pytest.raises(TypeError, match="no option 'thresholds'"):
        policy.apply(scores, thresholds=[0.5])
    with pytest.raises(TypeError, match="no option 'by'"):
        neural.Evaluator(by="site")
    with pytest.raises(TypeError, match="Options go to the Evaluator"):
        neural.Evaluator().update(labels, scores, logits=True)
    with pytest.raises(TypeError, match="weights as weight="):
        neural.Evaluator().update(labels, scores, sample_weight=labels)


def test_a_warning_names_the_callers_line(predictions):
    policy = neural.certify(*predictions, precision=0.9).policy
    with pytest.warns(UserWarning) as caught:
        policy.apply(np.full((3000, 3), 1 / 3))
    assert caught[0].filename == __file__


def test_predicted_classes_in_place_of_scores_name_their_keyword():
    with pytest.raises(neural.Error, match="prediction="):
        neural.evaluate(["cat", "dog"], np.array(["cat", "cat"], object))
