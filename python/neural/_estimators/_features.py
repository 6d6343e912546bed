"""An estimator's X and groups in the forms that scikit-learn's checks and the engine take."""

from typing import Any

import numpy as np

from .._arrays import Array, as_array, as_column, is_sparse, library_of
from .._tables import columns_of, is_table

_MISSING_GROUPS = {"", "None", "nan", "<NA>", "NaT"}


def holds_only_numbers(X: Any) -> bool:
    """Whether scikit-learn's checks can take it: anything but a table with text or dates."""
    return all(np.asarray(column).dtype.kind in "biuf" for _, column in columns_of(X) or [])


def group_numbers(groups: Any) -> Array:
    """A number for each row's group. A row whose group is missing is a group by itself."""
    values = as_column("groups", np.array(without_tensor("groups", groups), object, ndmin=1))
    numbers: dict[Any, int] = {}
    return np.array(
        [
            row if str(value) in _MISSING_GROUPS else numbers.setdefault(value, row)
            for row, value in enumerate(values)
        ],
        dtype=np.int64,
    )


def flattened(X: Any) -> tuple[Any, list[int]]:
    """Pictures as flat rows, and the shape that they had."""
    if is_table(X) or is_sparse(X) or (pictures := np.asarray(X)).ndim < 3:
        return X, []
    return pictures.reshape(len(pictures), -1), list(pictures.shape[1:])


def from_origins(rows: Any, origins: list[float]) -> Array:
    """The float32 rows that the engine takes."""
    if is_sparse(rows):
        rows = (rows if any(origins) else rows.astype(np.float32)).toarray()
    with np.errstate(over="ignore"):
        narrow = np.ascontiguousarray(
            rows - np.array(origins) if any(origins) else rows, np.float32
        )
    if rows.dtype != np.float32 and np.isinf(narrow).any():
        raise ValueError("X contains a value too large for float32.")
    return narrow


def without_tensor(name: str, values: Any) -> Any:
    """scikit-learn's checks take all else, but not tensors that need gradients or are bfloat16."""
    return as_array(name, values) if library_of(values) == "torch" else values
