"""Which rows of an estimator's input are related, and a holdout that parts none of them."""

import re
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._arrays import Array, is_sparse
from ._categories import MISSING, Codes, categorize
from ._tables import Columns, columns_of

_MOST_DENSE_VALUES = 20_000_000


class Relations(NamedTuple):
    held: Array | None  # Whether each row is held out. None where any random rows will do.
    marks: dict[str, Array]  # For certifying: the columns that training writes to holdout.csv.


def relations_in(X: Any, rows: int, groups: Any, count: int, seed: int) -> Relations:
    """By the rules of `neural train`: `groups` or owners, copies, and an order in time."""
    columns = columns_of(X) or []
    if groups is None:
        candidates = {name: cells for name, cells in columns if _core.names_an_owner(name)}
    else:
        name = getattr(groups, "name", None)
        candidates = {name if isinstance(name, str) and name else "group": groups}
    codes = {name: _codes_of(cells) for name, cells in candidates.items()}
    dates = {name: days for name, cells in columns if (days := _as_dates(cells)) is not None}
    ordered = [name for name in dates if _core.are_in_time_order(_seconds(dates[name]))]
    values, equal = _inputs_of(X, columns)
    held, duplicates, owners = _core.hold_out_related_rows(
        values,
        np.full(rows, MISSING, np.int32) if equal is None else equal,
        [(name, groups is not None, own) for name, own in codes.items()],
        _seconds(dates[ordered[0]]) if ordered else None,
        count,
        seed,
    )
    marks: dict[str, Array] = {
        _core.GROUP_MARK + name: np.where(codes[name] < 0, np.nan, codes[name]) for name in owners
    }
    if len(duplicates):
        marks[_core.DUPLICATES_COLUMN] = duplicates
    for name in [*ordered, *dates][:1]:
        marks[_core.TIME_MARK + name] = dates[name]
    return Relations(held.view(np.bool_) if len(held) else None, marks)


def _codes_of(cells: Any) -> Codes:
    try:
        return np.ascontiguousarray(categorize("X", cells).codes)
    except (TypeError, ValueError):  # Lists, dates and other objects are equal if they print alike.
        return categorize("X", [repr(cell) for cell in cells]).codes


def _inputs_of(X: Any, columns: Columns) -> tuple[Array | None, Codes | None]:
    """A matrix in which equal rows may be copies; or else codes that are equal only for copies."""
    if columns:
        codes = [_codes_of(cells) for _, cells in columns]
        # An id differs even between copies.
        kept = [
            own
            for own, (name, _) in zip(codes, columns, strict=True)
            if not (name.lower().endswith("id") and own.max() == len(own) - 1)
        ]
        return (np.stack(kept, axis=1).astype(np.float32) if kept else None), None
    if is_sparse(X):
        if X.shape[0] * X.shape[1] > _MOST_DENSE_VALUES:
            return None, _codes_of(X @ np.random.default_rng(0).random(X.shape[1]))
        X = X.toarray()
    is_listed_numbers = isinstance(X, list | tuple) and np.asarray(X[:1]).dtype.kind in "biuf"
    array = np.asarray(X, None if hasattr(X, "dtype") or is_listed_numbers else object)
    if array.ndim == 1:
        return None, _codes_of(array)
    array = array.reshape(len(array), -1)
    if array.dtype.kind not in "biuf":
        array = np.stack([_codes_of(cells) for cells in array.T], axis=1)
    return np.ascontiguousarray(array, np.float32), None


def _as_dates(cells: Any) -> Array | None:
    """A column of dates, or of texts such as 2024-03-01."""
    array = np.asarray(getattr(cells, "values", cells))
    if array.dtype.kind in "OU" and re.match(r"\d{4}-\d\d-\d\d", str(array[0])):
        try:
            return np.array(
                [str(cell)[:19] if cell and cell == cell else "NaT" for cell in array], "M8[s]"
            )
        except (TypeError, ValueError):
            return None
    return array.astype("M8[s]") if array.dtype.kind == "M" else None


def _seconds(dates: Array) -> Array:
    return np.where(np.isnat(dates), np.nan, dates.view(np.int64))
