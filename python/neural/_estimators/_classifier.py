"""The models of `neural train` as scikit-learn estimators."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from .._arguments import PathLike
from .._keywords import checks_keywords
from .._pickling import public
from ._network import NetworkClassifier


@public
@checks_keywords
class MLPClassifier(NetworkClassifier):
    """A fully connected network that standardises its inputs and takes NaN as a missing value.

    X is an array, a sparse matrix, or a frame, which may hold text and dates. Each parameter is the
    flag of `neural train` of the same name, but `learning_rate` is --lr and `random_state` is
    --seed. None picks the command's default for the number of rows.

    After `fit`: `classes_`, `n_features_in_`, perhaps `feature_names_in_`, `loss_curve_` with the
    loss of each epoch, and `notes_` with what the command would have said about the rows.
    """

    _MODEL = "mlp"

    def __init__(
        self,
        hidden: int | Sequence[int] = (300,),
        *,
        activation: str = "relu",
        dropout: float | None = None,
        optimizer: str = "adamw",
        learning_rate: float | None = None,
        weight_decay: float | None = None,
        schedule: str = "cosine",
        epochs: int | None = None,
        batch_size: int | None = None,
        balance: bool = False,
        patience: int | None = None,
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
        self.hidden = hidden
        self.activation = activation
        self.dropout = dropout
        self.optimizer = optimizer
        self.learning_rate = learning_rate
        self.weight_decay = weight_decay
        self.schedule = schedule
        self.epochs = epochs
        self.batch_size = batch_size
        self.balance = balance
        self.patience = patience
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


@public
@checks_keywords
class EnsembleClassifier(NetworkClassifier):
    """The model for tables, `--model ensemble`. It is used as MLPClassifier is."""

    _MODEL = "ensemble"

    def __init__(
        self,
        hidden: int | Sequence[int] | None = None,
        *,
        members: int | None = None,
        activation: str = "relu",
        dropout: float | None = None,
        optimizer: str = "adamw",
        learning_rate: float | None = None,
        weight_decay: float | None = None,
        schedule: str | None = None,
        epochs: int | None = None,
        batch_size: int | None = None,
        balance: bool = False,
        patience: int | None = None,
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
        self.hidden = hidden
        self.members = members
        self.activation = activation
        self.dropout = dropout
        self.optimizer = optimizer
        self.learning_rate = learning_rate
        self.weight_decay = weight_decay
        self.schedule = schedule
        self.epochs = epochs
        self.batch_size = batch_size
        self.balance = balance
        self.patience = patience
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


@public
@checks_keywords
class CNNClassifier(NetworkClassifier):
    """The model for pictures, `--model cnn`. It is used as MLPClassifier is.

    X has the shape (rows, height, width) or (rows, height, width, channels).
    Flat rows need `size`. With an `encoder`, such as "dinov2", it learns from their embeddings.
    """

    _MODEL = "cnn"

    def __init__(
        self,
        blocks: str | None = None,
        *,
        encoder: PathLike | None = None,
        hidden: int | Sequence[int] | None = None,
        size: int | tuple[int, int] | None = None,
        shift: int | None = None,
        flip: bool | None = None,
        augment: bool = False,
        warm_up: float | None = None,
        activation: str = "relu",
        dropout: float | None = None,
        optimizer: str = "adamw",
        learning_rate: float | None = None,
        weight_decay: float | None = None,
        schedule: str = "cosine",
        epochs: int | None = None,
        batch_size: int | None = None,
        balance: bool = False,
        patience: int | None = None,
        calibrate: bool | None = None,
        random_state: int | np.random.RandomState | None = 1,
        threads: int | None = None,
        independent: bool = False,
    ) -> None:
        self.encoder = encoder
        self.blocks = blocks
        self.hidden = hidden
        self.size = size
        self.shift = shift
        self.flip = flip
        self.augment = augment
        self.warm_up = warm_up
        self.activation = activation
        self.dropout = dropout
        self.optimizer = optimizer
        self.learning_rate = learning_rate
        self.weight_decay = weight_decay
        self.schedule = schedule
        self.epochs = epochs
        self.batch_size = batch_size
        self.balance = balance
        self.patience = patience
        self.calibrate = calibrate
        self.random_state = random_state
        self.threads = threads
        self.independent = independent

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = False
        tags.input_tags.three_d_array = True
        tags.input_tags.two_d_array = self.size is not None
        return tags
