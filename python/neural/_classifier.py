"""The network of `neural train` as a scikit-learn estimator."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from . import _core
from ._arguments import PathLike, file_path, number, several, thread_count, whole_number
from ._arrays import Array, Flags, Floats, as_array, library_of
from ._categories import name_of
from ._messages import from_engine, optional_import
from ._model_rows import rows_by_name, values_of_classes
from ._pickling import check_version, public, versioned
from ._results import ThresholdChoice
from ._tables import columns_of

with optional_import("MLPClassifier", "sklearn"):
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, check_random_state, validate_data

_ROW_FORM = {"dtype": np.float32, "order": "C", "ensure_all_finite": "allow-nan"}


@public
class MLPClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A fully connected network that standardises its inputs and takes NaN as a missing value.

    Each parameter is the flag of `neural train` of the same name, but `learning_rate` is --lr and
    `random_state` is --seed. None picks the command's default for the number of rows.

    After `fit`: `classes_`, `n_features_in_`, perhaps `feature_names_in_`, `loss_curve_` with the
    loss of each epoch, and `notes_` with what the command would have said about the rows.
    """

    def __init__(
        self,
        hidden: int | Sequence[int] = (300,),
        *,
        activation: str = "relu",
        dropout: float | None = None,
        optimizer: str = "adamw",
        learning_rate: float | None = None,
        weight_decay: float | None = None,
        schedule: str = "cosine",
        epochs: int | None = None,
        batch_size: int | None = None,
        balance: bool = False,
        patience: int | None = None,
        calibrate: bool | None = None,
        random_state: int | np.random.RandomState | None = 1,
        threads: int | None = None,
    ) -> None:
        self.hidden = hidden
        self.activation = activation
        self.dropout = dropout
        self.optimizer = optimizer
        self.learning_rate = learning_rate
        self.weight_decay = weight_decay
        self.schedule = schedule
        self.epochs = epochs
        self.batch_size = batch_size
        self.balance = balance
        self.patience = patience
        self.calibrate = calibrate
        self.random_state = random_state
        self.threads = threads

    def fit(self, X: Any, y: Any) -> Self:
        """Trains anew on all rows: keep your own apart for a threshold. Ctrl-C interrupts it."""
        options, threads = self._training_options(), thread_count(self.threads)
        # Whatever happens next, the old model must not be left beside new feature names.
        for fitted in [name for name in vars(self) if name.endswith("_") or name == "_model"]:
            delattr(self, fitted)
        rows, y = validate_data(self, _untensored("X", X), _untensored("y", y), **_ROW_FORM)
        check_classification_targets(y)
        classes, labels = np.unique(y, return_inverse=True)
        if len(classes) < 2:
            raise ValueError(f"y has only one class, {classes[0]}, and training takes two or more.")
        names = [name_of(value) for value in classes]
        features = [name_of(name) for name in getattr(self, "feature_names_in_", [])]
        model, losses, notes = _core.fit(
            rows, labels.astype(np.int32), names, features, options, threads
        )
        self._model, self._finds_columns = model, False
        self.classes_, self.loss_curve_ = classes, losses
        self.notes_ = [from_engine(note) for note in notes]
        return self

    def predict_proba(self, X: Any) -> Floats:
        """A column for each of `classes_`. A row's result does not depend on the rows beside it."""
        rows = self._rows(X)
        return self._model.probabilities(rows, thread_count(self.threads)).reshape(len(rows), -1)

    def predict(self, X: Any) -> Array:
        """Each row's likeliest class, whether or not the threshold accepts it."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def accepts(self, X: Any) -> Flags:
        """Which rows reach the threshold, in its view. Without a threshold, all do."""
        rows = self._rows(X)
        return self._model.accepted(rows, thread_count(self.threads)).view(np.bool_)

    @property
    def threshold_(self) -> float | None:
        check_is_fitted(self)
        return None if self._model.decision is None else self._model.decision.threshold

    def set_threshold(self, threshold: ThresholdChoice | float | None) -> Self:
        """Keeps a choice with its view and promise, or a number in the current view, or none."""
        check_is_fitted(self)
        decision = None
        if isinstance(threshold, ThresholdChoice):
            decision = _decision_of(threshold)
        elif threshold is not None:
            positive = None if self._model.decision is None else self._model.decision.positive
            decision = _core.Decision(number("threshold", threshold), positive, None)
        self._model = self._model.with_decision(decision)
        return self

    def save(self, path: PathLike) -> None:
        """Writes the model file of the command, with the threshold, atomically."""
        check_is_fitted(self)
        _core.write_file(file_path(path), self._model.to_bytes())

    def export_onnx(self, path: PathLike) -> None:
        """Writes what `neural export --onnx` does."""
        check_is_fitted(self)
        _core.write_file(file_path(path), self._model.to_onnx())

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Reads a model file. Like `neural predict`, it finds its columns in a table by name."""
        model = _core.load_model(file_path(path))
        estimator = cls(tuple(model.hidden), activation=model.activation)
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
        self.__dict__.update(state["attributes"])
        if state["model"] is not None:
            self._model = _core.Classifier.from_bytes(state["model"])
            self._finds_columns = state["finds_columns"]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _rows(self, X: Any) -> Array:
        check_is_fitted(self)
        if self._finds_columns:
            if (table := columns_of(X)) is not None:
                return rows_by_name(self._model.columns, table)
            if any(column.is_text for column in self._model.columns):
                raise TypeError("This model has text columns, so X must be a table.")
        rows: Array = validate_data(self, _untensored("X", X), reset=False, **_ROW_FORM)
        return rows

    def _training_options(self) -> _core.TrainingOptions:
        options = _core.TrainingOptions()
        options.holdout = 0
        widths = [self.hidden] if np.isscalar(self.hidden) else several("hidden", self.hidden)
        options.hidden = [whole_number("A hidden layer's width", width, 1) for width in widths]
        options.set_activation(name_of(self.activation))
        options.set_optimizer(name_of(self.optimizer))
        options.set_schedule(name_of(self.schedule))
        options.balance = bool(self.balance)
        if self.calibrate is not None:
            options.calibrate = bool(self.calibrate)
        for name in ("dropout", "learning_rate", "weight_decay"):
            if (value := getattr(self, name)) is not None:
                setattr(options, name, number(name, value))
        for name, least in (("epochs", 1), ("batch_size", 1), ("patience", 0)):
            if (value := getattr(self, name)) is not None:
                setattr(options, name, whole_number(name, value, least))
        if isinstance(self.random_state, np.random.RandomState | None):
            options.seed = int(check_random_state(self.random_state).randint(2**31))
        else:
            options.seed = whole_number("random_state", self.random_state, 0, 2**64 - 1)
        return options


def _untensored(name: str, values: Any) -> Any:
    """scikit-learn's checks take all else, but not tensors that need gradients or are bfloat16."""
    return as_array(name, values) if library_of(values) == "torch" else values


def _decision_of(choice: ThresholdChoice) -> _core.Decision:
    if choice.threshold is None:
        raise ValueError(f"The target was not met, so there is no threshold. {choice.reason}")
    promise = _core.Promise(
        choice.goal, choice.target, choice.level, choice.guaranteed, choice._rows
    )
    return _core.Decision(choice.threshold, choice.positive, promise)
