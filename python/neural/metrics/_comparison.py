"""True labels beside predicted ones, counted."""

from typing import Any, NamedTuple

import numpy as np

from .. import _core
from .._arrays import Array, Floats, as_array, as_column, check_lengths, is_sparse
from .._categories import Categories, Codes
from ._inputs import BINARY, MULTICLASS, MULTILABEL, Target, checked_weights, signed_parts


class Cells(NamedTuple):
    """The cells of a confusion matrix that hold rows. One may be listed twice."""

    label: Codes
    prediction: Codes
    rows: Floats


class Comparison:
    """`classes` is the sorted union of both sides, or for multilabel targets the column numbers."""

    def __init__(self, y_true: Any, y_pred: Any, sample_weight: Any) -> None:
        self.truth = Target("y_true", y_true, allow_sparse=True)
        self.predicted = Target("y_pred", y_pred, allow_sparse=True)
        check_lengths(y_true=self.truth.values, y_pred=self.predicted.values)
        if sample_weight is not None and as_array("sample_weight", sample_weight).ndim != 1:
            raise ValueError("Sample weights must have one dimension.")
        self.weights = checked_weights(sample_weight, self.truth.values)
        if MULTILABEL in (self.truth.kind, self.predicted.kind):
            if self.truth.values.shape != self.predicted.values.shape:
                raise ValueError(
                    f"Classification metrics can't handle a mix of {self.truth.kind} targets of "
                    f"shape {self.truth.values.shape} and {self.predicted.kind} predictions of "
                    f"shape {self.predicted.values.shape}."
                )
            self.kind, self.classes = MULTILABEL, list(range(self.truth.values.shape[1]))
            return
        if self.truth.is_text != self.predicted.is_text:
            raise ValueError("Mix of label input types (string and number).")
        self.classes = sorted({*self.truth.classes, *self.predicted.classes})
        self.kind = BINARY if len(self.classes) <= 2 else MULTICLASS

    def cells(self) -> Cells:
        """By index in `classes`. Not for multilabel targets."""
        index = {label: code for code, label in enumerate(self.classes)}
        truth, predicted = (
            Categories(side.codes, side.classes).recoded([index[c] for c in side.classes])
            for side in (self.truth, self.predicted)
        )
        parts = []
        for sign, weights in signed_parts(self.weights):
            label, prediction, rows = _core.confusion(truth, predicted, weights, len(index))
            parts.append((label, prediction, sign * rows))
        return Cells(*map(np.concatenate, zip(*parts, strict=True)))

    def matrices(self) -> tuple[Any, Any]:
        """Both sides of multilabel targets: sparse arrays if either is sparse."""
        sides = self.truth.values, self.predicted.values
        if not any(map(is_sparse, sides)):
            return sides
        from scipy.sparse import csr_array

        return csr_array(sides[0]), csr_array(sides[1])

    def positions_of(self, labels: Any) -> Array:
        """The index of each label in `classes`, and len(classes) for one that does not occur."""
        index = {label: code for code, label in enumerate(self.classes)}
        listed = as_column("labels", as_array("labels", labels)).tolist()
        return np.array([index.get(label, len(index)) for label in listed], np.intp)
