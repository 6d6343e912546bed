"""Everything measured on one set of predictions."""

import json
from collections.abc import Sequence
from typing import Any, NoReturn

from . import _core
from ._arguments import PathLike, file_path, number
from ._categories import name_of
from ._choice import ThresholdChoice
from ._document import Document, Key, framed
from ._keywords import checks_keywords
from ._messages import from_engine, listed
from ._options import Settings, takes_options
from ._results import Curve, Plot, ThresholdFigures


@checks_keywords
class Evaluation(Document):
    """The result of `neural eval`: `print` shows its screen, and attributes are its JSON keys.

    What the predictions cannot give is None. `notes` says what was read as what.
    """

    rows = Key[int]()
    skipped_rows = Key[int]()
    classes = Key[list[str] | None]()
    view = Key[str]()
    positive = Key[str | None]()
    accuracy = Key[float | None]()
    baseline_accuracy = Key[float | None]()
    balanced_accuracy = Key[float | None]()
    mcc = Key[float | None]()
    top_k = Key[dict[str, float] | None]()
    average_precision = Key[float | None]()
    roc_auc = Key[float | None]()
    average_precision_bounds = Key[list[float] | None]()
    roc_auc_bounds = Key[list[float] | None]()
    aurc = Key[float | None]()
    augrc = Key[float | None]()
    ece = Key[float | None]()
    brier = Key[float | None]()
    log_loss = Key[float | None]()
    thresholds = Key[list[dict[str, Any]] | None]()
    per_class = Key[list[dict[str, Any]] | None]()
    macro = Key[dict[str, Any] | None]()
    weighted = Key[dict[str, Any] | None]()
    confusion_matrix = Key[list[list[float]] | None]()
    calibration = Key[list[dict[str, Any]] | None]()
    slices = Key[list[dict[str, Any]] | None]()
    gaps = Key[list[dict[str, Any]] | None]()
    multilabel = Key[bool | None]()
    micro = Key[dict[str, Any] | None]()
    subset_accuracy = Key[float | None]()
    hamming_loss = Key[float | None]()
    replies = Key[dict[str, Any] | None]()
    mistakes = Key[list[dict[str, Any]] | None]()
    warnings = Key[list[str]]()

    def __init__(
        self,
        evaluation: _core.Evaluation,
        notes: Sequence[str],
        held: tuple[_core.Rows, Settings] | None = None,
    ) -> None:
        """`held` has the rows themselves, where they tell more than their scores."""
        super().__init__(evaluation.to_json)
        self._held = held
        self._evaluation = evaluation
        self.notes = [from_engine(note) for note in notes]

    def at(self, threshold: float) -> ThresholdFigures:
        """The outcomes at any threshold; if bounded, at one of those named in advance."""
        document = json.loads(self._evaluation.json_at(number("threshold", threshold)))
        return ThresholdFigures(**document["thresholds"][0] | {"threshold": float(threshold)})

    @takes_options("target")
    def threshold(self, **options: Any) -> ThresholdChoice:
        """Chooses the threshold for one goal, as `neural threshold` does.

        A precision or recall is guaranteed at `level`, unless `empirical` reads it off the curve.
        `cost` is that of a false positive and of a false negative. A target that cannot be met is
        an answer, not an error. `neural.certify` has the richer promises.
        """
        target = Settings("target", options).given()
        if self._held is None:
            return ThresholdChoice(_core.certify_evaluation(self._evaluation, target))
        rows, settings = self._held
        return ThresholdChoice(
            *_core.certify(rows, None, settings.given() | target, [], settings.threads)
        )

    def curve(self, positive: str | float | None = None) -> Curve:
        """The view's whole curve, or that of one class against the rest."""
        classes = self.classes or []
        if positive is not None and name_of(positive) not in classes:
            raise ValueError(f"{positive!r} is none of the classes {listed(classes)}.")
        index = None if positive is None else classes.index(name_of(positive))
        curve = Curve(*self._evaluation.curve(index))
        if len(curve.thresholds) == 0:
            raise ValueError("There is no curve, since the predictions have no such scores.")
        return curve

    def report(self, path: PathLike, *, title: str = "", overwrite: bool = False) -> None:
        """Writes the HTML report, a single file that works offline."""
        page = self._evaluation.to_html(name_of(title)).encode()
        _core.write_output(file_path(path), page, "evaluation_report", overwrite)

    def plot(self, path: PathLike | None = None, *, overwrite: bool = False) -> Plot:
        """The precision-recall curve as SVG, which is also written to `path` if there is one."""
        plot = Plot(self._evaluation.to_svg())
        if path is not None:
            _core.write_output(file_path(path), plot.encode(), "plot", overwrite)
        return plot

    def __str__(self) -> str:
        return from_engine(self._evaluation.to_text())

    def __repr__(self) -> str:
        figures = {key: self._document[key] for key in ("accuracy", "average_precision", "roc_auc")}
        known = "".join(f", {k} {value:.4f}" for k, value in figures.items() if value is not None)
        return f"<Evaluation of {self.rows:,} rows, {self.view} view{known}>"

    def _repr_html_(self) -> str:
        return framed(self._evaluation.to_html(""))

    def __reduce__(self) -> NoReturn:
        raise TypeError("An Evaluation does not pickle. Pickle its to_dict(), or an Evaluator.")
