"""What the arguments of `evaluate` stand for: arrays, a table, or files."""

import os
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np

from . import _core
from ._arguments import PathLike, file_path
from ._arrays import as_array, is_sparse, library_of
from ._batch import rows_of_arrays
from ._batch_job import in_order_of_rows
from ._messages import Error
from ._options import Settings
from ._tables import Table, columns_of, is_table, table_of

# The engine knows this name, and does not store it in a policy.
_UNNAMED_SCORES = "scores="
_RECORDS = "output"


def paths_of(value: Any) -> list[str] | None:
    """`value` as a list of paths, if it is one or several."""
    paths = value if isinstance(value, list | tuple) else [value]
    if paths and all(isinstance(path, str | os.PathLike) for path in paths):
        return [file_path(path) for path in paths]
    return None


@dataclass(slots=True)
class Source:
    """The arguments that give rows. Beside a table or files, all but the first name columns."""

    labels: Any
    scores: Any = None
    prediction: Any = None
    weight: Any = None
    by: Any = None
    label: str | None = None
    labels_file: PathLike | None = None
    id: Any = None
    others: dict[str, Any] = field(default_factory=dict)  # Further columns, by their keywords.

    def __post_init__(self) -> None:
        if _holds_records(self.labels) and not self.holds_values():
            self.labels = {_RECORDS: _as_objects(self.labels)}
        if self.holds_values():
            if self.label is not None or self.labels_file is not None:
                raise TypeError("label= and labels_file= go with a table or a path, not arrays.")
            if _holds_records(self.scores):
                self.scores = in_order_of_rows(self.scores, self.labels, self.id)
            if _holds_records(self.prediction):
                self.prediction = in_order_of_rows(self.prediction, self.labels, self.id)
            return
        columns = {"label": self.label, "weight": self.weight, "id": self.id, **self.others}
        for keyword, column in [*columns.items(), *(("by", name) for name in self._slicings())]:
            if not isinstance(column, str | None):
                raise TypeError(
                    f"{keyword}= must name a column, unless labels and scores are arrays too."
                )

    def holds_values(self) -> bool:
        """Whether the arguments are arrays, and not a table or path with its columns' names."""
        scores = self.scores
        if isinstance(scores, (list, tuple)):
            names_scores = bool(scores) and all(isinstance(name, str) for name in scores)
        else:
            names_scores = scores is None or isinstance(scores, str)
        return not (names_scores and isinstance(self.prediction, str | None))

    def holds_replies(self) -> bool:
        return _holds_records(self.scores) or _holds_records(self.prediction)

    def name_of(self, keyword: str) -> str | None:
        """The name of the column of `by`, `id` or one of the others, if it is given."""
        column = self.others[keyword] if keyword in self.others else getattr(self, keyword)
        if column is None or not self.holds_values():
            return column  # type: ignore[no-any-return]
        name = getattr(column, "name", None)
        name = name if isinstance(name, str) and name else keyword
        taken = {"label", "prediction", "weight", "score", *dict(columns_of(self.scores) or [])}
        return f"{name} argument" if name in taken else name

    def paths(self) -> list[str]:
        return [] if self.holds_values() else paths_of(self.labels) or []

    def rows(
        self,
        settings: Settings,
        name: str = "the table",
        arrays: _core.ArrayReader | None = None,
    ) -> _core.Rows:
        """For the engine to read. `arrays` remembers the classes of earlier arrays."""
        if not self.holds_values():
            return self._rows_by_name(settings, name)
        beside = self.prediction, self.id, *self.others.values()
        if (
            any(column is not None for column in beside)
            or is_table(self.scores)
            or _holds_records(self.scores)
            or settings.is_on("multilabel")
        ):
            return self._as_table(settings.is_on("multilabel"))._rows_by_name(settings, name)
        reader = arrays or _core.ArrayReader(settings.input_options())
        return rows_of_arrays(reader, self.labels, self.scores, self.weight, self.by)

    def _slicings(self) -> list[Any]:
        return list(self.by) if isinstance(self.by, list | tuple) and self.by else [self.by]

    def _rows_by_name(self, settings: Settings, name: str) -> _core.Rows:
        options = settings.input_options(
            label=self.label,
            labels_file=self.labels_file,
            scores=[self.scores] if isinstance(self.scores, str) else list(self.scores or []),
            prediction=self.prediction,
            weight=self.weight,
            by=self._slicings(),
            id=self.id,
        )
        frame = self.labels
        if isinstance(frame, Table):
            return _core.rows_of_table(frame, options)
        if (paths := paths_of(frame)) is not None:
            return _core.rows_of_files(paths, options)
        if not is_table(frame):
            raise TypeError(
                "Give labels and scores, or a table, or a path; "
                f"not a {type(frame).__name__} alone."
            )
        if library_of(frame) == "pandas":
            # The index is a column only where it is asked for, or says which rows belong together.
            named = {self.label, self.weight, self.id, *self._slicings(), *self.others.values()}
            named &= set(frame.index.names)
            named |= {level for level in frame.index.names if _core.names_an_owner(str(level))}
            if levels := [level for level in named - {None} if level not in frame.columns]:
                frame = frame.reset_index(levels)
        return _core.rows_of_table(table_of(frame, name), options)

    def _as_table(self, multilabel: bool) -> "Source":
        """Named score columns, predicted classes and ids are read as they would be in a file."""
        scores = columns_of(self.scores) or (
            [] if self.scores is None else [(_UNNAMED_SCORES, self.scores)]
        )
        table = dict(scores)
        if _holds_records(self.scores) and not multilabel:
            # The engine tells replies from scores by class.
            scores, table = [], {_RECORDS: _as_objects(self.scores)}
        if len(table) < len(scores):
            raise Error("Two columns of scores have the same name.")
        names: dict[str, Any] = {}
        roles = {"label": self.labels, "prediction": self.prediction, "weight": self.weight}
        if multilabel and (tags := columns_of(self.labels)):
            table |= {f"label_{tag}": column for tag, column in tags}
            del roles["label"]
        elif multilabel and self.labels is not None:
            roles["label"] = _tag_cells(self.labels)
        if multilabel and (tags := columns_of(self.prediction)):
            table |= {f"predicted_{tag}": column for tag, column in tags}
            names["prediction"] = ",".join(f"predicted_{tag}" for tag, _ in tags)
            del roles["prediction"]
        elif multilabel and self.prediction is not None:
            roles["prediction"] = _tag_cells(self.prediction)
        for keyword, column in roles.items():
            if column is not None:
                names[keyword] = keyword if keyword not in table else f"{keyword} argument"
                table[names[keyword]] = column
        for keyword, column in {"by": self.by, "id": self.id, **self.others}.items():
            if (name := self.name_of(keyword)) is not None:
                table[name] = column
        by, ids = self.name_of("by"), self.name_of("id")
        return Source(table, [name for name, _ in scores] or None, by=by, id=ids, **names)


