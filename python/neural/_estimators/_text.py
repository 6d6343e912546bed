"""The model for free text as a scikit-learn estimator."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from .. import _core
from .._arguments import PathLike
from .._arrays import Array, is_missing
from .._keywords import checks_keywords
from .._pickling import public
from .._tables import is_table
from ._network import FitJob, Fitted, NetworkClassifier

_LONE_COLUMN = "text"


@public
@checks_keywords
class TextClassifier(NetworkClassifier):
    """The model for free text, `--model text`. It is used as MLPClassifier is.

    X is a list, an array or a series of texts, in which None and NaN are empty ones. Or it is a
    frame, which may hold numbers, categories and dates too. Its free text is found as the command
    finds it, and `text` names further such columns. An `encoder`, such as "minilm", adds what a
    pretrained network knows of their meaning.
    """

    _MODEL = "text"

    def __init__(
        self,
        *,
        encoder: PathLike | None = None,
        text: str | Sequence[str] | None = None,
        dropout: float | None = None,
        epochs: int | None = None,
        balance: bool = False,
        calibrate: bool | None = None,
        random_state: int | np.random.RandomState | None = 1,
        threads: int | None = None,
        categorical: str | Sequence[str] | None = None,
        date_order: Literal["dmy", "mdy", "ymd"] | None = None,
        ignore: str | Sequence[str] | None = None,
        use: str | Sequence[str] | None = None,
        group: str | None = None,
        time: str | None = None,
        independent: bool = False,
    ) -> None:
        self.encoder = encoder
        self.text = text
        self.dropout = dropout
        self.epochs = epochs
        self.balance = balance
        self.calibrate = calibrate
        self.random_state = random_state
        self.threads = threads
        self.categorical = categorical
        self.date_order = date_order
        self.ignore = ignore
        self.use = use
        self.group = group
        self.time = time
        self.independent = independent

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        tags.input_tags.two_d_array = tags.input_tags.sparse = False
        return tags

    def _fit(self, X: Any, y: Any, job: FitJob) -> Fitted:
        self._finds_columns = True
        if is_table(X):
            return self._fit_frame(X, y, job)
        # A series lends its name, so that the model finds its column in a file too.
        name = X.name if isinstance(getattr(X, "name", None), str) and X.name else _LONE_COLUMN
        job = job._replace(given=job.given | {"text": [name]})
        fitted = self._fit_frame({name: _as_texts(X)}, y, job)
        del self.feature_names_in_
        return fitted

    def _rows(self, X: Any) -> Array | _core.ModelRows:
        if self.__sklearn_is_fitted__() and not is_table(X):
            names = [column.name for column in self._model.columns]
            if len(names) > 1:
                raise TypeError(f"This model reads the columns {names}, so X must be a table.")
            X = {names[0]: _as_texts(X)}
        return super()._rows(X)


def _as_texts(values: Any) -> Array:
    """As objects: an array of strings would give each the room of the longest."""
    if isinstance(values, str | bytes):
        raise TypeError("X is one text. Give a list of texts, such as [X].")
    if len(getattr(values, "shape", ())) == 2 and values.shape[1] == 1:
        values = values[:, 0]
    texts = np.fromiter(values.to_pylist() if hasattr(values, "to_pylist") else values, object)
    for row, text in enumerate(texts):
        if not isinstance(text, str) and not (np.ndim(text) == 0 and is_missing(text)):
            kind = type(text).__name__
            raise TypeError(f"X must be texts or a table, but X[{row}] is of the type {kind}.")
    return texts
