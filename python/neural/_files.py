"""Parquet and Feather files, which the engine has pyarrow decode."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from . import _core
from ._messages import Error, optional_import
from ._tables import Table

_VALUES_IN_BATCH = 1 << 21


def read_parquet(file: _core.File) -> Table:
    with optional_import(f"Reading {file.name}", "formats"):
        import pyarrow.parquet

    with decoding(file, "a Parquet file"):
        parquet = pyarrow.parquet.ParquetFile(
            _Seekable(file), buffer_size=1 << 18, pre_buffer=False, page_checksum_verification=True
        )
        rows, columns = parquet.metadata.num_rows, parquet.metadata.num_columns
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        values = sum(group.column(i).num_values for group in groups for i in range(columns))
    file.check_values(values)
    batch_rows = 1 + _VALUES_IN_BATCH * rows // max(1, values)
    batches = parquet.iter_batches(batch_rows, use_threads=False)
    return Table(file.name, _streams(file, "a Parquet file", parquet, batches), rows)


def read_feather(file: _core.File) -> Table:
    with optional_import(f"Reading {file.name}", "formats"):
        import pyarrow.ipc

    options = pyarrow.ipc.IpcReadOptions(use_threads=False)
    with decoding(file, "an Arrow file"):
        if file.read_at(0, 6) == b"ARROW1":
            reader = pyarrow.ipc.open_file(_Seekable(file), options=options)
            batches = map(reader.get_batch, range(reader.num_record_batches))
        else:
            batches = reader = pyarrow.ipc.open_stream(_Seekable(file), options=options)
    return Table(file.name, _streams(file, "an Arrow file", reader, _validated(file, batches)))


@contextmanager
def decoding(file: _core.File, kind: str) -> Iterator[None]:
    """Around a library's work on the file: its failures become an Error that names the file."""
    try:
        yield
    except (Error, MemoryError, KeyboardInterrupt, GeneratorExit, SystemExit):
        raise
    except BaseException as error:  # A panic in Rust is no Exception.
        detail = str(error).strip().partition("\n")[0].rstrip(".")
        raise Error(
            f"{file.name} is {kind} that is cut off, damaged or encrypted ({detail}).",
            "Copy or write the file again.",
        ) from error


def _validated(file: _core.File, batches: Iterator[Any]) -> Iterator[Any]:
    """Arrow takes a file's offsets on trust, and so would the engine."""
    values = 0
    for batch in batches:
        values += batch.num_rows * max(1, batch.num_columns)
        file.check_values(values)
        batch.validate(full=True)
        yield batch


def _streams(file: _core.File, kind: str, reader: Any, batches: Iterator[Any]) -> Iterator[object]:
    import pyarrow

    with decoding(file, kind):
        schema = getattr(reader, "schema_arrow", None) or reader.schema
        # pandas stores an index like 0, 1, 2, ... as its start, stop and step, not as a column.
        indices = (schema.pandas_metadata or {}).get("index_columns", [])
        ranges = [
            i for i in indices if isinstance(i, dict) and i["name"] not in (None, *schema.names)
        ]
        yield schema.empty_table().__arrow_c_stream__()
        first = 0
        for batch in batches:
            table = pyarrow.Table.from_batches([batch])
            for index in ranges:
                numbers = range(index["start"], index["stop"], index["step"])
                part = numbers[first : first + batch.num_rows]
                if len(part) == batch.num_rows:
                    table = table.append_column(str(index["name"]), pyarrow.array(part, "int64"))
            first += batch.num_rows
            yield table.__arrow_c_stream__()


class _Seekable(io.RawIOBase):
    """The engine's bytes, which may come from a pipe or a packed file, as a Python file."""

    def __init__(self, file: _core.File) -> None:
        self._file, self._position = file, 0

    def readable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = (0, self._position, self._file.size)[whence] + offset
        return self._position

    def read(self, size: int = -1) -> bytes:
        data = self._file.read_at(self._position, self._file.size if size < 0 else size)
        self._position += len(data)
        return data
