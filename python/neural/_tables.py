"""Data frames and Parquet files as columns for the engine's reader, some rows at a time."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ._arrays import Array, as_array, as_floats, is_missing, library_of
from ._categories import Categories, Codes, categorize, categorize_text, name_of
from ._messages import optional_import

# A name, and then either numbers, or codes and the texts that they stand for.
EngineColumn = tuple[str, Array | None, Codes | None, list[str]]
Columns = list[tuple[str, Any]]

# Bounds what is converted at once, and how long Ctrl-C waits.
_CHUNK_ROWS = 1 << 17
_LARGEST_EXACT_INTEGER = 2**53


def columns_of(table: Any) -> Columns | None:
    """The named columns of a pandas, Polars or Arrow table or of a dict; None for anything else."""
    library = library_of(table)
    if library == "polars" and hasattr(table, "collect"):
        raise TypeError("A Polars LazyFrame holds no rows yet. Pass its collect().")
    if isinstance(table, Mapping) or (library == "pandas" and table.ndim == 2):
        return [(name_of(name), column) for name, column in table.items()]
    if library == "polars" and hasattr(table, "get_columns"):
        return [(column.name, column) for column in table.get_columns()]
    if library == "pyarrow" and hasattr(table, "column_names"):
        return list(zip(table.column_names, table.columns, strict=True))
    return None


def engine_chunks(tables: Iterable[Columns]) -> Iterator[list[EngineColumn]]:
    for table in tables:
        columns = [
            (name, column if library_of(column) else as_array(name, column))
            for name, column in table
        ]
        if len({len(column) for _, column in columns}) > 1:
            counts = ", ".join(f"{name} has {len(column):,}" for name, column in columns)
            raise ValueError(f"The columns differ in their number of rows: {counts}.")
        for start in range(0, len(columns[0][1]) if columns else 0, _CHUNK_ROWS):
            rows = slice(start, start + _CHUNK_ROWS)
            yield [_engine_column(name, getattr(c, "iloc", c)[rows]) for name, c in columns]


def is_parquet(path: str) -> bool:
    """Whether the path is a Parquet file, or a folder with some. It reads from no pipe."""
    if os.path.isdir(path):
        return next(Path(path).rglob("*.parquet"), None) is not None
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return False
    with open(path, "rb") as file:
        return file.read(4) == b"PAR1"


class ParquetFile:
    """One file of a data set. It pickles, and opens the file only when it is read."""

    def __init__(self, fragment: Any, schema: Any) -> None:
        self.path: str = fragment.path
        self._fragment = fragment
        self._schema = schema

    def has_rows(self) -> bool:
        return bool(self._fragment.count_rows())

    def __iter__(self) -> Iterator[Columns]:
        batches = self._fragment.to_batches(self._schema, batch_size=_CHUNK_ROWS, batch_readahead=1)
        return (columns_of(batch) or [] for batch in batches)


def parquet_files(paths: Iterable[str]) -> list[ParquetFile]:
    """A folder stands for the files under it, and a subfolder named key=value for a column."""
    with optional_import("Reading Parquet", "parquet"):
        import pyarrow.dataset

    files = []
    for path in paths:
        data_set = pyarrow.dataset.dataset(path, format="parquet", partitioning="hive")
        for fragment in data_set.get_fragments():
            # By the file's own types: those of the first file could round its scores.
            own = fragment.physical_schema
            keys = pyarrow.dataset.get_partition_keys(fragment.partition_expression)
            added = [data_set.schema.field(key) for key in keys if key not in own.names]
            files.append(ParquetFile(fragment, pyarrow.schema([*own, *added])))
    return files


def _engine_column(name: str, column: Any) -> EngineColumn:
    texts = categorize_text(column)
    if texts is None:
        try:
            array = as_array(name, column)
        except ValueError:  # Lists of several lengths, which matter only if they are the scores.
            array = np.asarray(column, dtype=object)
        if _holds_numbers(array):
            return name, as_floats(name, array), None, []
        texts = _categorize_cells(name, array)
    return name, None, texts.codes, [name_of(value) for value in texts.values]


def _holds_numbers(array: Array) -> bool:
    if array.ndim > 2:
        return False
    if array.dtype.kind in "iu" and array.size > 0:
        return max(-int(array.min()), int(array.max())) <= _LARGEST_EXACT_INTEGER
    if array.dtype.kind == "b":
        return array.ndim == 2
    return array.dtype.kind == "f" or array.dtype.name == "bfloat16"


def _categorize_cells(name: str, array: Array) -> Categories:
    """Lists and records become JSON, as they would be in a CSV file."""
    if array.ndim == 1 and array.dtype.kind != "O":
        return categorize(name, array)
    return categorize(name, np.fromiter(map(_plain_cell, array), object, len(array)))


def _plain_cell(cell: object) -> object:
    if isinstance(cell, dict | list | tuple | np.ndarray):
        return json.dumps(cell, default=lambda part: getattr(part, "tolist", part.__str__)())
    return None if is_missing(cell) else name_of(cell)
