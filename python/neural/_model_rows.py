"""Between a model file, which knows columns and classes as text, and Python's values."""

from collections.abc import Sequence

import numpy as np

from . import _core
from ._arrays import Array, as_column, as_floats
from ._categories import categorize, name_of
from ._messages import listed
from ._tables import Columns


def values_of_classes(names: Sequence[str]) -> Array:
    """Integers or booleans where all names spell one, so that they compare equal to labels."""
    if {name.lower() for name in names} == {"false", "true"}:
        return np.array([name.lower() == "true" for name in names])
    if all(name.removeprefix("-").isdecimal() and str(int(name)) == name for name in names):
        return np.array([int(name) for name in names])
    return np.array(names, dtype=object)


def rows_by_name(columns: Sequence[_core.InputColumn], table: Columns) -> Array:
    """The raw rows that a model takes, from a table with its columns in any order."""
    found = [_find(column.name, table) for column in columns]
    if missing := [
        column.name for column, values in zip(columns, found, strict=True) if not values
    ]:
        raise ValueError(f"X lacks columns that the model takes: {listed(missing)}.")
    rows = []
    for column, values in zip(columns, found, strict=True):
        if len(values) > 1:
            raise ValueError(f"X has {len(values)} columns named {column.name!r}.")
        if column.is_text:
            texts = categorize(column.name, values[0])
            numbers = [_number_of_text(column, value) for value in texts.values]
            rows.append(np.array([*numbers, np.nan])[texts.codes])
        else:
            rows.append(as_column(column.name, as_floats(column.name, values[0])))
    return np.stack(rows, axis=1, dtype=np.float32)


def _find(name: str, table: Columns) -> list[object]:
    exact = [values for heading, values in table if heading == name]
    return exact or [values for heading, values in table if heading.strip().lower() == name.lower()]


def _number_of_text(column: _core.InputColumn, value: object) -> float:
    # A frame may have parsed what was text in the training file: TRUE, say, or 1.0.
    spellings = [name_of(value).strip()]
    if not isinstance(value, str | bytes):
        spellings += [str(value), str(value).upper()]
    numbers = [column.value_of(text) for text in spellings]
    return next((number for number in numbers if number >= 0), numbers[0])
