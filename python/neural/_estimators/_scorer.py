"""Certified coverage as a score, for scikit-learn's searches."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._certify import certify
from .._keywords import checks_keywords
from .._messages import optional_import
from .._pickling import public

with optional_import("scorer", "sklearn"):
    from sklearn.utils.metadata_routing import MetadataRequest


def _gate_of(estimator: Any) -> Callable[[Any], Any] | None:
    """The `unusual` of one of our estimators, also at the end of a pipeline or inside a search."""
    if hasattr(estimator, "best_estimator_"):
        return _gate_of(estimator.best_estimator_)
    if not hasattr(estimator, "steps"):
        return getattr(estimator, "unusual", None)
    *earlier, last = (step for _, step in estimator.steps)
    if (gate := _gate_of(last)) is None:
        return None

    def after_earlier_steps(X: Any) -> Any:
        for step in earlier:
            X = step.transform(X) if hasattr(step, "transform") else X
        return gate(X)

    return after_earlier_steps


def output_of(estimator: Any, X: Any, judges_answers: bool) -> dict[str, Any]:
    """An estimator's scores for each class, as the keywords of `certify` and of `Policy.apply`.

    With `judges_answers` they have its own predictions too, if any lacks the first highest score.
    Our own estimators also say which rows are unusual.
    """
    classes = np.asarray(estimator.classes_)
    output: dict[str, Any]
    if hasattr(estimator, "predict_proba"):
        output = {"scores": np.asarray(estimator.predict_proba(X))}
    else:
        margins = np.asarray(estimator.decision_function(X))
        both_sides = margins if margins.ndim > 1 else np.stack([-margins, margins], axis=1)
        output = {"scores": both_sides, "raw": True}
    if gate := _gate_of(estimator):
        output["unusual"] = gate(X)
    if judges_answers:
        answers = np.asarray(estimator.predict(X))
        if np.any(answers != classes[output["scores"].argmax(axis=1)]):
            output["prediction"] = answers
    return output | {"classes": list(estimator.classes_)}


@public
@checks_keywords
@dataclass(frozen=True)
class scorer:
    """For `scoring=`: the share of the rows that can be accepted at this precision, or 0.

    The share is certified on the fold at `level`, so a fold needs some hundreds of rows.
    `empirical` reads it off the curve. With `positive`, it is that class's score that is judged.
    A guarantee counts rows, so only an empirical score takes a search's `sample_weight`.
    """

    coverage_at_precision: float
    level: float = 0.95
    empirical: bool = False
    positive: str | float | None = None

    def __call__(self, estimator: Any, X: Any, y: Any, sample_weight: Any = None) -> float:
        choice = certify(
            y,
            precision=self.coverage_at_precision,
            level=self.level,
            empirical=self.empirical,
            positive=self.positive,
            weight=sample_weight if self.empirical else None,
            open_set=True,
            **output_of(estimator, X, self.positive is None),
        )
        return choice.coverage or 0.0

    def _accept_sample_weight(self) -> bool:
        """A search over several metrics asks each of them this."""
        return True

    def get_metadata_routing(self) -> Any:
        request = MetadataRequest(owner="scorer")
        request.score.add_request(param="sample_weight", alias=self.empirical)
        return request