def _holds_records(column: Any) -> bool:
    """Whether it has dicts or a client's objects, as replies are. Failures may be anything."""
    if isinstance(column, list | tuple):
        if not column or isinstance(column[0], int | float | list | tuple | np.ndarray):
            return False
    elif getattr(column, "ndim", 0) != 1 or str(getattr(column, "dtype", "")) != "object":
        return False
    return any(
        isinstance(cell, dict) or hasattr(cell, "model_dump") for cell in islice(column, 100)
    )


def _as_objects(column: Any) -> Any:
    return np.fromiter(column, object, len(column))


def unusual_column(unusual: Any) -> dict[str, Any]:
    """For `Source.others`: the flags of a model's gate, under their name in a table."""
    if isinstance(unusual, str):
        raise TypeError("unusual= takes an array. In a table, name that column 'unusual'.")
    return {} if unusual is None else {"unusual": np.asarray(unusual)}


def _tag_cells(labels: Any) -> Any:
    """A matrix of flags as it is, and each row's tags, of any number, as one cell."""
    if is_sparse(labels):
        return labels.toarray()
    is_collection = (list, tuple, set, frozenset)
    if not isinstance(labels, list | tuple) and getattr(labels, "ndim", 1) > 1:
        return as_array("labels", labels)
    rows = (
        labels.to_list()
        if hasattr(labels, "to_list")
        else getattr(labels, "to_pylist", labels.__iter__)()
    )
    return np.fromiter(
        (list(row) if isinstance(row, is_collection) else row for row in rows), object
    )
