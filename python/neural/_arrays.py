"""Other libraries' arrays, tensors and columns as NumPy arrays, without a copy where possible."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def library_of(value: object) -> str:
    """Which known library `value` comes from, if any. It imports none of them."""
    kind: type = type(value)
    return _library_of_type(kind)


@lru_cache
def _library_of_type(kind: type) -> str:
    modules = {base.__module__.partition(".")[0] for base in kind.__mro__}
    return next(iter(modules & {"pandas", "polars", "pyarrow", "scipy", "torch"}), "")


def is_sparse(values: object) -> bool:
    return library_of(values) == "scipy" and hasattr(values, "toarray")


def as_array(name: str, values: Any) -> Array:
    """`values` as an array of at least one dimension. A column of lists becomes a matrix."""
    array = (
        values
        if type(values) is np.ndarray and values.dtype.kind != "O"
        else _converted(name, values)
    )
    if array.ndim == 0:
        raise TypeError(f"{name} must be an array or a column, not {type(values).__name__}.")
    if not (array.dtype.isnative and array.flags.aligned):
        return array.astype(array.dtype.newbyteorder("="))
    return array


def as_floats(name: str, values: Any) -> Array:
    """float16, float32 and float64 stay as they are; a missing value becomes NaN."""
    array = as_array(name, values)
    if array.dtype.char in "efd":
        return array
    if array.dtype.name.startswith(("bfloat", "float8")):
        return array.astype(np.float32)
    if array.dtype.kind == "O":
        cells = [np.nan if is_missing(cell) else cell for cell in array.flat]
        if not any(isinstance(cell, str | bytes) for cell in cells):
            try:
                return np.fromiter(cells, np.float64, len(cells)).reshape(array.shape)
            except (TypeError, ValueError, OverflowError) as error:
                raise ValueError(f"{name} must hold real numbers: {error}") from error
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, not values of type {array.dtype}.")
    return array.astype(np.float64)


def as_column(name: str, array: Array) -> Array:
    """One value a row, from shape (n,) or (n, 1)."""
    if array.shape[1:] not in ((), (1,)):
        raise ValueError(f"{name} must have one value a row, but its shape is {array.shape}.")
    return array if array.ndim == 1 else array[:, 0]


def as_weights(name: str, values: Any) -> Floats:
    return np.ascontiguousarray(as_column(name, as_floats(name, values)), dtype=np.float64)


def check_lengths(**arrays: Any) -> None:
    rows = {name: array.shape[0] for name, array in arrays.items() if array is not None}
    if len(set(rows.values())) > 1:
        counts = ", ".join(f"{name} has {count:,}" for name, count in rows.items())
        raise ValueError(f"Found inconsistent numbers of samples: {counts}.")


def is_missing(cell: object) -> bool:
    if isinstance(cell, float | np.floating):
        return bool(np.isnan(cell))
    return cell is None or type(cell).__name__ in ("NAType", "NaTType")


def _converted(name: str, values: Any) -> Array:
    if is_sparse(values):
        raise TypeError(f"{name} is sparse, and must be dense. Pass {name}.toarray().")
    if type(values).__module__.startswith("dask."):
        raise TypeError(
            f"{name} is a Dask collection. Use neural.dask.evaluate or apply, or compute it."
        )
    if isinstance(values, np.ma.MaskedArray) and np.ma.getmaskarray(values).any():
        raise ValueError(f"{name} has masked values. Leave out their rows, or fill them.")
    try:
        return _view(name, values)
    except (ValueError, BufferError) as error:
        raise ValueError(f"{name} cannot be read as an array: {error}") from error


def _view(name: str, values: Any) -> Array:
    library = library_of(values)
    if library == "torch":
        return _view_tensor(name, values)
    if library in ("pyarrow", "polars") and (matrix := _view_lists(library, values)) is not None:
        return matrix
    if hasattr(values, "__dlpack__") and not hasattr(values, "__array__"):
        return np.from_dlpack(values)
    array = np.asarray(values)
    if array.dtype.kind == "O" and array.ndim == 1 and len(array) > 0:
        return np.asarray(array.tolist()) if isinstance(array[0], list | np.ndarray) else array
    return array


def _view_tensor(name: str, tensor: Any) -> Array:
    if tensor.device.type != "cpu":
        raise TypeError(f"{name} is on the device {tensor.device}. Pass {name}.cpu().")
    if str(tensor.dtype).startswith(("torch.bfloat", "torch.float8")):
        tensor = tensor.float()  # NumPy has no such types.
    return np.asarray(tensor.numpy(force=True))


def _view_lists(library: str, column: Any) -> Array | None:
    """An Arrow or Polars column of lists of one length, as a matrix; None for anything else."""
    if library == "polars":
        if not str(getattr(column, "dtype", "")).startswith("List") or column.null_count():
            return None
        lengths = np.asarray(column.list.len())
    else:
        if "list<" not in str(getattr(column, "type", "")).partition(":")[0] or column.null_count:
            return None
        if hasattr(column, "chunks"):
            column = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
        lengths = np.asarray(column.value_lengths())
    if len(lengths) == 0 or lengths[0] == 0 or (lengths != lengths[0]).any():
        return None
    if library == "polars":
        return np.asarray(column.list.to_array(int(lengths[0])))
    return np.asarray(column.flatten()).reshape(len(lengths), -1)
