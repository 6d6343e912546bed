"""The options that `evaluate`, `Evaluator` and `dask.evaluate` share."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, Literal, TypedDict

from . import _core
from ._arguments import number, one_of, several, thread_count, whole_number
from ._categories import name_of


class Options(TypedDict, total=False):
    """`Evaluator` describes them."""

    classes: Iterable[Any] | None
    positive: str | float | None
    view: Literal["top1", "class"] | None
    logits: bool
    raw: bool
    open_set: bool
    skip_invalid: bool
    thresholds: Iterable[float] | None
    bins: int
    bounded: bool
    threads: int | None
    ignore_label: Any
    encoding: str | None
    decimal: Literal[".", ","] | None
    sheet: str | int | None
    multilabel: bool


class Settings:
    """Options, checked."""

    def __init__(self, options: Options) -> None:
        if unknown := sorted(options.keys() - Options.__optional_keys__):
            if "sample_weight" in unknown:
                raise TypeError("There is no option 'sample_weight'. Give the weights as weight=.")
            known = ", ".join(Options.__annotations__)
            raise TypeError(f"There is no option {unknown[0]!r}. The options are {known}.")
        if options.get("logits") and options.get("raw"):
            raise ValueError("Scores are logits or raw, not both.")
        self.score_kind = _core.ScoreKind.PROBABILITY
        if options.get("logits") or options.get("raw"):
            self.score_kind = _core.ScoreKind.RAW if options.get("raw") else _core.ScoreKind.LOGIT
        self.view = options.get("view")
        one_of("view", self.view, ("top1", "class", None))
        self.classes: list[str] | None = None
        if (classes := options.get("classes")) is not None:
            self.classes = [name_of(value) for value in several("classes", classes)]
            if repeated := [name for name, count in Counter(self.classes).items() if count > 1]:
                raise ValueError(f"The class {repeated[0]!r} is named twice in classes=.")
        self.thresholds: list[float] | None = None
        if (thresholds := options.get("thresholds")) is not None:
            self.thresholds = [number("A threshold", t) for t in several("thresholds", thresholds)]
        positive = options.get("positive")
        self.positive = None if positive is None else name_of(positive)
        self.bins = whole_number("bins", options["bins"], 1) if "bins" in options else None
        self.open_set = bool(options.get("open_set"))
        self.skip_invalid = bool(options.get("skip_invalid"))
        self.multilabel = bool(options.get("multilabel"))
        self.bounded = bool(options.get("bounded"))
        self.threads = thread_count(options.get("threads"))
        ignored = options.get("ignore_label")
        is_one = isinstance(ignored, str | bytes) or not isinstance(ignored, Iterable)
        labels = [ignored] if is_one else several("ignore_label", ignored)
        self.ignore_labels = [name_of(label) for label in labels if label is not None]
        self.encoding = options.get("encoding")
        if not isinstance(self.encoding, str | None):
            raise TypeError(f"encoding must be a name, not {self.encoding!r}.")
        self.decimal = options.get("decimal")
        one_of("decimal", self.decimal, (".", ",", None))
        self.sheet = None if (sheet := options.get("sheet")) is None else name_of(sheet)

    def to_options(self) -> Options:
        """Plain values that give these settings again."""
        options: Options = {
            "classes": self.classes,
            "positive": self.positive,
            "view": self.view,
            "logits": self.score_kind == _core.ScoreKind.LOGIT,
            "raw": self.score_kind == _core.ScoreKind.RAW,
            "open_set": self.open_set,
            "skip_invalid": self.skip_invalid,
            "thresholds": self.thresholds,
            "bounded": self.bounded,
            "threads": self.threads or None,
        }
        # Only where they are set, so that an earlier release can load the pickle.
        if self.bins is not None:
            options["bins"] = self.bins
        if self.ignore_labels:
            options["ignore_label"] = self.ignore_labels
        if self.encoding is not None:
            options["encoding"] = self.encoding
        if self.decimal is not None:
            options["decimal"] = self.decimal
        if self.multilabel:
            options["multilabel"] = True
        if self.sheet is not None:
            options["sheet"] = self.sheet
        return options

    def evaluation_options(self, by_class: bool = False) -> _core.EvaluationOptions:
        options = _core.EvaluationOptions()
        options.by_class = by_class
        options.bounded = self.bounded
        if self.view is not None:
            options.view = _core.View[self.view.upper()]
        if self.positive is not None:
            options.positive = self.positive
        if self.thresholds is not None:
            options.thresholds = self.thresholds
        if self.bins is not None:
            options.bins = self.bins
        return options

    def input_options(self, **columns: str | list[str] | None) -> _core.InputOptions:
        """For the readers. `columns` are fields of InputOptions."""
        options = _core.InputOptions()
        options.score_kind = self.score_kind
        options.open_set = self.open_set
        options.skip_invalid = self.skip_invalid
        options.bounded = self.bounded
        options.multilabel = self.multilabel
        options.ignore_labels = self.ignore_labels
        fields = ("classes", "positive", "encoding", "decimal", "sheet")
        for field, value in ({field: getattr(self, field) for field in fields} | columns).items():
            if value is not None:
                setattr(options, field, value)
        return options


def target_of(
    precision: Any,
    recall: Any,
    npv: Any,
    coverage: Any,
    best_f1: Any,
    cost: Any,
    level: Any,
    empirical: Any,
) -> _core.Target:
    """The engine says which of these goals go together."""
    goals = {"precision": precision, "recall": recall, "npv": npv, "coverage": coverage}
    values = [None if value is None else number(name, value) for name, value in goals.items()]
    costs = [] if cost is None else [number("cost", price) for price in several("cost", cost)]
    if cost is not None and len(costs) != 2:
        raise ValueError("cost is a pair: of a false positive, and of a false negative.")
    precision, recall, npv, coverage = values
    return _core.target(
        precision,
        recall,
        npv,
        coverage,
        bool(best_f1),
        costs,
        number("level", level),
        bool(empirical),
    )
