"""From predictions with no labels to a policy, one batch of labels at a time."""

from functools import cached_property
from typing import Any

import numpy as np

from . import _core
from ._arguments import PathLike, file_path, several, whole_number
from ._arrays import Array, is_missing
from ._categories import name_of
from ._document import Document, Key
from ._keywords import checks_keywords
from ._messages import from_engine
from ._options import Settings, takes_options
from ._policy import Policy
from ._sources import Source, paths_of
from ._tables import columns_of, is_table


class LabellingChoice(Document):
    """What the labels so far certify, as `neural label --json` says. It is false until `met`."""

    rows = Key[int]()
    answered = Key[int]()
    skipped = Key[int]()
    disputed = Key[int]()
    exhausted = Key[bool]()
    met = Key[bool]()
    threshold = Key[float | None]()
    coverage = Key[float | None]()
    gain = Key[float | None]()

    def __init__(self, document: str, text: str, policy: _core.Policy | None) -> None:
        super().__init__(lambda: document)
        self._text = from_engine(text)
        self.policy = None if policy is None else Policy(policy)

    def __bool__(self) -> bool:
        return self.met

    def __repr__(self) -> str:
        return self._text


@checks_keywords
class Labelling:
    """Chooses the rows to label, as `neural label` does. The guarantee holds whenever you stop.

    `predictions` is given as to `Policy.apply`. With no `id`, rows go by their positions, from 0,
    and the replies of a batch job by their `custom_id`.
    With `answers`, that file is read now and written after each change.
    """

    @takes_options("label")
    def __init__(
        self,
        predictions: Any,
        *,
        scores: str | list[str] | None = None,
        prediction: Any = None,
        id: Any = None,
        group: Any = None,
        label: str | None = None,
        labels_file: PathLike | None = None,
        **options: Any,
    ) -> None:
        settings = Settings("label", options)
        names_columns = all(isinstance(column, str | None) for column in (prediction, id, group))
        if names_columns and (paths_of(predictions) or is_table(predictions)):
            rows = predictions, scores
            self._ids = dict(columns_of(predictions) or []).get(id) if id else None
        else:
            rows, self._ids = (None, predictions), id
        source = Source(*rows, prediction, None, None, label, labels_file, id, {"group": group})
        given = settings.given(group=source.name_of("group"))
        self._labelling = _core.Labelling(
            source.rows(settings, "the pool"), given, source.paths(), settings.threads
        )
        # The replies of a batch job bring their own ids.
        self._goes_by_position = id is None and self._labelling.id_column() != "custom_id"

    def next(self, n: int = 1) -> Array:
        """The ids of the `n` rows whose labels would help most; none once nothing more can."""
        names = self._labelling.next(whole_number("n", n, 0, 2**63))
        if self._goes_by_position:
            return np.array([int(name) - 1 for name in names], dtype=np.int64)
        return np.array([self._id_by_name.get(name, name) for name in names])

    def add(self, ids: Any, labels: Any, *, labeller: str = "python") -> None:
        """Takes labels that were given without sight of the model's answers. None stays open."""
        names = self._names_of(ids)
        words = ["" if is_missing(label) else name_of(label) for label in several("labels", labels)]
        if len(names) != len(words):
            raise ValueError(f"There are {len(names)} ids and {len(words)} labels.")
        self._labelling.add(names, words, name_of(labeller))

    def skip(self, ids: Any) -> None:
        """These rows count as wrong until they get a label, and are not handed out again."""
        ids = several("ids", ids)
        self.add(ids, [_core.SKIPPED_LABEL] * len(ids))

    @property
    def choice(self) -> LabellingChoice:
        """What is certified so far, with its `policy`."""
        return LabellingChoice(*self._labelling.status())

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Writes the answers file of `neural label`, atomically."""
        self._labelling.save(file_path(path), overwrite)

    def load(self, path: PathLike) -> "Labelling":
        """Goes on from an answers file of the same pool, seed and target."""
        self._labelling.load(file_path(path))
        return self

    def __repr__(self) -> str:
        choice = self.choice
        return f"<Labelling with {choice.answered:,} of {choice.rows:,} rows answered>"

    @cached_property
    def _id_by_name(self) -> dict[str, Any]:
        ids = [] if self._ids is None else np.asarray(self._ids).tolist()
        return {name_of(value): value for value in ids}

    def _names_of(self, ids: Any) -> list[str]:
        if self._goes_by_position:
            return [str(whole_number("An id", each, 0, 2**63) + 1) for each in several("ids", ids)]
        return [name_of(each) for each in several("ids", ids)]
