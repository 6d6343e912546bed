"""The wording of errors and notes."""

import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from . import _core
from ._pickling import public

# The engine's messages name the command's flags. Where jobs differ, the first one's keyword counts.
_DECLARED = [option for job in reversed(_core.OPTIONS.values()) for option in job]
_KEYWORDS = {flag: keyword for flag, keyword, *_ in _DECLARED}
_SWITCHES = {flag for flag, _, kind, *_ in _DECLARED if kind == _core.OptionKind.SWITCH}
_PACKAGES_OF_EXTRAS = {
    "dask": "'dask[array,dataframe,distributed]'",
    "formats": "pyarrow fastexcel",
    "parquet": "pyarrow",
    "sklearn": "scikit-learn",
}


@public
class Error(ValueError):
    """Bad input. The message is `cause`, and then `remedy` on a line of its own, if there is one.

    `option` is the keyword that would settle the matter, such as "label", or None.
    """

    def __init__(self, cause: str, remedy: str = "", option: str | None = None) -> None:
        super().__init__(f"{cause}\n{remedy}" if remedy else cause)
        self.cause, self.remedy, self.option = cause, remedy, option


def error_from_engine(cause: bytes, remedy: bytes, flag: bytes) -> Error:
    return Error(from_engine(cause), from_engine(remedy), _keyword(flag.decode()) or None)


def from_engine(message: str | bytes) -> str:
    """The engine's message, with keywords in place of flags."""
    text = message.decode(errors="backslashreplace") if isinstance(message, bytes) else message
    return _core.respell_options(text, _as_argument)


def _keyword(flag: str) -> str:
    return _KEYWORDS.get(flag, flag.replace("-", "_"))


def _as_argument(flag: str) -> str:
    if flag == "json":
        return "to_dict()"
    if flag not in _KEYWORDS and flag.removeprefix("no-") in _SWITCHES:
        return f"{_keyword(flag.removeprefix('no-'))}=False"
    return f"{_keyword(flag)}=True" if flag in _SWITCHES else f"{_keyword(flag)}="


def warn_user(message: str, category: type[Warning] = UserWarning) -> None:
    """Warns at the user's own line, however deep in this package the cause was found."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_code.co_filename.startswith(os.path.dirname(__file__) + os.sep):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def listed(values: Sequence[object], most: int = 12) -> str:
    return ", ".join(map(repr, values[:most])) + (", ..." if len(values) > most else "")


@contextmanager
def optional_import(purpose: str, extra: str) -> Iterator[None]:
    """Around the import of an optional dependency: says how to get it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{purpose} needs {error.name}. Run: pip install {_PACKAGES_OF_EXTRAS[extra]}",
            name=error.name,
        ) from error
