"""Certified decisions in scikit-learn's terms: around any classifier, and as a score."""

import warnings
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np

from ._arguments import number
from ._arrays import Array
from ._certify import certify
from ._messages import optional_import
from ._pickling import check_version, public, versioned

with optional_import("SelectiveClassifier", "sklearn"):
    from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
    from sklearn.frozen import FrozenEstimator
    from sklearn.model_selection import GroupShuffleSplit, ShuffleSplit
    from sklearn.utils import _safe_indexing, get_tags, indexable
    from sklearn.utils.metaestimators import available_if
    from sklearn.utils.validation import check_is_fitted, column_or_1d


def _scores_of(estimator: Any, X: Any) -> tuple[Array, dict[str, Any]]:
    """A score for each class, and the options that say what they are."""
    classes = list(estimator.classes_)
    if hasattr(estimator, "predict_proba"):
        return estimator.predict_proba(X), {"classes": classes}
    margins = np.asarray(estimator.decision_function(X))
    both_sides = margins if margins.ndim > 1 else np.stack([-margins, margins], axis=1)
    return both_sides, {"classes": classes, "raw": True}


@public
class SelectiveClassifier(MetaEstimatorMixin, ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Any scikit-learn classifier or pipeline, with a certified rule for when to trust it.

    `fit` holds out a random share `holdout` of the rows, fits a copy of `estimator` on the rest,
    and certifies on those held out. A FrozenEstimator is certified on all rows. The other
    parameters are those of `neural.certify`; `precision` is 0.99 if no target is given.

    After `fit`: `estimator_`, `classes_`, the `choice_`, and its `policy_`. If the target is not
    met, there is a warning, `policy_` is None, and every row goes to review.
    """

    def __init__(
        self,
        estimator: Any,
        precision: float | None = None,
        *,
        recall: float | None = None,
        npv: float | None = None,
        coverage: float | None = None,
        level: float = 0.95,
        positive: str | float | None = None,
        view: Literal["top1", "class"] | None = None,
        per_class: bool = False,
        each: bool = False,
        calibrate: bool = False,
        holdout: float = 0.25,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.estimator = estimator
        self.precision = precision
        self.recall = recall
        self.npv = npv
        self.coverage = coverage
        self.level = level
        self.positive = positive
        self.view = view
        self.per_class = per_class
        self.each = each
        self.calibrate = calibrate
        self.holdout = holdout
        self.random_state = random_state

    def fit(self, X: Any, y: Any, *, groups: Any = None, by: Any = None) -> Self:
        """Rows of one of `groups` stay on one side of the split. `by` gives each row's slice."""
        X, y, groups, by = indexable(X, column_or_1d(y, warn=True), groups, by)
        estimator = self.estimator
        if not isinstance(estimator, FrozenEstimator):
            # Not stratified: the guarantee is for a plain sample.
            splitter = ShuffleSplit if groups is None else GroupShuffleSplit
            share = number("holdout", self.holdout)
            train, held = next(
                splitter(1, test_size=share, random_state=self.random_state).split(X, y, groups)
            )
            estimator = clone(estimator).fit(_safe_indexing(X, train), y[train])
            X, y, groups, by = (
                None if rows is None else _safe_indexing(rows, held) for rows in (X, y, groups, by)
            )
        scores, kind = _scores_of(estimator, X)
        goals = {name: getattr(self, name) for name in ("precision", "recall", "npv", "coverage")}
        if all(value is None for value in goals.values()):
            goals["precision"] = 0.99
        names = "level", "positive", "view", "per_class", "each", "calibrate"
        promise = {name: getattr(self, name) for name in names}
        # A rare class may have no row among those that the estimator was fitted on.
        choice = certify(y, scores, by=by, group=groups, open_set=True, **goals, **promise, **kind)
        if not choice.met:
            warnings.warn(f"Every row will go to review. {choice.reason}", stacklevel=2)
        self.estimator_, self.choice_, self.policy_ = estimator, choice, choice.policy
        self.classes_ = estimator.classes_
        for name in ("n_features_in_", "feature_names_in_"):
            if hasattr(estimator, name):
                setattr(self, name, getattr(estimator, name))
        return self

    def decide(self, X: Any, *, by: Any = None) -> Array:
        """For each row "accept", "reject" or "review"."""
        check_is_fitted(self)
        scores, kind = _scores_of(self.estimator_, X)
        if self.policy_ is None:
            return np.full(len(scores), "review")
        return self.policy_.apply(scores, by=by, **kind)["decision"]

    def predict(self, X: Any) -> Array:
        """Each row's class, accepted or not. Where the policy judges answers, it is that answer."""
        check_is_fitted(self)
        if self.choice_.view == "class":
            return np.asarray(self.estimator_.predict(X))
        scores, kind = _scores_of(self.estimator_, X)
        if self.policy_ is None or self.choice_.calibration is None:
            return np.asarray(self.classes_[scores.argmax(axis=1)])
        # Calibration can change the predicted class. A row's slice cannot, so any slice will do.
        by = np.zeros(len(scores), int) if self.policy_._document["split"] == "column" else None
        return np.asarray(
            self.policy_.apply(scores, by=by, **kind)["prediction"], self.classes_.dtype
        )

    @available_if(lambda self: hasattr(self.estimator, "predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Array:
        """The estimator's own, before any calibration."""
        check_is_fitted(self)
        return np.asarray(self.estimator_.predict_proba(X))

    def __getstate__(self) -> dict[str, Any]:
        return versioned(attributes=dict(vars(self)))

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state)
        self.__dict__.update(state["attributes"])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self.estimator).input_tags
        return tags


@public
@dataclass(frozen=True)
class scorer:
    """For `scoring=`: the share of the rows that can be accepted at this precision, or 0.

    The share is certified on the fold at `level`, so a fold needs some hundreds of rows.
    `empirical` reads it off the curve. With `positive`, it is that class's score that is judged.
    """

    coverage_at_precision: float
    level: float = 0.95
    empirical: bool = False
    positive: str | float | None = None

    def __call__(self, estimator: Any, X: Any, y: Any) -> float:
        scores, kind = _scores_of(estimator, X)
        choice = certify(
            y,
            scores,
            precision=self.coverage_at_precision,
            level=self.level,
            empirical=self.empirical,
            positive=self.positive,
            open_set=True,
            **kind,
        )
        return choice.coverage or 0.0
