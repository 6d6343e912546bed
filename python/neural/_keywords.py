"""A mistyped keyword names the nearest, which Python itself does only from 3.13 on."""

import difflib
import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def checks_keywords(target: Function) -> Function:
    """For a function, or for a class with its constructor and public methods."""
    if not inspect.isclass(target):
        return _checked(target, {})
    for name, member in vars(target).items():
        if name.startswith("_") and name != "__init__":
            continue
        if isinstance(member, classmethod):
            setattr(target, name, classmethod(_checked(member.__func__, {})))
        elif inspect.isfunction(member) and not hasattr(member, "__wrapped__"):
            setattr(target, name, _checked(member, {}))
    return target


def gives_advice(advice: Mapping[str, str]) -> Callable[[Function], Function]:
    """The same for a function, with what to say of keywords that belong elsewhere."""
    return lambda function: _checked(function, advice)


def _checked(function: Function, advice: Mapping[str, str]) -> Function:
    parameters = inspect.signature(function).parameters.values()
    if any(each.kind == each.VAR_KEYWORD for each in parameters):
        return function
    names = [each.name for each in parameters if each.kind != each.VAR_POSITIONAL]
    known = frozenset(names)

    @functools.wraps(function)
    def checked(*arguments: Any, **keywords: Any) -> Any:
        for keyword in keywords:
            if keyword not in known:
                remedy = advice.get(keyword) or _remedy(keyword, names)
                raise TypeError(f"There is no option {keyword!r}. {remedy}")
        return function(*arguments, **keywords)

    return cast(Function, checked)


def _remedy(keyword: str, parameters: list[str]) -> str:
    names = [name for name in parameters if name not in ("self", "cls")]
    if keyword == "sample_weight" and "weight" in names:
        return "Give the weights as weight=."
    if nearest := difflib.get_close_matches(keyword, names, 1):
        return f"Did you mean {nearest[0]!r}?"
    return f"The options are {', '.join(names) or 'none'}."
