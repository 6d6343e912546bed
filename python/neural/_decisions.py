"""What applying a policy gives."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import Any

import numpy as np

from . import _core
from ._arrays import Array, Floats, library_of
from ._categories import Codes, values_of_classes
from ._pickling import public

_Kind = _core.DecisionColumnKind
Column = tuple[str, _core.DecisionColumnKind, list[str], Codes, Floats]


@public
class Decisions(dict[str, Any]):
    """The columns that `neural apply` writes, by name or as attributes. Data frames take it.

    Each is an array, or for rows from pandas a Series with their index.
    """

    def to_frame(self) -> Any:
        """The same columns as a pandas DataFrame."""
        import pandas as pd

        return pd.DataFrame(dict(self))

    def _repr_html_(self) -> str | None:
        return self.to_frame()._repr_html_() if find_spec("pandas") else None

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"There is no column {name!r}, only {', '.join(self)}.")
        return self[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(name for name in self if name.isidentifier())]


def decisions_of(columns: Sequence[Column], rows: Any, given: Mapping[str, Any]) -> Decisions:
    """`rows` is what was decided, and `given` holds the arrays that came beside it, by name."""
    decisions = Decisions()
    for name, kind, words, codes, numbers in columns:
        if kind == _Kind.COPIED:
            original = given[name] if name in given else _column_of(rows, name)
            cells = np.array(words, dtype=object) if original is None else _as_it_came(original)
        elif kind == _Kind.NUMBER:
            cells = numbers
        elif kind == _Kind.FLAG:
            cells = codes.astype(np.uint8)
        else:
            values = values_of_classes(words) if kind == _Kind.CLASS else np.array(words, str)
            cells = _looked_up(values, codes)
        decisions[name] = cells
    if library_of(rows) != "pandas":
        return decisions
    import pandas as pd

    return Decisions(
        {name: pd.Series(cells, rows.index, name=name) for name, cells in decisions.items()}
    )


def _looked_up(values: Array, codes: Codes) -> Array:
    """The code -1 stands for None."""
    if (codes < 0).any():
        values = np.array([*values.tolist(), None], dtype=object)
    return values[codes]


def _column_of(rows: Any, name: str) -> Any:
    """None for a file or a stream, whose cells come back as text."""
    if library_of(rows) == "pandas" and name in rows.index.names and name not in rows:
        return rows.index.get_level_values(name)
    if isinstance(rows, Mapping):
        return rows.get(name)
    names = getattr(rows, "column_names", None) if library_of(rows) == "pyarrow" else None
    names = getattr(rows, "columns", ()) if names is None else names
    return next((rows[own] for own in names if str(own) == name), None)


def _as_it_came(column: Any) -> Any:
    if library_of(column) == "pandas":
        is_numpy = isinstance(column.dtype, np.dtype)
        return column.to_numpy(copy=True) if is_numpy else column.array.copy()
    # NumPy would make floats of whole numbers with a gap among them, and texts of a mixed list.
    gaps = getattr(column, "null_count", 0)
    if isinstance(column, list | tuple) or (gaps() if callable(gaps) else gaps):
        cells = column.to_pylist() if hasattr(column, "to_pylist") else list(column)
        if len({type(cell) for cell in cells}) > 1:
            return np.fromiter(cells, object, len(cells))
    return np.asarray(column)
