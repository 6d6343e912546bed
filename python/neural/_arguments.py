"""Checks of plain arguments, so that an error names the argument and not the extension."""

import os
from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from typing import Any

PathLike = str | os.PathLike[str]

_MOST_THREADS = 1024


def number(name: str, value: Any) -> float:
    if not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}.")
    return float(value)


def whole_number(name: str, value: Any, least: int, most: int = 2**31 - 1) -> int:
    if not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}.")
    if not least <= int(value) <= most:
        raise ValueError(f"{name} must be from {least} to {most:,}, not {value}.")
    return int(value)


def several(name: str, values: Any) -> list[Any]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a list, not {values!r}.")
    return list(values.tolist() if hasattr(values, "tolist") else values)


def one_of(name: str, value: Any, choices: Sequence[str | None]) -> None:
    if not (isinstance(value, str | None) and value in choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def file_path(path: PathLike) -> str:
    text = os.fsdecode(path)
    if "\0" in text:
        raise ValueError(f"The path {text!r} holds a null character.")
    return text


def thread_count(threads: Any) -> int:
    """For the engine, to which 0 means all cores."""
    return 0 if threads is None else whole_number("threads", threads, 1, _MOST_THREADS)
