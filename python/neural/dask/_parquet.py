"""Parquet files as parts that a worker reads."""

from collections.abc import Iterable, Iterator
from typing import Any

from .._categories import name_of
from .._messages import optional_import
from .._tables import Table


class ParquetFile:
    """One file of a data set. It pickles, and opens the file only when it is read."""

    def __init__(self, fragment: Any, schema: Any) -> None:
        self._fragment = fragment
        self._schema = schema
        self.name = name_of(fragment.path)

    def __len__(self) -> int:
        return int(self._fragment.count_rows())

    def table(self) -> Table:
        batches = self._fragment.to_batches(self._schema, batch_readahead=1)
        return Table(self.name, (b.__arrow_c_stream__() for b in batches))

    def frame(self) -> Any:
        return _frame_of(self._fragment.to_table(schema=self._schema, use_threads=False))

    def frame_of_no_rows(self) -> Any:
        return _frame_of(self._schema.empty_table())


def _frame_of(table: Any) -> Any:
    """With Arrow's own types: NumPy's would make floats of whole numbers that have a gap."""
    import pandas as pd

    return table.to_pandas(types_mapper=pd.ArrowDtype, ignore_metadata=True)


def parquet_files(paths: Iterable[str]) -> Iterator[ParquetFile]:
    """Through pyarrow's data sets, since the paths may be those of a remote store."""
    with optional_import("Reading Parquet", "parquet"):
        import pyarrow.dataset

    for path in paths:
        data_set = pyarrow.dataset.dataset(path, format="parquet", partitioning="hive")
        for fragment in data_set.get_fragments():
            # By the file's own types: those of the first file could round its scores.
            own = fragment.physical_schema
            keys = pyarrow.dataset.get_partition_keys(fragment.partition_expression)
            added = [data_set.schema.field(key) for key in keys if key not in own.names]
            yield ParquetFile(fragment, pyarrow.schema([*own, *added]))
