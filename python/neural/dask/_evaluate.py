"""Evaluation of more rows than one machine holds, on Dask."""

from collections.abc import Iterator
from typing import Any

from .._evaluation import Evaluation
from .._evaluator import Evaluator
from .._messages import Error, optional_import
from .._options import takes_options
from .._sources import Source, paths_of
from ._parquet import ParquetFile, parquet_files

# How many summaries one task merges, and so holds at once. Each takes some tens of megabytes.
_FAN_IN = 4


@takes_options("eval")
def evaluate(
    labels: Any,
    scores: Any = None,
    *,
    prediction: Any = None,
    weight: Any = None,
    by: Any = None,
    label: str | None = None,
    id: Any = None,
    client: Any = None,
    **options: Any,
) -> Evaluation:
    """As `neural.evaluate(..., bounded=True)`, on Dask arrays, a Dask frame, or Parquet files.

    Workers reduce each part to a summary of fixed size and merge the summaries; only the last one
    reaches this process. Counts at `thresholds` are exact, and areas come with their bounds.
    It runs on `client`, or else on Dask's current scheduler. Each task uses one thread by default.
    """
    with optional_import("neural.dask", "dask"):
        import dask

    if not options.setdefault("bounded", True):
        raise ValueError("An evaluation on Dask is always bounded.")
    options.setdefault("threads", 1)
    empty = Evaluator(**options)
    source = Source(labels, scores, prediction, weight, by, label, id=id)
    summaries = [
        dask.delayed(_summarize)(empty, f"partition {number}", label, *part)
        for number, part in enumerate(_parts(source))
    ]
    while len(summaries) > 1:
        starts = range(0, len(summaries), _FAN_IN)
        summaries = [dask.delayed(_merge)(*summaries[start : start + _FAN_IN]) for start in starts]
    summary: Evaluator = summaries[0].compute(scheduler=client) if summaries else empty
    return summary.compute()


def _parts(source: Source) -> Iterator[tuple[Any, ...]]:
    """The labels, scores, prediction, weight, by and id of each part."""
    others = source.scores, source.prediction, source.weight, source.by, source.id
    if source.holds_values():
        return zip(*_aligned([source.labels, *others]), strict=True)
    if (paths := paths_of(source.labels)) is not None:
        return ((file, *others) for file in parquet_files(paths))
    if hasattr(source.labels, "npartitions") and hasattr(source.labels, "columns"):
        return ((partition, *others) for partition in source.labels.to_delayed())
    raise TypeError(
        "Give Dask arrays of labels and scores, a Dask frame, or the path of Parquet files; "
        f"not a {type(source.labels).__name__} alone."
    )


def _aligned(columns: list[Any]) -> list[list[Any]]:
    """Each column's parts, cut at the same rows. The scores keep their own cuts."""
    import dask.array

    given = [column for column in columns if column is not None]
    for column in given:
        if not hasattr(column, "to_delayed"):
            raise TypeError(
                f"Each argument must be a Dask array or series, not {type(column).__name__}."
            )
    arrays = all(isinstance(column, dask.array.Array) for column in given)
    cuts = given[1].chunks[0] if arrays and all(c.shape[0] >= 0 for c in given) else None
    if cuts is not None and len({column.shape[0] for column in given}) > 1:
        raise ValueError(f"The arrays differ in their number of rows: {[len(c) for c in given]}.")

    def cut(column: Any) -> list[Any]:
        if not isinstance(column, dask.array.Array):
            return list(column.to_delayed())
        chunks: dict[int, Any] = dict.fromkeys(range(1, column.ndim), -1)
        whole_rows = column.rechunk(chunks if cuts is None else {0: cuts, **chunks})
        # Optimising each column's graph apart would compute their shared tasks twice.
        return list(whole_rows.to_delayed(optimize_graph=False).ravel())

    parts = [None if column is None else cut(column) for column in columns]
    counts = {len(part) for part in parts if part is not None}
    if len(counts) > 1:
        raise ValueError(
            f"The arguments differ in their number of partitions: {sorted(counts)}.\n"
            "Take them from one frame, or give arrays whose chunk sizes are known."
        )
    return [part or [None] * max(counts) for part in parts]


def _summarize(empty: Evaluator, name: str, label: str | None, *part: Any) -> Evaluator:
    summary = empty._empty_copy()
    rows, scores, prediction, weight, by, ids = part
    # The readers refuse a table with no rows, but an empty partition is ordinary.
    if len(rows) == 0 and not (hasattr(scores, "shape") and len(scores)):
        return summary
    rows = rows.table() if isinstance(rows, ParquetFile) else rows
    source = Source(rows, scores, prediction, weight, by, label, id=ids)
    try:
        summary._add(source, name)
    except Error as error:
        if not source.holds_values() or name in error.cause:
            raise
        raise Error(f"In {name}: {error.cause}", error.remedy, error.option) from error
    return summary


def _merge(*summaries: Evaluator) -> Evaluator:
    # Into a new one: Dask may run a task again, on the same inputs, when a worker dies.
    merged = summaries[0]._empty_copy()
    for summary in summaries:
        merged.merge(summary)
    return merged
