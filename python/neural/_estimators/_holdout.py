"""Which rows of an estimator's input are related, and a holdout that parts none of them."""

from typing import Any, NamedTuple

import numpy as np

from .. import _core
from .._arrays import Array, is_sparse, library_of
from .._categories import MISSING, Categories, Codes, categorize, name_of
from .._tables import Columns, columns_of
from ._times import as_dates, times_in_order

_MOST_DENSE_VALUES = 20_000_000
_FIRST_CELLS = 1_000


class Relations(NamedTuple):
    held: Array | None  # Whether each row is held out. None where any random rows will do.
    marks: dict[str, Array]  # For certifying: the columns that training writes to holdout.csv.


class _Inputs(NamedTuple):
    values: Array | None = None  # A matrix in which equal rows may be copies.
    columns: tuple[tuple[str, bool, list[str]], ...] = ()  # Name, whether of dates, and texts.
    equal: Codes | None = None  # Equal only for copies.


def columns_and_index(X: Any) -> Columns:
    """A pandas frame may keep its customers or its dates in the index."""
    columns = columns_of(X) or []
    if library_of(X) != "pandas":
        return columns
    levels = (X.index.get_level_values(level) for level in range(X.index.nlevels))
    named = [("index" if cells.name is None else name_of(cells.name), cells) for cells in levels]
    return columns + [
        (name, cells.to_series()) for name, cells in named if name not in dict(columns)
    ]


def relations_in(X: Any, y: Array, groups: Any, count: int, seed: int) -> Relations:
    """By the rules of `neural train`: `groups` or owners, copies, and an order in time."""
    columns = columns_and_index(X)
    if groups is None:
        candidates = {name: cells for name, cells in columns if _may_hold_owners(name, cells)}
    else:
        name = getattr(groups, "name", None)
        candidates = {name if isinstance(name, str) and name else "group": groups}
    codes = {name: _groups_of(cells) for name, cells in candidates.items()}
    dates = {name: days for name, cells in columns if (days := as_dates(cells)) is not None}
    ordered = times_in_order(columns, dates)
    inputs = _inputs_of(X, columns_of(X) or [], set(dates))
    held, duplicates, owners = _core.hold_out_related_rows(
        inputs.values,
        inputs.columns,
        _codes_of(y),
        np.full(len(y), MISSING, np.int32) if inputs.equal is None else inputs.equal,
        [(name, groups is not None, own) for name, own in codes.items()],
        next(iter(ordered.values()), None),
        count,
        seed,
    )
    marks: dict[str, Array] = {
        _core.GROUP_MARK + name: np.where(codes[name] < 0, np.nan, codes[name]) for name in owners
    }
    if len(duplicates):
        marks[_core.DUPLICATES_COLUMN] = duplicates
    for name in [name for name in (*ordered, *dates) if name in dates][:1]:
        marks[_core.TIME_MARK + name] = dates[name]
    return Relations(held.view(np.bool_) if len(held) else None, marks)


def _categories_of(cells: Any) -> Categories:
    try:
        return categorize("X", cells)
    except (TypeError, ValueError):  # Lists, dates and other objects are equal if they print alike.
        codes, values = categorize("X", [repr(cell) for cell in cells])
        return Categories(codes, list(range(len(values))))


def _codes_of(cells: Any) -> Codes:
    return np.ascontiguousarray(_categories_of(cells).codes)


def _groups_of(cells: Any) -> Codes:
    """All spellings of one group get one code."""
    codes, values = _categories_of(cells)
    merged = {"": MISSING}
    of_value = [merged.setdefault(_core.group_name(name_of(v)), len(merged) - 1) for v in values]
    return np.array([*of_value, MISSING], np.int32)[codes]


def _may_hold_owners(name: str, cells: Any) -> bool:
    if not _core.names_an_owner(name):
        return False
    codes, values = _categories_of(cells)
    first = codes[codes != MISSING][:_FIRST_CELLS]
    return _core.may_hold_owners(name, [name_of(values[code]) for code in first])


def _inputs_of_columns(columns: list[tuple[str, Categories]], dates: set[str]) -> _Inputs:
    def texts_of(values: list[Any]) -> list[str]:
        are_texts = all(isinstance(value, str) for value in values)
        return [name_of(value) for value in values] if are_texts else []

    if not columns:
        return _Inputs()
    matrix = np.stack([own.codes for _, own in columns], axis=1).astype(np.float32)
    matrix[matrix == MISSING] = np.nan
    described = ((name, name in dates, texts_of(own.values)) for name, own in columns)
    return _Inputs(matrix, tuple(described))


def _inputs_of(X: Any, columns: Columns, dates: set[str]) -> _Inputs:
    if columns:
        coded = [(name, _categories_of(cells)) for name, cells in columns]
        # An id differs even between copies.
        kept = [
            (name, own)
            for name, own in coded
            if not (name.lower().endswith("id") and len(own.values) == len(own.codes))
        ]
        return _inputs_of_columns(kept, dates)
    if is_sparse(X):
        if X.shape[0] * X.shape[1] > _MOST_DENSE_VALUES:
            return _Inputs(equal=_codes_of(X @ np.random.default_rng(0).random(X.shape[1])))
        X = X.toarray()
    is_listed_numbers = isinstance(X, list | tuple) and np.asarray(X[:1]).dtype.kind in "biuf"
    array = np.asarray(X, None if hasattr(X, "dtype") or is_listed_numbers else object)
    if array.ndim == 1:
        only = _categories_of(array)
        inputs = _inputs_of_columns([("", only)], dates)
        return inputs._replace(equal=np.ascontiguousarray(only.codes))
    array = array.reshape(len(array), -1)
    if array.dtype.kind not in "biuf":
        return _inputs_of_columns([("", _categories_of(cells)) for cells in array.T], dates)
    return _Inputs(np.ascontiguousarray(array, np.float32))
