"""Certifying a decision on anyone's predictions."""

from typing import Any, Unpack

from . import _core
from ._arguments import PathLike, file_path, whole_number
from ._categories import name_of
from ._messages import from_engine
from ._options import Options, Settings, target_of
from ._policy import Policy
from ._results import ThresholdChoice
from ._sources import Source


def certify(
    labels: Any,
    scores: Any = None,
    *,
    precision: float | None = None,
    recall: float | None = None,
    npv: float | None = None,
    coverage: float | None = None,
    best_f1: bool = False,
    cost: tuple[float, float] | None = None,
    level: float = 0.95,
    empirical: bool = False,
    per_class: bool = False,
    by: Any = None,
    each: bool = False,
    group: Any = None,
    group_cap: int = 1,
    calibrate: bool = False,
    seed: int = 0,
    report: PathLike | None = None,
    title: str = "",
    prediction: Any = None,
    weight: Any = None,
    label: str | None = None,
    labels_file: PathLike | None = None,
    id: Any = None,
    **options: Unpack[Options],
) -> ThresholdChoice:
    """Chooses the thresholds that meet a target, as `neural threshold` does.

    The rows are given as to `evaluate`, and `group` like `by`. Each other keyword is the flag of
    the same name. If the target is `met`, the result's `policy` decides new rows.
    """
    if labels is None:
        raise TypeError("labels must be an array or a column, not None.")
    settings = Settings(options)
    target = target_of(precision, recall, npv, coverage, best_f1, cost, level, empirical)
    source = Source(
        labels, scores, prediction, weight, by, label, labels_file, id, {"group": group}
    )
    if not isinstance(slicing := source.name_of("by"), str | None):
        raise TypeError("A row can meet only one threshold, so by= takes one column.")
    promise = _core.CertifyOptions(
        bool(per_class),
        slicing,
        bool(each),
        source.name_of("group"),
        whole_number("group_cap", group_cap, 1),
        bool(calibrate),
        whole_number("seed", seed, 0, 2**64 - 1),
    )
    page = None if report is None else file_path(report)
    document, text, rows, policy, notes = _core.certify(
        source.rows(settings),
        settings.evaluation_options(),
        target,
        promise,
        page,
        name_of(title),
        source.paths(),
        settings.threads,
    )
    return ThresholdChoice(
        document,
        from_engine(text),
        rows,
        Policy(policy) if policy else None,
        [from_engine(note) for note in notes],
    )
