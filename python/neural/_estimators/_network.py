"""What the scikit-learn estimators of `neural train`'s models have in common."""

import json
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from .. import _core
from .._arguments import PathLike, file_path, number, thread_count
from .._arrays import Array, Flags, Floats, as_weights, is_sparse
from .._categories import name_of, values_of_classes
from .._choice import ThresholdChoice
from .._keywords import checks_keywords
from .._messages import from_engine, optional_import, warn_user
from .._options import Given, Settings
from .._pickling import check_version, versioned
from .._policy import Policy
from .._tables import columns_of, is_table, table_of
from ._features import flattened, from_origins, group_numbers, holds_only_numbers, without_tensor

with optional_import("MLPClassifier", "sklearn"):
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import (
        check_is_fitted,
        check_random_state,
        column_or_1d,
        validate_data,
    )

Fitted = tuple[_core.Classifier, list[float], list[str]]  # With each epoch's loss, and notes.
_LABEL_COLUMN = "\nlabel"  # No frame has it.


class FitJob(NamedTuple):
    """What the engine takes beside the rows and their labels, in its order."""

    weights: Array | None
    groups: Array | None
    given: Given
    threads: int


@checks_keywords
class NetworkClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A subclass names its `--model`, and has the flags that it takes as its parameters."""

    _MODEL: ClassVar[str]

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Trains anew on all rows: keep your own apart for a threshold. Ctrl-C interrupts it.

        Rows with the same value in `groups` validate the model or train it, but never both.
        """
        given, threads = self._given(), thread_count(self.threads)
        # Whatever happens next, the old model must not be left beside new feature names.
        for fitted in [name for name in vars(self) if name.endswith("_") or name == "_model"]:
            delattr(self, fitted)
        weights = None
        if sample_weight is not None:
            weights = as_weights("sample_weight", np.asarray(sample_weight)).astype(np.float32)
        X, y = without_tensor("X", X), without_tensor("y", y)
        groups = None if groups is None else group_numbers(groups)
        job = FitJob(weights, groups, given, threads)
        self._model, self.loss_curve_, notes = self._fit(X, y, job)
        self.notes_ = [from_engine(note) for note in notes]
        return self

    def predict_proba(self, X: Any) -> Floats:
        """A column for each of `classes_`. A row's result does not depend on the rows beside it."""
        rows = self._rows(X)
        probabilities = self._model.probabilities(rows, thread_count(self.threads))
        return probabilities.reshape(-1, len(self.classes_))

    def predict(self, X: Any) -> Array:
        """Each row's likeliest class, whether or not the threshold accepts it."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def accepts(self, X: Any) -> Flags:
        """Which rows reach the threshold, in its view, and are not `unusual`."""
        rows = self._rows(X)
        accepted, cautions = self._model.accepted(rows, thread_count(self.threads))
        for caution in cautions:
            warn_user(from_engine(caution))
        return accepted.view(np.bool_)

    def unusual(self, X: Any) -> Flags:
        """Which rows hold what training never showed the model, such as a number far outside."""
        rows = self._rows(X)
        return self._model.unusual(rows, thread_count(self.threads)).view(np.bool_)

    @property
    def threshold_(self) -> float | None:
        """None without a threshold, or with one for each class or slice."""
        check_is_fitted(self)
        return self._model.threshold

    def set_threshold(self, threshold: ThresholdChoice | Policy | float | None) -> Self:
        """Keeps a choice or a policy with its promise, or a number in the current view, or none."""
        check_is_fitted(self)
        policy = getattr(threshold, "policy", threshold)
        if isinstance(policy, Policy):
            self._model = self._model.with_policy(policy._policy)
        elif isinstance(threshold, ThresholdChoice):
            self._model = self._model.with_stored_decision(_decision_of(threshold))
        elif threshold is None:
            self._model = self._model.with_policy(None)
        else:
            self._model = self._model.with_threshold(number("threshold", threshold))
        return self

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Writes the model file of the command, with the threshold, atomically."""
        check_is_fitted(self)
        _core.write_output(file_path(path), self._model.to_bytes(), "model", overwrite)

    def export_onnx(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Writes what `neural export --onnx` does."""
        check_is_fitted(self)
        _core.write_output(file_path(path), self._model.to_onnx(), "onnx", overwrite)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Reads a model file. Like `neural predict`, it finds its columns in a table by name."""
        model = _core.load_model(file_path(path))
        estimator = cls()
        if cls._MODEL == "mlp":
            estimator.set_params(hidden=tuple(model.hidden), activation=model.activation)
        if "encoder" in estimator.get_params():
            estimator.set_params(encoder=model.encoder)
        estimator._model = model
        estimator.classes_ = values_of_classes(model.classes)
        estimator.n_features_in_ = model.inputs
        names = [column.name for column in model.columns]
        estimator._finds_columns = any(names)
        if any(names):
            estimator.feature_names_in_ = np.array(names, dtype=object)
        return estimator

    def __getstate__(self) -> dict[str, Any]:
        attributes = dict(vars(self))
        model = attributes.pop("_model", None)
        finds_columns = attributes.pop("_finds_columns", False)
        return versioned(
            attributes=attributes,
            model=None if model is None else model.to_bytes(),
            finds_columns=finds_columns,
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state)
        # An earlier release had fewer parameters.
        self.__dict__.update(vars(type(self)()) | state["attributes"])
        if state["model"] is not None:
            self._model = _core.Classifier.from_bytes(state["model"])
            self._finds_columns = state["finds_columns"]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def _row_form(self) -> dict[str, Any]:
        """What scikit-learn's validation is to let through."""
        return {
            "dtype": [np.float32, np.float64],
            "accept_sparse": "csr",
            "ensure_all_finite": True if self._MODEL == "cnn" else "allow-nan",
        }

    def _labels(self, y: Any) -> tuple[Array, list[str]]:
        """Each row's index into the classes, and their names."""
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError(
                f"y has only one class, {self.classes_[0]}, and training takes two or more."
            )
        return labels.astype(np.int32), [name_of(value) for value in self.classes_]

    def _fit(self, X: Any, y: Any, job: FitJob) -> Fitted:
        names_columns = bool(job.given.get("categorical") or job.given.get("ignore"))
        self._finds_columns = names_columns or not holds_only_numbers(X)
        fit = self._fit_frame if self._finds_columns else self._fit_arrays
        return fit(X, y, job)

    def _fit_arrays(self, X: Any, y: Any, job: FitJob) -> Fitted:
        X, sides = flattened(X) if self._MODEL == "cnn" else (X, [])
        rows, y = validate_data(self, X, y, **self._row_form())
        labels, names = self._labels(y)
        features = [name_of(name) for name in getattr(self, "feature_names_in_", [])]
        is_fine = rows.dtype == np.float64 and not is_sparse(rows) and self._MODEL != "cnn"
        origins = _core.origins_of(rows) if is_fine else []
        narrow = from_origins(rows, origins)
        return _core.fit_arrays(narrow, origins, sides, labels, names, features, *job)

    def _fit_frame(self, X: Any, y: Any, job: FitJob) -> Fitted:
        if not (columns := columns_of(X)):
            raise TypeError("categorical= and ignore= name columns, so X must be a table.")
        if len(dict(columns)) < len(columns):
            raise ValueError("Two columns of X have the same name.")
        labels, names = self._labels(column_or_1d(y, warn=True))
        if len(labels) != len(columns[0][1]):
            raise ValueError(f"There are {len(columns[0][1])} rows and {len(labels)} labels.")
        self.feature_names_in_ = np.array([name for name, _ in columns], dtype=object)
        self.n_features_in_ = len(columns)
        table = table_of(dict(columns) | {_LABEL_COLUMN: labels}, "X")
        return _core.fit_frame(table, _LABEL_COLUMN, names, *job)

    def _rows(self, X: Any) -> Array | _core.ModelRows:
        check_is_fitted(self)
        model = self._model
        if self._finds_columns and is_table(X):
            values, notes = model.rows_of_frame(table_of(X, "X"), thread_count(self.threads))
            for note in notes:
                warn_user(from_engine(note))
            return values
        columns = model.columns
        if not all(column.is_number for column in columns):
            raise TypeError("This model has text columns or dates, so X must be a table.")
        X = without_tensor("X", X)
        X, sides = flattened(X) if model.takes_pictures else (X, [])
        origins = [column.origin for column in columns]
        rows = from_origins(validate_data(self, X, reset=False, **self._row_form()), origins)
        model.check_pictures(rows, sides)
        return rows

    def _given(self) -> Given:
        options = self.get_params() | {"model": self._MODEL, "holdout": 0}
        for name in {"hidden", "categorical", "text", "ignore", "use"} & options.keys():
            if np.isscalar(options[name]):
                options[name] = [options[name]]
        if options.get("encoder") is not None:
            options["encoder"] = file_path(options["encoder"])
        if options.get("size") is not None:
            options["size"] = "x".join(map(name_of, np.atleast_1d(options["size"])))
        if isinstance(self.random_state, np.random.RandomState | None):
            options["random_state"] = check_random_state(self.random_state).randint(2**31)
        return Settings("train", options).given()


def _decision_of(choice: ThresholdChoice) -> str:
    """A choice that was pickled with no policy, as a model file of its time would hold it."""
    if not choice.met:
        raise ValueError(f"The target was not met, so there is no threshold. {choice.reason}")
    if choice.threshold is None or choice.goal == "triage":
        raise ValueError("This choice is more than one threshold. Make it with neural.certify.")
    promise = {key: getattr(choice, key) for key in ("goal", "target", "level", "guaranteed")}
    decision = {key: getattr(choice, key) for key in ("threshold", "view", "positive")}
    return json.dumps({"decision": decision | {"promise": promise | {"rows": choice.rows}}})
