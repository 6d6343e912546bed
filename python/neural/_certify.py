"""Certifying a decision on anyone's predictions."""

from typing import Any

from . import _core
from ._arguments import PathLike
from ._messages import from_engine
from ._options import Settings, takes_options
from ._policy import Policy
from ._results import ThresholdChoice
from ._sources import Source


@takes_options("threshold")
def certify(
    labels: Any,
    scores: Any = None,
    *,
    by: Any = None,
    group: Any = None,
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
    """
    if labels is None:
        raise TypeError("labels must be an array or a column, not None.")
    settings = Settings("threshold", options)
    source = Source(
        labels, scores, prediction, weight, by, label, labels_file, id, {"group": group}
    )
    if not isinstance(slicing := source.name_of("by"), str | None):
        raise TypeError("A row can meet only one threshold, so by= takes one column.")
    given = settings.given(by=slicing, group=source.name_of("group"))
    document, text, rows, policy, notes = _core.certify(
        source.rows(settings), given, source.paths(), settings.threads
    )
    return ThresholdChoice(
        document,
        from_engine(text),
        rows,
        Policy(policy) if policy else None,
        [from_engine(note) for note in notes],
    )
