"""Certifying a decision on anyone's predictions."""

import os
from typing import Any

from . import _core
from ._arguments import PathLike
from ._choice import ThresholdChoice
from ._options import Settings, takes_options
from ._sources import Source, unusual_column
from ._tables import is_table


@takes_options("threshold")
def certify(
    labels: Any,
    scores: Any = None,
    *,
    by: Any = None,
    group: Any = None,
    unusual: Any = None,
    defer_to: Any = None,
    prediction: Any = None,
    weight: Any = None,
    label: str | None = None,
    labels_file: PathLike | None = None,
    id: Any = None,
    **options: Any,
) -> ThresholdChoice:
    """Chooses the thresholds that meet a target, as `neural threshold` does.

    The rows are given as to `evaluate`, and `group` like `by`. Each other keyword is the flag of
    the same name. If the target is `met`, the result's `policy` decides new rows.

    `unusual` marks the rows that the model's gate holds back. A table has a column of that name.

    `defer_to` has a dearer model's answers on the same rows: a path, a table, or a class for each
    row. `labels` may then be None, and the promise is agreement with that model.
    """
    if labels is None and defer_to is None:
        raise TypeError("labels must be an array or a column, not None.")
    others = {"group": group} | unusual_column(unusual)
    source = Source(labels, scores, prediction, weight, by, label, labels_file, id, others)
    return certify_source(source, options, defer_to)


def certify_source(
    source: Source, options: dict[str, Any], defer_to: Any = None
) -> ThresholdChoice:
    settings = Settings("threshold", options)
    if not isinstance(slicing := source.name_of("by"), str | None):
        raise TypeError("A row can meet only one threshold, so by= takes one column.")
    dear = None
    if isinstance(defer_to, str | os.PathLike):
        settings = Settings("threshold", options | {"defer_to": defer_to})
    elif is_table(defer_to):
        dear = Source(defer_to).rows(settings, "the dear model's table")
    elif defer_to is not None:
        dear = Source(None, None, defer_to, id=source.id if source.holds_values() else None).rows(
            settings, "defer_to"
        )
    group = source.name_of("group") if "group" in source.others else None
    given = settings.given(by=slicing, group=group)
    return ThresholdChoice(
        *_core.certify(source.rows(settings), dear, given, source.paths(), settings.threads)
    )
