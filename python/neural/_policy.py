"""A certified decision rule, apart from any model."""

import json
from typing import Any, Self

import numpy as np

from . import _core
from ._arguments import PathLike, file_path
from ._audit import Audit
from ._decisions import Decisions, decisions_of
from ._keywords import checks_keywords
from ._messages import from_engine, warn_user
from ._options import Settings, takes_options
from ._pickling import check_version, public, versioned
from ._sources import Source, paths_of, unusual_column
from ._tables import is_table


@public
@checks_keywords
class Policy:
    """A decision rule with its promise. `certify` makes one, and `load` reads one."""

    def __init__(self, policy: _core.Policy) -> None:
        if not isinstance(policy, _core.Policy):
            raise TypeError("A Policy comes from neural.certify or Policy.load.")
        self._policy = policy
        self._document = self.to_dict()

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Reads a policy file, or the policy in a model file."""
        return cls(_core.Policy.load(file_path(path)))

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Writes the file of `neural threshold --save`, atomically."""
        _core.write_output(file_path(path), self._policy.to_json().encode(), "policy", overwrite)

    def to_dict(self) -> dict[str, Any]:
        """What that file holds."""
        document: dict[str, Any] = json.loads(self._policy.to_json())
        return document

    @takes_options("export")
    def to_sql(
        self,
        sql: str,
        *,
        scores: str | list[str] | None = None,
        prediction: str | None = None,
        by: str | None = None,
        **options: Any,
    ) -> str:
        """The SELECT of `neural export --sql`, for "duckdb", "postgres", "sqlite" or "spark"."""
        scores = [scores] if isinstance(scores, str) else scores
        settings = Settings("export", options)
        return self._policy.to_sql(
            settings.given(sql=str(sql), scores=scores, prediction=prediction, by=by)
        )

    @takes_options("apply")
    def apply(
        self,
        predictions: Any,
        *,
        scores: str | list[str] | None = None,
        prediction: Any = None,
        by: Any = None,
        id: Any = None,
        group: Any = None,
        unusual: Any = None,
        **options: Any,
    ) -> Decisions:
        """Decides rows that need no labels, as `neural apply` does.

        `predictions` is a table or paths, whose columns the keywords name. Or it is the scores, in
        the order of the policy's classes, and `prediction`, `by`, `id` and `group` are arrays too.
        So is `unusual`, which a table has as a column of that name.
        """
        settings = Settings("apply", options)
        others = self._further_columns(group, unusual)
        beside = prediction, by, id, *others.values()
        names_columns = all(isinstance(column, str | None) for column in beside)
        if names_columns and (paths_of(predictions) or is_table(predictions)):
            source = Source(predictions, scores, prediction, by=by, id=id, others=others)
        else:
            source = Source(None, predictions, prediction, by=by, id=id, others=others)
        rows = source.rows(settings)
        arrays: dict[str, Any] = {}
        if source.holds_values():
            if settings.given().get("keep"):
                raise TypeError("keep= goes with a table or a path, not arrays.")
            arrays = others | {source.name_of("id") or "id": id}
        given = settings.given(group=_name_or_none(group))
        columns, cautions = self._policy.apply(rows, given, settings.threads)
        for caution in cautions:
            warn_user(from_engine(caution))
        return decisions_of(
            columns, source.scores if source.holds_values() else predictions, arrays
        )

    @takes_options("audit")
    def audit(
        self,
        labels: Any = None,
        scores: Any = None,
        *,
        prediction: Any = None,
        by: Any = None,
        label: str | None = None,
        labels_file: PathLike | None = None,
        id: Any = None,
        batch: Any = None,
        group: Any = None,
        unusual: Any = None,
        **options: Any,
    ) -> Audit:
        """Tests the promise on later rows, as `neural audit` does.

        The log is given as to `evaluate`, and may be what `apply` gave, with a column of labels.
        A row that nobody checked has the label None or NaN. `detect` needs no rows.
        """
        settings = Settings("audit", options)
        others = {"batch": batch} | self._further_columns(group, unusual)
        source = Source(labels, scores, prediction, None, by, label, labels_file, id, others)
        has_rows = labels is not None or scores is not None
        audit = self._policy.audit(
            source.rows(settings, "the log") if has_rows else None,
            source.paths(),
            settings.given(batch=source.name_of("batch"), group=_name_or_none(group)),
            settings.threads,
        )
        return Audit(audit)

    def _further_columns(self, group: Any, unusual: Any) -> dict[str, Any]:
        """For Source. An array goes by the name under which the policy looks for it."""
        columns = unusual_column(unusual)
        if isinstance(group, str):
            columns["group"] = group
        elif group is not None and (name := self._document["promise"]["group"]):
            columns[name] = np.asarray(group)
        return columns

    def __eq__(self, other: object) -> bool:
        """Whether they decide and promise alike, whatever their provenance."""
        apart = {"provenance": None, "checksum": None}
        return isinstance(other, Policy) and self._document | apart == other._document | apart

    def __repr__(self) -> str:
        promise = self._document["promise"]
        goals = "precision", "npv", "recall", "coverage", "accuracy"
        targets = [f"{goal} {promise[goal]}" for goal in goals if promise[goal] is not None]
        return f"<Policy for {' and '.join(targets) or promise['goal']}>"

    def __getstate__(self) -> dict[str, Any]:
        return versioned(json=self._policy.to_json())

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state)
        Policy.__init__(self, _core.Policy.from_json(state["json"]))


def _name_or_none(column: Any) -> str | None:
    return column if isinstance(column, str) else None
