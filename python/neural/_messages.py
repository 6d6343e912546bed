"""The wording of errors and notes."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

# The engine's remedies name the command's flags. These are the same things in Python.
_KEYWORDS = {
    "labels": "labels_file=",
    "lr": "learning_rate=",
    **{
        flag: f"{flag.replace('-', '_')}=True"
        for flag in ("bounded", "empirical", "logits", "open-set", "raw", "skip-invalid")
    },
    **{
        flag: f"{flag.replace('-', '_')}="
        for flag in (
            *("label", "scores", "prediction", "weight", "by", "classes", "positive", "view"),
            *("thresholds", "bins", "precision", "recall", "level", "cost", "hidden", "dropout"),
            *("weight-decay", "epochs", "batch-size", "patience", "calibrate"),
        )
    },
}
_QUOTED_OR_FLAG = re.compile(r'"[^"\n]*"|(?<![\w-])--([a-z]+(?:-[a-z]+)*)')


def from_engine(message: str | bytes) -> str:
    """The engine's message, with keywords in place of flags. Quoted text is the user's own."""
    text = message.decode(errors="backslashreplace") if isinstance(message, bytes) else message
    return _QUOTED_OR_FLAG.sub(lambda found: _KEYWORDS.get(found[1], found[0]), text)


def listed(values: Sequence[object], most: int = 12) -> str:
    return ", ".join(map(repr, values[:most])) + (", ..." if len(values) > most else "")


@contextmanager
def optional_import(purpose: str, extra: str) -> Iterator[None]:
    """Around the import of an optional dependency: says how to get it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{purpose} needs {error.name}. Run: pip install 'neural-eval[{extra}]'",
            name=error.name,
        ) from error
