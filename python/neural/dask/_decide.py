"""Decisions as a lazy Dask frame, one task for each partition or file."""

import functools
import secrets
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Self

from .. import _core
from .._arguments import PathLike, file_path
from .._categories import values_of_classes
from .._decisions import Column, decisions_of
from .._messages import from_engine, optional_import
from .._options import Settings, takes_options
from .._policy import Policy
from .._sources import Source, paths_of
from .._tables import table_of
from ._parquet import ParquetFile, parquet_files

# The columns for some rows, and warnings. It takes the rows, their name and the keywords.
_Decide = Callable[[Any, str, dict[str, Any]], tuple[list[Column], list[str]]]


@takes_options("apply")
def apply(
    policy: Policy | PathLike,
    rows: Any,
    *,
    scores: str | list[str] | None = None,
    prediction: str | None = None,
    by: str | None = None,
    id: str | None = None,
    **options: Any,
) -> Any:
    """As `Policy.apply`, on a Dask frame or on Parquet files. It gives a lazy Dask frame.

    `policy` may be the path of a policy or a model. Each row gives one row, and a frame keeps its
    partitions and its index. Each task uses one thread by default.
    """
    policy = policy if isinstance(policy, Policy) else Policy.load(policy)
    decide = functools.partial(_apply, policy, (scores, prediction, by))
    return _Job.of(decide, options | {"id": id}).frame(rows)


@takes_options("predict")
def predict(model: Any, rows: Any, *, id: str | None = None, **options: Any) -> Any:
    """As `neural predict`, on a Dask frame or on Parquet files. It gives a lazy Dask frame.

    `model` is the path of a model file, or one of this package's fitted classifiers. Each row gives
    one row, and a frame keeps its partitions and its index. Each task uses one thread by default.
    """
    is_path = paths_of(model) is not None
    classifier = _core.load_model(file_path(model)) if is_path else getattr(model, "_model", None)
    if not isinstance(classifier, _core.Classifier):
        raise TypeError("Give the path of a model file, or one of neural's fitted classifiers.")
    return _Job.of(_Predictor(classifier.to_bytes()), options | {"id": id}).frame(rows)


def _apply(
    policy: Policy, columns: tuple[Any, ...], rows: Any, name: str, options: dict[str, Any]
) -> tuple[list[Column], list[str]]:
    settings = Settings("apply", options)
    scores, prediction, by = columns
    source = Source(rows, scores, prediction, by=by, id=options["id"])
    return policy._policy.apply(source.rows(settings, name), settings.given(), settings.threads)


class _Predictor:
    """It travels as the bytes of the model's file, and a worker loads those once."""

    def __init__(self, file: bytes) -> None:
        self._file = file

    def __reduce__(self) -> tuple[Any, ...]:
        return _Predictor, (self._file,)

    @functools.cached_property
    def _classifier(self) -> _core.Classifier:
        return _core.Classifier.from_bytes(self._file)

    def __call__(
        self, rows: Any, name: str, options: dict[str, Any]
    ) -> tuple[list[Column], list[str]]:
        settings = Settings("predict", options)
        table = table_of(rows, name)
        return _core.predict_table(self._classifier, table, settings.given(), settings.threads)


@dataclass(frozen=True)
class _Job:
    """All that a task needs. A task that runs again, as after a worker's death, gives the same."""

    decide: _Decide
    options: dict[str, Any]
    seed: int  # For rows with no id.
    decided_at: str

    @classmethod
    def of(cls, decide: _Decide, options: dict[str, Any]) -> Self:
        seed = options.get("seed")
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        options = options | {"threads": options.get("threads") or 1}
        return cls(decide, options, secrets.randbits(63) if seed is None else seed, now)

    def frame(self, rows: Any) -> Any:
        with optional_import("neural.dask", "dask"):
            import dask
            import dask.dataframe

        if (paths := paths_of(rows)) is not None:
            parts = list(parquet_files(paths))
            if not parts:
                raise ValueError(f"There is no Parquet file in {', '.join(paths)}.")
            no_rows, divisions = parts[0].frame_of_no_rows(), None
        elif hasattr(rows, "npartitions") and hasattr(rows, "columns"):
            parts, no_rows = rows.to_delayed(), rows._meta
            divisions = rows.divisions if rows.known_divisions else None
        else:
            raise TypeError(
                f"Give a Dask frame or the path of Parquet files, not a {type(rows).__name__}."
            )
        meta = self.run(no_rows, 0)  # The columns and their types, which Dask must know beforehand.
        # As a task of its own, a large model is sent to each worker only once.
        job = dask.delayed(self, traverse=False, name=f"neural-job-{secrets.token_hex(8)}")
        run = dask.delayed(_Job.run)
        tasks = [run(job, part, number)[list(meta)] for number, part in enumerate(parts)]
        return dask.dataframe.from_delayed(tasks, meta, divisions, verify_meta=False)

    def run(self, part: Any, number: int) -> Any:
        is_file = isinstance(part, ParquetFile)
        rows, name = (part.frame(), part.name) if is_file else (part, f"partition {number}")
        options = self.options
        if options["id"] is None and options.get("audit") is not None:
            # Rows are then marked by their place, which must not be the same in every part.
            options = options | {"seed": (self.seed + number * 0x9E3779B97F4A7C15) % 2**64}
        columns, cautions = self.decide(rows, name, options)
        for caution in cautions:
            _warn(f"In {name}: {from_engine(caution)}")
        return self._frame_of(columns, rows)

    def _frame_of(self, columns: list[Column], rows: Any) -> Any:
        """Classes and words get types that hold a gap, so that all parts have the same types."""
        import pandas as pd

        kinds = _core.DecisionColumnKind
        coded = {}
        for name, kind, words, codes, _ in columns:
            if kind == kinds.CLASS:
                coded[name] = pd.array(values_of_classes(words)).take(codes, allow_fill=True)
            elif kind == kinds.WORD:
                texts = pd.array([self.decided_at] if name == "decided_at" else words, "string")
                coded[name] = texts.take(codes, allow_fill=True)
        others = decisions_of([each for each in columns if each[0] not in coded], rows, {})
        cells = {name: coded[name] if name in coded else others[name].array for name, *_ in columns}
        return pd.DataFrame(cells, rows.index, copy=False)


def _warn(text: str) -> None:
    """Dask's own `warn` takes a worker's warning to the client."""
    getattr(sys.modules.get("distributed"), "warn", warnings.warn)(text)
