"""A certified decision rule, apart from any model."""

import json
from typing import Any, Self

import numpy as np

from . import _core
from ._arguments import PathLike, file_path
from ._arrays import Array
from ._audit import Audit
from ._categories import values_of_classes
from ._options import Settings, takes_options
from ._pickling import check_version, public, versioned
from ._sources import Source, paths_of
from ._tables import is_table


@public
class Decisions(dict[str, Array]):
    """The columns that `neural apply` writes, by name or as attributes. Data frames take it."""

    def __getattr__(self, name: str) -> Array:
        if name not in self:
            raise AttributeError(f"There is no column {name!r}, only {', '.join(self)}.")
        return self[name]


@public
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

    @takes_options("apply")
    def apply(
        self,
        predictions: Any,
        *,
        scores: str | list[str] | None = None,
        prediction: Any = None,
        by: Any = None,
        id: Any = None,
        **options: Any,
    ) -> Decisions:
        """Decides rows that need no labels, as `neural apply` does.

        `predictions` is a table or paths, whose columns the keywords name. Or it is the scores, in
        the order of the policy's classes, and `prediction`, `by` and `id` are arrays too.
        """
        settings = Settings("apply", options)
        names_columns = all(isinstance(column, str | None) for column in (prediction, by, id))
        if names_columns and (paths_of(predictions) or is_table(predictions)):
            source = Source(predictions, scores, prediction, by=by, id=id)
        else:
            source = Source(None, predictions, prediction, by=by, id=id)
        rows = source.rows(settings)
        if settings.given().get("keep") and source.holds_values():
            raise TypeError("keep= goes with a table or a path, not arrays.")
        count = settings.options.get("shortlist", 1)
        classes, answers, confidences, actions, others, their_confidences, marked, texts = (
            self._policy.apply(rows, settings.given(), settings.threads)
        )
        result = Decisions({name: np.array(cells, dtype=object) for name, cells in texts})
        decisions = np.array(_core.ACTIONS)[actions]
        if self._document["split"] == "tag":
            for tag, column in zip(classes, decisions.reshape(-1, len(classes)).T, strict=True):
                result[f"decision_{tag}"] = column
            return result
        values = values_of_classes(classes) if classes else np.array([None])
        result.update(prediction=values[answers], confidence=confidences, decision=decisions)
        for place in range(count - 1):
            result[f"prediction_{place + 2}"] = values[others[place :: count - 1]]
            result[f"confidence_{place + 2}"] = their_confidences[place :: count - 1]
        if "audit" in settings.options:
            result["audit"] = marked
        return result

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
        **options: Any,
    ) -> Audit:
        """Tests the promise on later rows, as `neural audit` does.

        The log is given as to `evaluate`, and may be what `apply` gave, with a column of labels.
        A row that nobody checked has the label None or NaN. `detect` needs no rows.
        """
        settings = Settings("audit", options)
        source = Source(
            labels, scores, prediction, None, by, label, labels_file, id, {"batch": batch}
        )
        has_rows = labels is not None or scores is not None
        audit = self._policy.audit(
            source.rows(settings, "the log") if has_rows else None,
            source.paths(),
            settings.given(batch=source.name_of("batch")),
            settings.threads,
        )
        return Audit(audit)

    def __eq__(self, other: object) -> bool:
        """Whether they decide and promise alike, whatever their provenance."""
        apart = {"provenance": None, "checksum": None}
        return isinstance(other, Policy) and self._document | apart == other._document | apart

    def __repr__(self) -> str:
        promise = self._document["promise"]
        goals = "precision", "npv", "recall", "coverage"
        targets = [f"{goal} {promise[goal]}" for goal in goals if promise[goal] is not None]
        return f"<Policy for {' and '.join(targets) or promise['goal']}>"

    def __getstate__(self) -> dict[str, Any]:
        return versioned(json=self._policy.to_json())

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state)
        Policy.__init__(self, _core.Policy.from_json(state["json"]))
