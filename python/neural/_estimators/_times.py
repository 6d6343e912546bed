"""When the rows of an estimator's input happened."""

from typing import Any

import numpy as np

from .. import _core
from .._arrays import Array
from .._categories import name_of
from .._tables import Columns

_SAMPLED_CELLS = 50


def as_dates(cells: Any) -> Array | None:
    """A column of dates, of pandas' periods, or of texts that `neural train` reads as dates."""
    if str(getattr(cells, "dtype", "")).startswith("period"):
        cells = cells.dt.start_time
    array = np.asarray(getattr(cells, "values", cells))
    if array.dtype.kind == "M":
        return array.astype("M8[s]")
    if array.dtype.kind not in "OU" or array.ndim != 1:
        return None
    # Rows from all over the column spare spelling out the whole of one that holds no dates.
    for some in array[:: 1 + len(array) // _SAMPLED_CELLS], array:
        seconds = _core.seconds_of_dates([name_of(cell) for cell in some])
        if not len(seconds):
            return None
    whole = np.nan_to_num(seconds).astype(np.int64).view("M8[s]")
    return np.where(np.isnan(seconds), np.datetime64("NaT", "s"), whole)


def times_in_order(columns: Columns, dates: dict[str, Array]) -> dict[str, Array]:
    """Of the `dates`, and of numbers such as those of a week, the ones that the rows follow."""
    times = {}
    for name, cells in columns:
        if name in dates:
            times[name] = np.where(np.isnat(dates[name]), np.nan, dates[name].view(np.int64))
            continue
        array = np.asarray(cells)
        are_numbers = array.dtype.kind in "iuf" and array.ndim == 1
        if are_numbers and _core.numbers_may_be_times(name, float(array[0]), float(array[-1])):
            times[name] = array.astype(np.float64)
    return {name: own for name, own in times.items() if _core.are_in_time_order(own)}
