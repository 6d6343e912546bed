"""Data frames as the engine reads them: by Arrow's C interface, with or without pyarrow."""

import json
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from ._arrays import Array, as_array, as_floats, is_missing, library_of
from ._categories import Categories, categorize, categorize_text, name_of
from ._files import Table as Table
from ._files import with_local_times
from ._messages import Error

Columns = list[tuple[str, Any]]

# Bounds what is converted at once, and how long Ctrl-C waits.
_CHUNK_ROWS = 1 << 17
_ARROW_FORMATS = dict(
    zip(
        ["f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"],
        "efgcsilCSIL",
        strict=True,
    )
)
_ARROW_TIME_UNITS = {"s": "s", "ms": "m", "us": "u", "ns": "n"}


class Block(NamedTuple):
    """Columns of one type, for the extension to describe as Arrow arrays."""

    names: list[str]
    format: str  # Arrow's name for the type of `values`.
    values: Array  # Without gaps: (columns, rows), or for lists (1, rows, items).
    words: list[str] | None = None  # What `values` are indices into; -1 is missing.


def is_table(value: Any) -> bool:
    library = library_of(value)
    if library == "polars" and hasattr(value, "collect"):
        raise TypeError("A Polars LazyFrame holds no rows yet. Pass its collect().")
    if library == "pandas":
        return bool(value.ndim == 2)
    if hasattr(value, "__arrow_c_stream__"):
        return any(hasattr(value, name) for name in ("columns", "schema"))
    return isinstance(value, Mapping) or (library != "" and hasattr(value, "columns"))


def columns_of(table: Any) -> Columns | None:
    """The named columns of a pandas, Polars or Arrow table or of a dict; None for anything else."""
    if not is_table(table):
        return None
    if hasattr(table, "get_columns"):
        return [(column.name, column) for column in table.get_columns()]
    if hasattr(table, "column_names"):
        return list(zip(table.column_names, table.columns, strict=True))
    return [(name_of(name), column) for name, column in table.items()]


def table_of(frame: Any, name: str = "the table") -> Table:
    """`frame` is anything that `is_table`."""
    # pandas' own stream needs pyarrow, and fails on a column of mixed types, used or not.
    if library_of(frame) == "pandas":
        starts = range(0, max(1, len(frame)), _CHUNK_ROWS)
        chunks = (frame.iloc[i : i + _CHUNK_ROWS] if len(starts) > 1 else frame for i in starts)
        blocks = (list(_pandas_blocks(chunk)) for chunk in chunks)
        return Table(name_of(name), blocks, len(frame), int(frame.size))
    if library_of(frame) == "pyarrow" and hasattr(frame, "set_column"):
        frame = with_local_times(frame)
    if hasattr(frame, "__arrow_c_stream__"):
        rows, width = getattr(frame, "shape", (0, 0)) if library_of(frame) else (0, 0)
        return Table(name_of(name), iter([frame.__arrow_c_stream__()]), rows, rows * width)
    columns = [(n, c if library_of(c) else _as_cells(n, c)) for n, c in columns_of(frame) or []]
    if len({len(column) for _, column in columns}) > 1:
        counts = ", ".join(f"{heading} has {len(column):,}" for heading, column in columns)
        raise Error(f"The columns differ in their number of rows: {counts}.")
    rows = len(columns[0][1]) if columns else 0
    values = sum(c.size if isinstance(c, np.ndarray) else rows for _, c in columns)
    return Table(name_of(name), _chunks(columns, rows), rows, values)


def _pandas_blocks(frame: Any) -> Iterator[Block]:
    """Neighbouring columns of floats go together, as pandas is slow to hand out each."""
    names, begin = [name_of(name) for name in frame.columns.tolist()], 0
    for dtype, run in groupby(frame.dtypes.tolist()):
        end = begin + len(list(run))
        if end - begin > 4 and isinstance(dtype, np.dtype) and dtype.kind == "f":
            yield _numbers(names[begin:end], frame.iloc[:, begin:end].to_numpy().T)
        else:
            yield from (_block(names[i], frame.iloc[:, i]) for i in range(begin, end))
        begin = end


def _chunks(columns: Columns, rows: int) -> Iterator[list[Block]]:
    for start in range(0, max(1, rows), _CHUNK_ROWS):
        part = slice(start, start + _CHUNK_ROWS)
        yield [_block(name, c.iloc[part] if hasattr(c, "iloc") else c[part]) for name, c in columns]


def _as_cells(name: str, column: Any) -> Array:
    try:
        return as_array(name, column)
    except ValueError:  # Lists of several lengths matter only if they are the scores.
        if isinstance(column, np.ma.MaskedArray):
            raise
        return np.fromiter(column, object, len(column))


def _block(name: str, column: Any) -> Block:
    if (texts := categorize_text(column)) is None:
        array = _as_cells(name, column)
        kind = array.dtype.kind
        if array.ndim == 1 and kind in "Mm":
            return _times(name, array)
        if array.ndim <= 2 and (kind in "iuf" or array.dtype.name == "bfloat16"):
            return _numbers([name], array[None])
        if array.ndim == 2 and kind == "b":
            return _numbers([name], array[None].view(np.uint8))
        texts = _categorize_cells(name, array)
    words = [name_of(value) for value in texts.values]
    return Block([name], "i", np.ascontiguousarray(texts.codes[None], np.int32), words)


def _numbers(names: list[str], values: Array) -> Block:
    if values.dtype.str[1:] not in _ARROW_FORMATS or not values.dtype.isnative:
        values = as_floats(names[0], values)
    return Block(names, _ARROW_FORMATS[values.dtype.str[1:]], np.ascontiguousarray(values))


def _times(name: str, times: Array) -> Block:
    unit = np.datetime_data(times.dtype)[0]
    unit = unit if unit in _ARROW_TIME_UNITS else "s"
    ticks = np.ascontiguousarray(times, f"{times.dtype.kind}8[{unit}]").view(np.int64)
    letter = _ARROW_TIME_UNITS[unit]
    return Block([name], f"ts{letter}:" if times.dtype.kind == "M" else f"tD{letter}", ticks[None])


def _categorize_cells(name: str, array: Array) -> Categories:
    """Lists and records become JSON, as they would be in a CSV file."""
    if array.ndim == 1 and array.dtype.kind != "O":
        return categorize(name, array)
    return categorize(name, np.fromiter(map(_plain_cell, array), object, len(array)))


def _plain_part(part: Any) -> object:
    """What JSON can hold of an array, or of a client's object for a language model's reply."""
    if hasattr(part, "model_dump"):
        return part.model_dump(mode="json")
    return getattr(part, "tolist", part.__str__)()


def _plain_cell(cell: object) -> object:
    if isinstance(cell, dict | list | tuple | np.ndarray) or hasattr(cell, "model_dump"):
        return json.dumps(cell, default=_plain_part)
    return None if is_missing(cell) else name_of(cell)
