"""The extension, built from python/bindings/. Long calls release the GIL; 0 threads means all."""

import enum
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from ._arrays import Array, Floats
from ._categories import Codes
from ._tables import Table

VERSION: str

def run_command(arguments: Sequence[bytes]) -> int: ...
def respell_options(message: str, spell: Callable[[str], str]) -> str: ...
def write_output(path: str, content: bytes, kind: str, overwrite: bool, /) -> None: ...

# embedder.cpp

class Pretrained:
    width: int
    checksum: str
    reads_text: bool
    def __init__(self, name: str, /) -> None: ...
    def tokens(self, text: str, /) -> list[int]: ...
    def embed_texts(self, texts: Sequence[str], threads: int, /) -> NDArray[np.float32]: ...
    def embed_pictures(self, pictures: Array, threads: int, /) -> NDArray[np.float32]: ...

# options.cpp

Given = dict[str, list[str]]

class OptionKind(enum.Enum):
    SWITCH = ...
    TEXT = ...
    PATH = ...
    NUMBER = ...
    WHOLE_NUMBER = ...

class OptionCount(enum.Enum):
    ONE = ...
    LIST = ...
    REPEATED = ...

# Each job's options: the flag, the keyword, what it takes, and a line of help.
OPTIONS: dict[str, list[tuple[str, str, OptionKind, OptionCount, str]]]

class InputOptions: ...

def input_options(given: Given, /) -> InputOptions: ...

# evaluation.cpp

class Evaluation:
    def to_json(self) -> str: ...
    def to_text(self) -> str: ...
    def to_html(self, title: str, /) -> str: ...
    def to_svg(self) -> str: ...
    def json_at(self, threshold: float, /) -> str: ...
    def curve(self, class_index: int | None) -> tuple[Floats, Floats, Floats]: ...

# tables.cpp

class File:
    @property
    def name(self) -> str: ...
    @property
    def path(self) -> bytes | None:
        """Of a plain file; None for a pipe or a packed file."""

    @property
    def size(self) -> int: ...
    def read_at(self, offset: int, size: int, /) -> bytes: ...
    def check_values(self, values: int, /) -> None:
        """Raises Error if so many are too many for a file of this size."""

# rows.cpp

class LabelKind(enum.Enum):
    INTEGERS = ...
    COLUMNS = ...
    TEXTS = ...
    VALUES = ...

class ArrayReader:
    def __init__(
        self, options: InputOptions, guess: tuple[list[str], bool, bool] = ...
    ) -> None: ...
    @property
    def guess(self) -> tuple[list[str], bool, bool]:
        """The classes that labels suggested, whether those were text, and whether for one score."""
    def check_guess(self, evaluation: Evaluation, /) -> None: ...

class Rows: ...

def rows_of_arrays(
    reader: ArrayReader,
    labels: Array | None,
    names: Sequence[str],
    kind: LabelKind,
    scores: Array,
    weights: Floats | None,
    slices: Codes | None,
    slice_names: Sequence[str],
) -> Rows: ...
def rows_of_table(table: Table, options: InputOptions, /) -> Rows: ...
def rows_of_files(paths: Sequence[str], options: InputOptions, /) -> Rows: ...
def replies_of_rows(replies: Sequence[str], rows: Sequence[str], /) -> list[int] | None: ...

# evaluator.cpp

class Evaluator:
    def __init__(self, given: Given, by_class: bool = False) -> None: ...
    @property
    def rows(self) -> int: ...
    @property
    def owners(self) -> dict[str, list[int]]: ...
    def add(self, rows: Rows, threads: int, /) -> list[str]:
        """Returns the reader's notes."""
    def merge(self, other: Evaluator, /) -> None: ...
    def compute(self, keep_rows: bool, threads: int) -> Evaluation: ...
    def to_bytes(self) -> bytes: ...
    @staticmethod
    def from_bytes(state: bytes, owners: dict[str, list[int]], /) -> Evaluator: ...

def evaluate_table(
    rows: Rows, given: Given, threads: int, /
) -> tuple[Evaluation, Rows | None, list[str]]:
    """With the rows again, if they tell more than their scores, and the reader's notes."""

# certify.cpp

class Choice:
    def to_json(self) -> str: ...
    def to_text(self) -> str: ...
    def to_html(self, title: str, /) -> str: ...
    def policy(self) -> Policy | None:
        """None unless the target is met."""

def certify(
    rows: Rows, dear: Rows | None, given: Given, paths: Sequence[str], threads: int
) -> tuple[Choice, list[str]]: ...
def predict_table(
    classifier: Classifier, table: Table, given: Given, threads: int, /
) -> tuple[list[tuple[str, DecisionColumnKind, list[str], Codes, Floats]], list[str]]: ...
def certify_evaluation(evaluation: Evaluation, given: Given, /) -> Choice: ...

# holdout.cpp

GROUP_MARK: str
TIME_MARK: str
DUPLICATES_COLUMN: str

def group_name(cell: str, /) -> str: ...
def names_an_owner(name: str, /) -> bool: ...
def may_hold_owners(name: str, first_cells: Sequence[str], /) -> bool: ...
def seconds_of_dates(cells: list[str], /) -> Floats: ...
def numbers_may_be_times(name: str, first: float, last: float, /) -> bool: ...
def are_in_time_order(times: Floats, /) -> bool: ...
def hold_out_related_rows(
    values: Array | None,
    columns: Sequence[tuple[str, bool, Sequence[str]]],
    labels: Array,
    equal: Array,
    candidates: Sequence[tuple[str, bool, Array]],
    times: Floats | None,
    count: int,
    seed: int,
) -> tuple[Array, Array, list[str]]:
    """Whether each row is held out, the first of each row's copies, and the columns of groups.

    The arrays are empty where no rows are related. Rows with an `equal` code are copies, and others
    are found among `values`. Their `columns`, if known, have a name, whether they hold dates, and
    the texts that their values number. A candidate has a name, whether it holds groups for certain,
    and codes. With `times`, the latest rows are held out.
    """

