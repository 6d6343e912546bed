"""Two models on the same rows."""

from collections.abc import Sequence
from typing import Any

from . import _core
from ._arguments import PathLike, file_path
from ._categories import name_of
from ._document import Document, Key, framed
from ._keywords import checks_keywords
from ._messages import from_engine
from ._options import Settings, takes_options
from ._sources import Source


@checks_keywords
class Comparison(Document):
    """The result of `neural compare`: `print` shows its screen, and attributes are its JSON keys.

    `passed` says whether all the gates of `require` hold, and `gates` has a line on each.
    """

    better = Key[str]()
    verdict = Key[dict[str, Any]]()
    grouped_by = Key[list[dict[str, Any]]]()
    a = Key[dict[str, Any]]()
    b = Key[dict[str, Any]]()
    differences = Key[list[dict[str, Any]]]()
    slices = Key[list[dict[str, Any]] | None]()
    per_class = Key[list[dict[str, Any]] | None]()
    only_a_right = Key[int | None]()
    only_b_right = Key[int | None]()
    at_precision = Key[dict[str, Any]]()
    warnings = Key[list[str]]()

    def __init__(self, comparison: _core.Comparison, notes: Sequence[str]) -> None:
        super().__init__(comparison.to_json)
        self._comparison = comparison
        self.notes = [from_engine(note) for note in notes]
        self.passed = all(holds for holds, _ in comparison.verdicts())
        self.gates = [line for _, line in comparison.verdicts()]

    def report(self, path: PathLike, *, title: str = "", overwrite: bool = False) -> None:
        """Writes the page that overlays both models."""
        page = self._comparison.to_html(name_of(title)).encode()
        _core.write_output(file_path(path), page, "comparison_report", overwrite)

    def __str__(self) -> str:
        return from_engine(self._comparison.to_text()) + "".join(f"{line}\n" for line in self.gates)

    def __repr__(self) -> str:
        return f"<Comparison on {self.a['rows']:,} rows. {self.verdict['text']}>"

    def _repr_html_(self) -> str:
        return framed(self._comparison.to_html(""))


@takes_options("compare")
def compare(
    *rows: Any,
    scores: str | list[str] | None = None,
    prediction: str | None = None,
    weight: Any = None,
    by: Any = None,
    group: Any = None,
    label: str | None = None,
    labels_file: PathLike | None = None,
    id: Any = None,
    **options: Any,
) -> Comparison:
    """Tests the differences between two models, A less B, as `neural compare` does.

    Give arrays, `compare(labels, scores_a, scores_b)`, or two tables or paths, `compare(a, b)`.
    The keywords are those of `evaluate`, and the command's flags of the same names.
    """
    if len(rows) not in (2, 3):
        raise TypeError("Give labels and both models' scores, or two tables or paths.")
    settings = Settings("compare", options)
    a, b = (
        ((rows[0], rows[1]), (rows[0], rows[2]))
        if len(rows) == 3
        else ((rows[0], scores), (rows[1], scores))
    )
    source_a = Source(a[0], a[1], prediction, weight, by, label, labels_file, id, {"group": group})
    comparison, notes = _core.compare(
        source_a.rows(settings, "A"),
        Source(b[0], b[1], prediction, weight, None, label, labels_file, id).rows(settings, "B"),
        settings.given(group=source_a.name_of("group")),
        settings.threads,
    )
    return Comparison(comparison, notes)
