"""What an audit of a policy finds."""

from typing import Any

from . import _core
from ._arguments import PathLike, file_path
from ._categories import name_of
from ._document import Document, Key, framed
from ._keywords import checks_keywords
from ._messages import from_engine


@checks_keywords
class Audit(Document):
    """The result of `neural audit`: `print` shows its screen, and attributes are its JSON keys."""

    verdict = Key[str]()
    awaited_labels = Key[int]()
    oldest_awaited = Key[dict[str, Any] | None]()
    unused_labels = Key[int]()
    alarm = Key[bool]()
    first_alarm = Key[int | None]()
    alarm_at = Key[dict[str, Any] | None]()
    onset = Key[dict[str, Any] | None]()
    evidence = Key[float]()
    alarm_evidence = Key[float]()
    level = Key[float]()
    checked = Key[int]()
    wrong = Key[int]()
    precision = Key[float | None]()
    rows = Key[int]()
    accepted = Key[int]()
    rejected = Key[int]()
    coverage = Key[float | None]()
    coverage_warning = Key[str | None]()
    coverage_warning_at = Key[dict[str, Any] | None]()
    batches = Key[int]()
    first_decided_at = Key[str | None]()
    last_decided_at = Key[str | None]()
    slices = Key[list[dict[str, Any]] | None]()
    detect = Key[dict[str, Any] | None]()
    wrong_rows = Key[list[dict[str, Any]]]()
    explanation = Key[str]()
    warnings = Key[list[str]]()

    def __init__(self, audit: _core.Audit) -> None:
        super().__init__(audit.to_json)
        self._audit = audit

    def report(self, path: PathLike, *, title: str = "", overwrite: bool = False) -> None:
        """Writes the page of `neural audit --report`."""
        page = self._audit.to_html(name_of(title)).encode()
        _core.write_output(file_path(path), page, "audit_report", overwrite)

    def __str__(self) -> str:
        return from_engine(self._audit.to_text())

    def __repr__(self) -> str:
        return f"<Audit of {self.checked:,} checked rows: {self.verdict.replace('_', ' ')}>"

    def _repr_html_(self) -> str:
        return framed(self._audit.to_html(""))
