"""Certified decisions around any scikit-learn classifier."""

import math
from typing import Any, ClassVar, Literal, Self

import numpy as np

from .._arguments import number
from .._arrays import Array
from .._certify import certify_source
from .._keywords import checks_keywords
from .._messages import optional_import, warn_user
from .._options import takes_options
from .._pickling import check_version, public, versioned
from .._sources import Source
from ._holdout import Relations, columns_and_index, relations_in
from ._scorer import output_of

with optional_import("SelectiveClassifier", "sklearn"):
    from sklearn import get_config
    from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
    from sklearn.frozen import FrozenEstimator
    from sklearn.model_selection import ShuffleSplit
    from sklearn.utils import _safe_indexing, check_random_state, get_tags, indexable
    from sklearn.utils import metadata_routing as routing
    from sklearn.utils.metaestimators import available_if
    from sklearn.utils.validation import check_is_fitted, column_or_1d, has_fit_parameter


def _if_the_estimator_has(method: str) -> Any:
    return available_if(lambda self: hasattr(getattr(self, "estimator_", self.estimator), method))


def _takes_groups(estimator: Any) -> bool:
    """By name, or for the folds of a search."""
    folds = routing.get_routing_for_object(getattr(estimator, "cv", None))
    return bool(has_fit_parameter(estimator, "groups") or folds.consumes("split", ["groups"]))


def _of_rows(value: Any, rows: Array, all_rows: int) -> Any:
    """Those rows of a value that has an item for each row; any other value as it is."""
    is_listed = isinstance(value, list | tuple)
    shape = (len(value),) if is_listed else getattr(value, "shape", ())
    return _safe_indexing(value, rows) if tuple(shape[:1]) == (all_rows,) else value


