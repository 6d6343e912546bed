"""Labels, scores and weights, checked by scikit-learn's rules."""

from typing import Any

import numpy as np

from .. import _core
from .._arrays import (
    Array,
    Flags,
    Floats,
    as_array,
    as_floats,
    as_weights,
    check_lengths,
    is_sparse,
)
from .._categories import Codes, categorize
from .._messages import warn_user

BINARY, MULTICLASS, MULTILABEL = "binary", "multiclass", "multilabel-indicator"


class Target:
    """Labels of one of the three kinds. Any others raise ValueError.

    `values` has one dimension unless multilabel. `classes` are its distinct values, sorted.
    """

    def __init__(self, name: str, labels: Any, *, allow_sparse: bool = False) -> None:
        self.values: Any = labels if allow_sparse and is_sparse(labels) else as_array(name, labels)
        shape = self.values.shape
        if 0 in shape:
            raise ValueError(f"Found empty input: {name} has the shape {shape}.")
        if len(shape) > 2:
            raise ValueError(f"{name} has the shape {shape}: unknown format is not supported.")
        if is_sparse(self.values):
            if len(shape) != 2 or shape[1] < 2:
                raise TypeError("Sparse input is only supported for multilabel targets.")
            self.values = labels.tocsr()
            self._find_classes(name, np.append(self.values.data, 0))
        else:
            self._find_classes(name, self.values.ravel())

        self.kind = BINARY if len(self.classes) <= 2 else MULTICLASS
        if shape[1:] in ((), (1,)):
            self.values = self.values.ravel()
        elif self.kind == BINARY and not self.is_text:
            self.kind = MULTILABEL
        else:
            raise ValueError(f"{name}: multiclass-multioutput format is not supported.")

    @property
    def is_text(self) -> bool:
        return isinstance(self.classes[0], str)

    @property
    def codes(self) -> Codes:
        """Each value's index in `classes`, in one dimension."""
        return self._codes.astype(np.int32, copy=False)

    def rows_of(self, label: object) -> Flags:
        """Which values are `label`, in the shape of `values`."""
        if label not in self.classes:
            return np.zeros(self.values.shape, np.bool_)
        index = self.classes.index(label)
        flags = (
            self._codes if index == 1 and self._codes.dtype == np.bool_ else self._codes == index
        )
        return flags.reshape(self.values.shape)

    def _find_classes(self, name: str, values: Array) -> None:
        self.classes: list[Any]
        self._codes: Array
        if not self._find_two_classes(values):
            found = categorize(name, values)
            if found.codes.min() < 0:
                raise ValueError(f"Input {name} contains NaN, or another missing value.")
            _check_label_types(name, values, found.values)
            self.classes = sorted(found.values)
            index = {label: code for code, label in enumerate(self.classes)}
            self._codes = found.recoded([index[label] for label in found.values])
        if values.dtype.kind == "f" and not all(float(c).is_integer() for c in self.classes):
            raise ValueError(f"{name} is not made of whole numbers: continuous is not supported.")

    def _find_two_classes(self, values: Array) -> bool:
        """The common case, in one threaded pass."""
        if values.dtype.kind not in "biuf" or values.itemsize > 8:
            return False
        differs = np.empty(len(values), np.bool_)
        other = _core.mark_second_label(values, differs.view(np.uint8))
        if other is None:
            return False
        first, second = values[0].item(), values[other].item()
        if not (first < second or second < first):  # One class, or -0.0 beside 0.0, or a NaN.
            return False
        self.classes = sorted([first, second])
        self._codes = differs if first < second else np.logical_not(differs, out=differs)
        return True


def checked_scores(values: Any) -> Array:
    """Finite numbers. Integers stay so, since a curve's thresholds have the scores' type."""
    scores = as_array("y_score", values)
    if scores.dtype.kind not in "biuf":
        scores = as_floats("y_score", scores)
    if scores.dtype.kind == "f" and not _all_finite(scores):
        raise ValueError("Input y_score contains NaN or infinity.")
    return scores


def checked_weights(sample_weight: Any, y_true: Any) -> Floats | None:
    if sample_weight is None:
        return None
    weights = as_weights("sample_weight", sample_weight)
    check_lengths(y_true=y_true, sample_weight=weights)
    if not _all_finite(weights):
        raise ValueError("Input sample_weight contains NaN or infinity.")
    if not weights.any():
        raise ValueError("Sample weights must contain at least one non-zero number.")
    return weights


def signed_parts(weights: Floats | None) -> list[tuple[int, Floats | None]]:
    """The engine refuses negative weights, and scikit-learn does not: count each sign apart."""
    if weights is None or weights.min() >= 0:
        return [(1, weights)]
    return [(sign, part) for sign in (1, -1) if (part := np.maximum(sign * weights, 0)).any()]


def check_pos_label(pos_label: object) -> None:
    if not isinstance(pos_label, str | int | float | np.number | np.bool_ | None):
        raise ValueError(f"pos_label must be a number, a string or a boolean, not {pos_label!r}.")


def warn(message: str, *, undefined: bool = False) -> None:
    """Of an undefined figure, it warns in scikit-learn's own category."""
    category: type[Warning] = UserWarning
    if undefined:
        try:
            from sklearn.exceptions import UndefinedMetricWarning

            category = UndefinedMetricWarning
        except ImportError:
            pass
    warn_user(message, category)


def _check_label_types(name: str, values: Array, classes: list[Any]) -> None:
    if any(isinstance(label, bytes) for label in classes):
        raise TypeError(f"{name} holds bytes. Convert the labels to strings or integers.")
    if values.dtype.kind not in "biuf" and not all(isinstance(label, str) for label in classes):
        raise ValueError(f"{name} must be numbers or strings: unknown format is not supported.")


def _all_finite(floats: Array) -> bool:
    if floats.itemsize <= 8 and floats.flags.forc:
        return _core.all_finite(floats.ravel("K"))
    return bool(np.isfinite(floats).all())
