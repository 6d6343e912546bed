"""What the arguments of `evaluate` stand for: arrays, a table, or files."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Any

from . import _core
from ._arguments import PathLike, file_path
from ._categories import name_of
from ._options import Settings
from ._tables import Columns, ParquetFile, columns_of, engine_chunks, is_parquet, parquet_files


def paths_of(value: Any) -> list[str] | None:
    """`value` as a list of paths, if it is one or several."""
    paths = value if isinstance(value, list | tuple) else [value]
    if paths and all(isinstance(path, str | os.PathLike) for path in paths):
        return [file_path(path) for path in paths]
    return None


@dataclass(frozen=True)
class Source:
    """The arguments that give rows. Beside a table or files, all but the first name columns."""

    labels: Any
    scores: Any = None
    prediction: Any = None
    weight: Any = None
    by: Any = None
    label: str | None = None
    labels_file: PathLike | None = None

    def __post_init__(self) -> None:
        if self.holds_values():
            if self.label is not None or self.labels_file is not None:
                raise TypeError("label= and labels_file= go with a table or a path, not arrays.")
            return
        for keyword in ("label", "weight", "by"):
            if not isinstance(getattr(self, keyword), str | None):
                raise TypeError(
                    f"{keyword}= must name a column, unless labels and scores are arrays too."
                )

    def holds_values(self) -> bool:
        """Whether the arguments are arrays, and not a table or path with its columns' names."""
        scores = self.scores if isinstance(self.scores, list | tuple) else [self.scores]
        names_scores = self.scores is None or (scores and all(isinstance(s, str) for s in scores))
        return not (names_scores and isinstance(self.prediction, str | None))

    def holds_arrays(self) -> bool:
        """Whether the values need none of the reader's rules, which go by columns' names."""
        return self.holds_values() and self.prediction is None and columns_of(self.scores) is None

    def read(self, evaluator: _core.Evaluator, settings: Settings, name: str) -> list[str]:
        """Adds the rows through the engine's readers, and returns their notes."""
        if self.holds_values():
            return self._as_table().read(evaluator, settings, name)
        options = settings.input_options(
            label=self.label,
            labels_file=None if self.labels_file is None else file_path(self.labels_file),
            scores=[self.scores] if isinstance(self.scores, str) else list(self.scores or []),
            prediction=self.prediction,
            weight=self.weight,
            by=self.by,
        )
        tables: Iterable[Columns]
        if (paths := paths_of(self.labels)) is not None:
            if not any(map(is_parquet, paths)):
                return evaluator.add_files(paths, options, settings.threads)
            tables, name = chain.from_iterable(parquet_files(paths)), ", ".join(paths)
        elif isinstance(self.labels, ParquetFile):
            tables, name = self.labels, self.labels.path
        elif (columns := columns_of(self.labels)) is not None:
            tables = [columns]
        else:
            raise TypeError(
                "Give labels and scores, or a table, or a path; "
                f"not a {type(self.labels).__name__} alone."
            )
        if self.labels_file is not None:
            raise ValueError("labels_file= does not go with a table or a Parquet file.")
        return evaluator.add_table(name_of(name), engine_chunks(tables), options, settings.threads)

    def _as_table(self) -> "Source":
        """Named score columns, or predicted classes, are read as they would be in a file."""
        scores = columns_of(self.scores) or (
            [] if self.scores is None else [("score", self.scores)]
        )
        others = {
            "label": self.labels,
            "prediction": self.prediction,
            "weight": self.weight,
            "by": self.by,
        }
        table = dict(scores)
        if len(table) < len(scores):
            raise ValueError("Two columns of scores have the same name.")
        names = {}
        for keyword, column in others.items():
            if column is not None or keyword == "label":
                names[keyword] = keyword if keyword not in table else f"{keyword} argument"
                table[names[keyword]] = column
        return Source(table, [name for name, _ in scores] or None, **names)