@public
@checks_keywords
class SelectiveClassifier(MetaEstimatorMixin, ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Any scikit-learn classifier or pipeline, with a certified rule for when to trust it.

    `fit` holds out a share `holdout` of the rows, fits a copy of `estimator` on the rest, and
    certifies on those held out. As in `neural train`, related rows stay on one side, and of rows in
    the order of a date the latest are held out, unless they are `independent`. A FrozenEstimator is
    certified on all rows. The other parameters are those of `neural.certify`; `precision` is 0.99
    if no target is given.

    After `fit`: `estimator_`, `classes_`, the `choice_`, and its `policy_`. If the target is not
    met, there is a warning, `policy_` is None, and every row goes to review.
    """

    __metadata_request__fit: ClassVar = {
        "sample_weight": routing.UNUSED,
        "groups": True,
        "by": True,
    }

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
        independent: bool = False,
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
        self.independent = independent
        self.holdout = holdout
        self.random_state = random_state

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        groups: Any = None,
        by: Any = None,
        **metadata: Any,
    ) -> Self:
        """Rows of one of `groups` stay on one side of the split. `by` gives each row's slice.

        The weights, the groups and other metadata go on to the estimator, for the rows that it is
        fitted on. The promise counts each held-out row once, whatever its weight.
        """
        if self.independent and groups is not None:
            raise ValueError("groups= says that some rows belong together, and independent= not.")
        X, y, groups, by = indexable(X, column_or_1d(y, warn=True), groups, by)
        rows = len(y)
        held, marks = self._split(X, y, groups)
        estimator = self.estimator
        if not isinstance(estimator, FrozenEstimator):
            others = np.setdiff1d(np.arange(rows), held)
            metadata = self._metadata_to_fit(sample_weight, groups, metadata)
            estimator = clone(estimator).fit(
                _safe_indexing(X, others),
                y[others],
                **{name: _of_rows(value, others, rows) for name, value in metadata.items()},
            )
            X, y, by = (_of_rows(value, held, rows) for value in (X, y, by))
            marks = {name: cells[held] for name, cells in marks.items()}

        goals = {name: getattr(self, name) for name in ("precision", "recall", "npv", "coverage")}
        if all(value is None for value in goals.values()):
            goals["precision"] = 0.99
        names = "level", "positive", "view", "per_class", "each", "calibrate", "independent"
        promise = {name: getattr(self, name) for name in names}
        output = output_of(estimator, X, not self.calibrate)
        if "unusual" in output:
            marks["unusual"] = output.pop("unusual")
        source = Source(
            y, output.pop("scores"), output.pop("prediction", None), by=by, others=marks
        )
        # A rare class may have no row among those that the estimator was fitted on.
        choice = certify_source(source, goals | promise | output | {"open_set": True})
        if not choice:
            warn_user(f"Every row will go to review. {choice.reason}")
        self.estimator_, self.choice_, self.policy_ = estimator, choice, choice.policy
        self.classes_ = estimator.classes_
        for name in ("n_features_in_", "feature_names_in_"):
            if hasattr(estimator, name):
                setattr(self, name, getattr(estimator, name))
        return self

    @takes_options("apply", but=("classes", "logits", "logprobs", "raw"))
    def decide(
        self,
        X: Any,
        *,
        by: Any = None,
        audit: Any = None,
        groups: Any = None,
        id: Any = None,
        **options: Any,
    ) -> Any:
        """For each row "accept", "reject" or "review".

        With `audit`, the share of the decided rows to mark for checking, it gives all the columns
        of `Policy.apply`: a log for `policy_.audit`. Other keywords, such as `id`, are those of
        `Policy.apply`. A policy of groups needs them for that, from `groups` or a column of X.
        """
        check_is_fitted(self)
        if self.policy_ is None:
            if audit is not None:
                raise ValueError(f"There is no promise to audit. {self.choice_.reason}")
            return np.full(len(self.estimator_.predict(X)), "review")
        policy = self.policy_.to_dict()
        judges_own_answers = self.choice_.view == "top1" and self.choice_.calibration is None
        output = output_of(self.estimator_, X, judges_own_answers)
        scores, own = output.pop("scores"), output.pop("prediction", None)
        if policy["scores"]["saved_prediction"]:
            output["prediction"] = self.estimator_.predict(X) if own is None else own
        if audit is not None:
            owners = dict(columns_and_index(X)).get(policy["promise"]["group"])
            options |= {"audit": audit, "group": owners if groups is None else groups}
        decided = self.policy_.apply(scores, by=by, id=id, **output, **options)
        if own is not None:
            # The promise is about the policy's answer, so it does not cover another.
            differs = np.asarray(decided["prediction"], self.classes_.dtype) != own
            decided["decision"] = np.where(differs, "review", decided["decision"])
            if audit is not None:
                decided["audit"] = np.where(differs, 0, decided["audit"])
        return decided["decision"] if audit is None else decided

    def predict(self, X: Any) -> Array:
        """The estimator's own, accepted or not. Only `calibrate` can change a row's class."""
        check_is_fitted(self)
        if self.policy_ is None or self.choice_.calibration is None or self.choice_.view == "class":
            return np.asarray(self.estimator_.predict(X))
        output = output_of(self.estimator_, X, False)
        scores = output.pop("scores")
        # A row's slice does not change its class, so any slice will do.
        by = np.zeros(len(scores), int) if self.policy_.to_dict()["split"] == "column" else None
        decided = self.policy_.apply(scores, by=by, no_coverage_check=True, **output)
        return np.asarray(decided["prediction"], self.classes_.dtype)

    @_if_the_estimator_has("predict_proba")  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Array:
        """The estimator's own, before any calibration."""
        check_is_fitted(self)
        return np.asarray(self.estimator_.predict_proba(X))

    @_if_the_estimator_has("predict_log_proba")  # type: ignore[untyped-decorator]
    def predict_log_proba(self, X: Any) -> Array:
        """The estimator's own, before any calibration."""
        check_is_fitted(self)
        return np.asarray(self.estimator_.predict_log_proba(X))

    @_if_the_estimator_has("decision_function")  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Array:
        """The estimator's own."""
        check_is_fitted(self)
        return np.asarray(self.estimator_.decision_function(X))

    def get_metadata_routing(self) -> Any:
        mapping = routing.MethodMapping().add(caller="fit", callee="fit")
        router = routing.MetadataRouter(owner=type(self).__name__).add_self_request(self)
        return router.add(estimator=self.estimator, method_mapping=mapping)

    def _split(self, X: Any, y: Array, groups: Any) -> tuple[Array, dict[str, Array]]:
        """The rows to hold out, and the columns that say how all rows are related."""
        share = number("holdout", self.holdout)
        if not 0 < share < 1:
            raise ValueError(f"holdout is a share between 0 and 1, not {share}.")
        relations = Relations(None, {})
        if not self.independent:
            seed = int(check_random_state(self.random_state).randint(2**31))
            relations = relations_in(X, y, groups, math.ceil(share * len(y)), seed)
        if isinstance(self.estimator, FrozenEstimator):
            return np.arange(len(y)), relations.marks
        if relations.held is None:
            # Not stratified: the guarantee is for a plain sample.
            splitter = ShuffleSplit(1, test_size=share, random_state=self.random_state)
            return np.sort(next(splitter.split(y))[1]), relations.marks
        if not relations.held.any():
            raise ValueError(
                "All rows are related, so none can be held out. Give more groups, or "
                "independent=True if the rows were drawn one by one."
            )
        return np.flatnonzero(relations.held), relations.marks

    def _metadata_to_fit(
        self, sample_weight: Any, groups: Any, metadata: dict[str, Any]
    ) -> dict[str, Any]:
        if sample_weight is not None:
            metadata = metadata | {"sample_weight": sample_weight}
        if get_config()["enable_metadata_routing"]:
            metadata = metadata if groups is None else metadata | {"groups": groups}
            return dict(routing.process_routing(self, "fit", **metadata).estimator.fit)
        if groups is not None and _takes_groups(self.estimator):
            return metadata | {"groups": groups}
        return metadata

    def __getstate__(self) -> dict[str, Any]:
        return versioned(attributes=dict(vars(self)))

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state)
        self.__dict__.update({"independent": False} | state["attributes"])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self.estimator).input_tags
        return tags
