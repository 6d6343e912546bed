"""A chosen threshold, with its promise and its policy."""

from collections.abc import Sequence
from typing import Any

from . import _core
from ._arguments import PathLike, file_path
from ._categories import name_of
from ._document import Document, Key, framed
from ._keywords import checks_keywords
from ._messages import from_engine
from ._pickling import check_version, public, versioned
from ._policy import Policy


@public
@checks_keywords
class ThresholdChoice(Document):
    """The answer of `neural threshold`. Unless `met`, figures are None and `reason` says why.

    One that is met is true, and has a `policy`. `notes` says what was read and used.
    """

    met = Key[bool]()
    guaranteed = Key[bool]()
    threshold = Key[float | None]()
    goal = Key[str]()
    target = Key[float | None]()
    level = Key[float | None]()
    view = Key[str]()
    positive = Key[str | None]()
    tp = Key[float | None]()
    fp = Key[float | None]()
    tn = Key[float | None]()
    fn = Key[float | None]()
    precision = Key[float | None]()
    recall = Key[float | None]()
    f1 = Key[float | None]()
    coverage = Key[float | None]()
    decision_accuracy = Key[float | None]()
    cost = Key[float | None]()
    by_predicted_class = Key[list[dict[str, Any]] | None]()
    shortfall = Key[dict[str, Any] | None]()
    explanation = Key[str | None]()
    reason = Key[str | None]()
    reject_goal = Key[str | None]()
    reject_target = Key[float | None]()
    reject_shortfall = Key[dict[str, Any] | None]()
    wrongly_rejected = Key[float | None]()
    rows = Key[int | None]()
    reject_threshold = Key[float | None]()
    rejected = Key[float | None]()
    npv = Key[float | None]()
    slices = Key[list[dict[str, Any]] | None]()
    groups = Key[int | None]()
    rows_used = Key[int | None]()
    calibration = Key[dict[str, Any] | None]()
    single_coverage = Key[float | None]()
    limit = Key[float | None]()
    reject_limit = Key[float | None]()
    skipped_rows = Key[int | None]()
    unusual_rows = Key[int | None]()
    failed_rows = Key[int | None]()
    grouped_by = Key[list[dict[str, Any]] | None]()
    period = Key[dict[str, str] | None]()
    deferral = Key[dict[str, Any] | None]()

    def __init__(self, choice: _core.Choice, notes: Sequence[str] = ()) -> None:
        super().__init__(choice.to_json)
        self._choice: _core.Choice | None = choice
        self._text = from_engine(choice.to_text())
        self._notes = [from_engine(note) for note in notes]
        policy = choice.policy()
        self.policy = None if policy is None else Policy(policy)

    @property
    def notes(self) -> list[str]:
        return [*self._notes, *self._document.get("notes", [])]

    def report(self, path: PathLike, *, title: str = "", overwrite: bool = False) -> None:
        """Writes the page of `neural threshold --report`."""
        if self._choice is None:
            raise ValueError("A choice that was pickled keeps no rows, so it has no report.")
        page = self._choice.to_html(name_of(title)).encode()
        _core.write_output(file_path(path), page, "decision_report", overwrite)

    def __bool__(self) -> bool:
        return self.met

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        if not self.met:
            return f"<ThresholdChoice: not met. {self.reason}>"
        return f"<ThresholdChoice: {self._text.splitlines()[0]}. {self.explanation}>"

    def _repr_html_(self) -> str | None:
        return None if self._choice is None else framed(self._choice.to_html(""))

    def __getstate__(self) -> dict[str, Any]:
        state = versioned(json=self._to_json(), text=self._text, rows=self.rows, notes=self._notes)
        return state if self.policy is None else state | {"policy": self.policy}

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state)
        Document.__init__(self, state["json"].__str__)
        self._choice, self._text = None, state["text"]
        self._notes, self.policy = list(state.get("notes", ())), state.get("policy")
        self._document["rows"] = state["rows"]  # The JSON of the first release lacks it.