# scores.cpp

def mark_second_label(labels: Array, differs: NDArray[np.uint8]) -> int | None:
    """Marks the labels whose bits differ from the first's, and returns the first such row.

    That is the last row if none differs, and None if the labels have a third value.
    """

def all_finite(floats: Array, /) -> bool: ...
def areas(
    scores: Array, positive: NDArray[np.uint8], weights: Floats | None
) -> tuple[float, float]:
    """The average precision and the ROC AUC; NaN where undefined."""

def curve(
    scores: Array, positive: NDArray[np.uint8], weights: Floats | None
) -> tuple[Floats, Floats, Floats]:
    """Falling thresholds, true positives and false positives. Both counts end in a spare 0."""

def to_recall_and_precision(true_positives: Floats, false_positives: Floats) -> None:
    """Turns a curve's counts into scikit-learn's rates, in its order, in place."""

def confusion(
    labels: Codes, predicted: Codes, weights: Floats | None, classes: int
) -> tuple[Codes, Codes, Floats]:
    """The label, the prediction and the rows of each cell that is not 0."""

# classifier.cpp

class ModelRows: ...

class InputColumn:
    name: str
    origin: float
    is_number: bool

class Classifier:
    classes: list[str]
    inputs: int
    columns: list[InputColumn]
    encoder: str | None
    hidden: list[int]
    activation: str
    threshold: float | None
    takes_pictures: bool
    def with_policy(self, policy: Policy | None) -> Classifier: ...
    def with_threshold(self, threshold: float, /) -> Classifier: ...
    def with_stored_decision(self, description: str, /) -> Classifier: ...
    def rows_of_frame(self, table: Table, threads: int, /) -> tuple[ModelRows, list[str]]: ...
    def check_pictures(self, rows: Array, sides: Sequence[int], /) -> None: ...
    def probabilities(self, rows: Array | ModelRows, threads: int, /) -> Floats: ...
    def accepted(
        self, rows: Array | ModelRows, threads: int, /
    ) -> tuple[NDArray[np.uint8], list[str]]: ...
    def unusual(self, rows: Array | ModelRows, threads: int, /) -> NDArray[np.uint8]: ...
    def to_onnx(self) -> bytes: ...
    def to_bytes(self) -> bytes:
        """The model file."""
    @staticmethod
    def from_bytes(file: bytes, /) -> Classifier: ...

def load_model(path: str, /) -> Classifier: ...

# training.cpp

def origins_of(rows: Floats, /) -> list[float]: ...
def fit_arrays(
    rows: Array,
    origins: Sequence[float],
    sides: Sequence[int],
    labels: Codes,
    classes: Sequence[str],
    feature_names: Sequence[str],
    weights: Array | None,
    groups: Array | None,
    given: Given,
    threads: int,
) -> tuple[Classifier, list[float], list[str]]:
    """The classifier, each epoch's loss, and notes."""

def fit_frame(
    frame: Table,
    label: str,
    classes: Sequence[str],
    weights: Array | None,
    groups: Array | None,
    given: Given,
    threads: int,
) -> tuple[Classifier, list[float], list[str]]: ...

# labelling.cpp

class Labelling:
    def __init__(self, rows: Rows, given: Given, paths: Sequence[str], threads: int, /) -> None: ...
    def id_column(self) -> str: ...
    def next(self, count: int, /) -> list[str]: ...
    def add(self, ids: Sequence[str], labels: Sequence[str], labeller: str, /) -> None: ...
    def status(self) -> tuple[str, str, Policy | None]:
        """As JSON and as text, and the policy if one is certified."""
    def save(self, path: str, overwrite: bool, /) -> None: ...
    def load(self, path: str, /) -> None: ...

SKIPPED_LABEL: str
OTHER_LABEL: str

# comparison.cpp

class Comparison:
    def to_json(self) -> str: ...
    def to_text(self) -> str: ...
    def to_html(self, title: str, /) -> str: ...
    def verdicts(self) -> list[tuple[bool, str]]: ...

def compare(a: Rows, b: Rows, given: Given, threads: int, /) -> tuple[Comparison, list[str]]: ...

# policy.cpp

class DecisionColumnKind(enum.Enum):
    COPIED = ...
    CLASS = ...
    WORD = ...
    NUMBER = ...
    FLAG = ...

class Audit:
    def to_json(self) -> str: ...
    def to_text(self) -> str: ...
    def to_html(self, title: str, /) -> str: ...

class Policy:
    @staticmethod
    def load(path: str, /) -> Policy: ...
    @staticmethod
    def from_json(text: str, /) -> Policy: ...
    def to_json(self) -> str: ...
    def to_sql(self, given: Given, /) -> str: ...
    def apply(
        self, rows: Rows, given: Given, threads: int, /
    ) -> tuple[list[tuple[str, DecisionColumnKind, list[str], Codes, Floats]], list[str]]:
        """Each column's name, kind, words, codes and numbers; and the warnings."""

    def audit(
        self,
        rows: Rows | None,
        paths: Sequence[str],
        given: Given,
        threads: int,
    ) -> Audit: ...
