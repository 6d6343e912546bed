"""Parquet and Feather files, which the engine has pyarrow decode."""

import io
import mmap
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any, NamedTuple

from . import _core
from ._messages import Error, optional_import

_VALUES_IN_BATCH = 1 << 19
# The engine tells from the first rows which columns it needs.
_VALUES_IN_FIRST_BATCH = 1 << 16
_IDLE_ZEROS = r"(?:(\.\d*[1-9])0*|\.0+)([-+])"  # In the seconds, before the offset.


class Allowance:
    """What the engine allows whoever decodes a file. It tells so as it reads."""

    def __init__(self) -> None:
        self.unused: set[int] = set()  # The positions of columns that later parts may leave null.
        self.may_use_thread = False


class Table(NamedTuple):
    """What TableOf takes in the extension."""

    name: str
    parts: Iterator[object]  # Runs of rows: each the capsule of an Arrow stream, or Blocks.
    rows: int = 0  # If known, as is the next.
    values: int = 0
    allowance: Allowance | None = None


def read_parquet(file: _core.File) -> Table:
    with optional_import(f"Reading {file.name}", "formats"):
        import pyarrow.parquet
    with decoding(file, "a Parquet file"):
        source = _Seekable(file) if file.path is None else pyarrow.OSFile(file.path)
        parquet = pyarrow.parquet.ParquetFile(
            source, buffer_size=1 << 16, pre_buffer=False, page_checksum_verification=True
        )
        rows, columns = parquet.metadata.num_rows, parquet.metadata.num_columns
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        values = sum(group.column(i).num_values for group in groups for i in range(columns))
        schema = parquet.schema_arrow
    file.check_values(values)
    allowance = Allowance()
    batches = _used_columns(parquet, max(1, values // max(1, rows)), allowance.unused)
    parts = _streams(file, "a Parquet file", schema, _ahead(batches, allowance), lambda: rows)
    return Table(file.name, parts, rows, allowance=allowance)


def read_feather(file: _core.File) -> Table:
    with optional_import(f"Reading {file.name}", "formats"):
        import pyarrow.ipc
    source = _Source(file)

    def open_batches() -> tuple[Any, Iterator[Any]]:
        options = pyarrow.ipc.IpcReadOptions(use_threads=False)
        if file.read_at(0, 6) != b"ARROW1":
            stream = pyarrow.ipc.open_stream(source.open(), options=options)
            return stream.schema, _validated(file, stream)
        reader = pyarrow.ipc.open_file(source.open(), options=options)
        return reader.schema, _validated(
            file, map(reader.get_batch, range(reader.num_record_batches))
        )

    def count_rows() -> int:
        return sum(batch.num_rows for batch in open_batches()[1])

    with decoding(file, "an Arrow file"):
        schema, batches = open_batches()
    return Table(
        file.name, _streams(file, "an Arrow file", schema, source.releasing(batches), count_rows)
    )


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


class _Source:
    """An Arrow file for pyarrow. A plain one is mapped, so that its bytes are never copied."""

    def __init__(self, file: _core.File) -> None:
        self._file = file
        self._pages: mmap.mmap | None = None
        if file.path is not None:
            with suppress(OSError), open(file.path, "rb") as plain:  # Not every disk can map.
                self._pages = mmap.mmap(plain.fileno(), 0, access=mmap.ACCESS_READ)

    def open(self) -> Any:
        import pyarrow

        return _Seekable(self._file) if self._pages is None else pyarrow.BufferReader(self._pages)

    def releasing(self, batches: Iterator[Any]) -> Iterator[Any]:
        """Pages that were read would otherwise count as this process's memory."""
        for batch in batches:
            yield batch
            if self._pages is not None:
                self._pages.madvise(mmap.MADV_DONTNEED)


def _ahead(batches: Iterator[Any], allowance: Allowance) -> Iterator[Any]:
    """Decodes each batch on a thread, while the engine has the one before."""
    # The first one tells which columns the others need.
    yield from islice(batches, 1)
    if not allowance.may_use_thread:
        yield from batches
        return
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(lambda: next(batches, None))
        while (batch := coming.result()) is not None:
            coming = thread.submit(lambda: next(batches, None))
            yield batch


def _used_columns(parquet: Any, row_values: int, unused: set[int]) -> Iterator[Any]:
    """The file's batches, with nulls for the columns that are `unused` by then."""
    import pyarrow

    names = parquet.schema_arrow.names
    # pyarrow picks columns by name, and takes a dot for a path.
    can_pick = len(set(names)) == len(names) and not any(
        name.rpartition(".")[0] in names for name in names if "." in name
    )
    done, batch_values = 0, _VALUES_IN_FIRST_BATCH
    while done < parquet.metadata.num_rows:
        skipped = set(unused) if can_pick and len(unused) < len(names) else set()
        wanted = [name for i, name in enumerate(names) if i not in skipped] if skipped else None
        before, unused_before = done, len(unused)
        batches = _batches_from(parquet, done, 1 + batch_values // row_values, wanted)
        for batch in batches:
            read, nulls = iter(batch.columns), pyarrow.nulls(batch.num_rows)
            columns = [nulls if i in skipped else next(read) for i in range(len(names))]
            yield pyarrow.RecordBatch.from_arrays(columns, names) if skipped else batch
            done += batch.num_rows
            if batch_values < _VALUES_IN_BATCH or (can_pick and len(unused) > unused_before):
                break
        batches.close()
        if done == before:
            raise OSError("it holds fewer rows than it says")
        batch_values = _VALUES_IN_BATCH


def _batches_from(
    parquet: Any, first_row: int, batch_rows: int, columns: list[str] | None
) -> Generator[Any, None, None]:
    """Reading can begin only with a row group, so its rows before `first_row` are dropped."""
    groups: list[Any] = []
    for group in range(parquet.num_row_groups):
        rows = parquet.metadata.row_group(group).num_rows
        if groups or first_row < rows:
            groups.append(group)
        else:
            first_row -= rows
    for batch in parquet.iter_batches(batch_rows, groups, columns, use_threads=False):
        if first_row < batch.num_rows:
            yield batch.slice(first_row)
        first_row = max(0, first_row - batch.num_rows)


def _validated(file: _core.File, batches: Iterator[Any]) -> Iterator[Any]:
    """Arrow takes a file's offsets on trust, and so would the engine."""
    values = 0
    for batch in batches:
        values += batch.num_rows * max(1, batch.num_columns)
        file.check_values(values)
        batch.validate(full=True)
        yield batch


def _streams(
    file: _core.File, kind: str, schema: Any, batches: Iterator[Any], count_rows: Callable[[], int]
) -> Iterator[object]:
    import pyarrow

    with decoding(file, kind):
        indices = _range_indices(schema, count_rows)
        yield pyarrow.Table.from_batches([], schema).__arrow_c_stream__()
        first = 0
        for batch in batches:
            table = with_local_times(pyarrow.Table.from_batches([batch]))
            for name, numbers in indices.items():
                part = numbers[first : first + batch.num_rows]
                table = table.append_column(name, pyarrow.array(part, "int64"))
            first += batch.num_rows
            yield table.__arrow_c_stream__()


def _range_indices(schema: Any, count_rows: Callable[[], int]) -> dict[str, range]:
    """pandas stores an index like 0, 1, 2, ... as its start, stop and step, not as a column.

    Each part of a partitioned frame gets the range of the whole, which says nothing of its rows.
    """
    ranges = {
        str(index["name"]): range(index["start"], index["stop"], index["step"])
        for index in (schema.pandas_metadata or {}).get("index_columns", [])
        if isinstance(index, dict) and index["name"] not in (None, *schema.names)
    }
    return {name: numbers for name, numbers in ranges.items() if len(numbers) == count_rows()}


def with_local_times(table: Any) -> Any:
    """A pyarrow table with its zoned times as the text that pandas writes, since the engine knows
    no zone but UTC."""
    for i, field in enumerate(table.schema):
        if getattr(field.type, "tz", None) not in (None, "UTC"):
            import pyarrow.compute

            text = pyarrow.compute.strftime(table.column(i), "%Y-%m-%d %H:%M:%S%Ez")
            text = pyarrow.compute.replace_substring_regex(text, _IDLE_ZEROS, r"\1\2")
            table = table.set_column(i, field.name, text)
    return table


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
