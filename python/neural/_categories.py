"""A column of labels as its distinct values and a small number for each row."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._arrays import Array, as_array, as_column, is_missing, library_of

Codes = NDArray[np.int32]
MISSING = -1

# Integers within so narrow a range are looked up in a table, which beats sorting them.
_TABLE_SIZE = 1 << 16


class Categories(NamedTuple):
    codes: Codes  # Indices into `values`, or MISSING.
    values: list[Any]  # Plain Python values that each occur, in no promised order.

    def recoded(self, codes_of_values: list[int]) -> Codes:
        """The rows with other codes for the values. Missing stays missing."""
        if codes_of_values == list(range(len(codes_of_values))):
            return self.codes
        return np.array([*codes_of_values, MISSING], np.int32)[self.codes]


def name_of(value: object) -> str:
    """The class that a value stands for, as the command names it: 1.0 is "1", True is "true"."""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    text = value if isinstance(value, bytes) else str(value).encode(errors="backslashreplace")
    return text.decode(errors="backslashreplace")


def values_of_classes(names: Sequence[str]) -> Array:
    """Integers or booleans where all names spell one, so that they compare equal to labels."""
    if {name.lower() for name in names} == {"false", "true"}:
        return np.array([name.lower() == "true" for name in names])
    if all(name.removeprefix("-").isdecimal() and str(int(name)) == name for name in names):
        return np.array([int(name) for name in names])
    return np.array(names, dtype=object)


def categorize_text(column: Any) -> Categories | None:
    """A data frame's column of text or categories, by that library's fast code; else None."""
    if not (library := library_of(column)):
        return None
    kind = str(getattr(column, "type" if library == "pyarrow" else "dtype", "")).lower()
    if not kind.startswith(("str", "large_string", "categor", "dictionary", "enum")):
        return None
    if kind.startswith("struct"):
        return None
    if library == "pandas":
        codes, values = column.factorize()
        return Categories(codes.astype(np.int32), values.tolist())
    if library == "polars":
        import polars as pl

        text = column.cast(pl.String)
        values = text.drop_nulls().unique(maintain_order=True)
        codes = text.cast(pl.Enum(values)).to_physical().cast(pl.Int32).fill_null(MISSING)
        return Categories(np.asarray(codes), values.to_list())
    if library == "pyarrow":
        import pyarrow as pa

        plain = column.cast(column.type.value_type) if kind.startswith("dictionary") else column
        encoded = pa.chunked_array([plain]).dictionary_encode().combine_chunks()
        codes = encoded.indices.fill_null(MISSING)
        return Categories(np.asarray(codes, np.int32), encoded.dictionary.to_pylist())
    return None


def categorize(name: str, column: Any) -> Categories:
    if (text := categorize_text(column)) is not None:
        return text
    array = as_column(name, as_array(name, column))
    if array.dtype.kind == "O":
        return _categorize_objects(name, array)
    if array.dtype.kind in "biu" and len(array) > 0:
        lowest, highest = int(array.min()), int(array.max())
        if highest - lowest < _TABLE_SIZE and highest < 2**63:
            return _categorize_range(array, lowest, highest)
    values, codes = np.unique(array, return_inverse=True)
    return _without_missing(Categories(codes.astype(np.int32), values.tolist()))


def _categorize_range(array: Array, lowest: int, highest: int) -> Categories:
    offsets = array.astype(np.int64, copy=False)
    if lowest != 0:
        offsets = offsets - lowest
    occurs = np.bincount(offsets, minlength=highest - lowest + 1) > 0
    codes = offsets if occurs.all() else (np.cumsum(occurs, dtype=np.int32) - 1)[offsets]
    values = (np.flatnonzero(occurs) + lowest).astype(array.dtype)
    return Categories(codes.astype(np.int32, copy=False), values.tolist())


def _categorize_objects(name: str, array: Array) -> Categories:
    cells = array.tolist()
    try:
        index = {value: code for code, value in enumerate(dict.fromkeys(cells))}
    except TypeError as error:
        raise TypeError(f"{name} must hold numbers or text: {error}") from error
    codes = np.fromiter(map(index.__getitem__, cells), np.int32, len(cells))
    values = [value.item() if isinstance(value, np.generic) else value for value in index]
    return _without_missing(Categories(codes, values))


def _without_missing(categories: Categories) -> Categories:
    kept: list[Any] = []
    codes = []
    for value in categories.values:
        codes.append(MISSING if is_missing(value) else len(kept))
        if codes[-1] != MISSING:
            kept.append(value)
    return Categories(categories.recoded(codes), kept)
