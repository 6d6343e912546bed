"""Keywords for the options that the engine declares, which are the command's flags too."""

import difflib
import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from . import _core
from ._arguments import file_path, number, several, thread_count, whole_number
from ._categories import name_of

Given = dict[str, list[str]]  # Each flag's value, as the command's arguments would spell it.
_Function = TypeVar("_Function", bound=Callable[..., Any])
_Kind, _Count = _core.OptionKind, _core.OptionCount

# These say which rows are meant, and may be arrays: each function has them as parameters.
_OF_ROWS = {"scores", "prediction", "weight", "by", "label", "labels_file", "id"}


class _Option(NamedTuple):
    flag: str
    keyword: str
    kind: _core.OptionKind
    how_many: _core.OptionCount
    help: str

    def words(self, value: Any) -> list[str]:
        if self.how_many == _Count.ONE:
            return [self._word(value)]
        if self.how_many == _Count.REPEATED and isinstance(value, Mapping):
            return [f"{name_of(key)}={name_of(item)}" for key, item in value.items()]
        is_one = isinstance(value, str | bytes) or not isinstance(value, Iterable)
        if is_one and self.how_many == _Count.REPEATED:
            value = [value]
        return [self._word(item) for item in several(self.keyword, value) if item is not None]

    def _word(self, value: Any) -> str:
        if self.kind == _Kind.SWITCH:
            return name_of(bool(value))
        if self.kind == _Kind.NUMBER:
            return repr(number(self.keyword, value))
        if self.kind == _Kind.WHOLE_NUMBER:
            return str(whole_number(self.keyword, value, 0, 2**64 - 1))
        if isinstance(value, Mapping):
            return ",".join(f"{name_of(key)}={name_of(item)}" for key, item in value.items())
        return file_path(value) if self.kind == _Kind.PATH else name_of(value)


def _declared(job: str) -> dict[str, _Option]:
    """A job that reads predictions takes the options of `evaluate` too."""
    jobs = [job] if job in ("target", "train", "predict", "export") else ["eval", job]
    options = (_Option(*declaration) for name in jobs for declaration in _core.OPTIONS[name])
    return {option.keyword: option for option in options}


_DECLARED = {job: _declared(job) for job in _core.OPTIONS}


class Settings:
    """The keywords of one call of `job`, checked. None stands for the default."""

    def __init__(self, job: str, options: Mapping[str, Any]) -> None:
        self._job = job
        self.options = {name: value for name, value in options.items() if value is not None}
        self.threads = thread_count(self.options.get("threads"))
        for keyword in options.keys() - _DECLARED[job].keys() - {"threads"}:
            raise TypeError(_no_such_option(keyword, _DECLARED[job]))
        for keyword, value in self.options.items():
            if _is_used_up_by_reading(value):
                self.options[keyword] = list(value)
        self._given = self._spelled(self.options)

    def given(self, **more: Any) -> Given:
        """For the engine, with further keywords, such as the names of columns."""
        return self._given | self._spelled(more)

    def is_on(self, switch: str) -> bool:
        return bool(self.options.get(switch))

    def input_options(self, **columns: Any) -> _core.InputOptions:
        return _core.input_options(self.given() | Settings("eval", columns).given())

    def _spelled(self, options: Mapping[str, Any]) -> Given:
        declared = _DECLARED[self._job]
        return {
            declared[keyword].flag: declared[keyword].words(value)
            for keyword, value in options.items()
            if value is not None and keyword != "threads"
        }


def takes_options(job: str) -> Callable[[_Function], _Function]:
    """Lists the job's options in the signature and the docstring of a function with `**options`."""

    def describe(function: _Function) -> _Function:
        signature = inspect.signature(function)
        named = [each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD]
        left_out = _OF_ROWS | signature.parameters.keys()
        options = [option for option in _DECLARED[job].values() if option.keyword not in left_out]
        lines = {option.keyword: option.help for option in options}
        if job != "target":
            lines["threads"] = "By default, one for each core that the process may use"
        only = inspect.Parameter.KEYWORD_ONLY
        added = [inspect.Parameter(keyword, only, default=None) for keyword in lines]
        function.__dict__["__signature__"] = signature.replace(parameters=named + added)
        listed = "\n".join(f"{keyword}: {line}" for keyword, line in lines.items())
        function.__doc__ = f"{inspect.getdoc(function) or ''}\n\n{listed}".lstrip()
        return function

    return describe


def _is_used_up_by_reading(value: Any) -> bool:
    return isinstance(value, Iterable) and iter(value) is value


def _no_such_option(keyword: str, known: Iterable[str]) -> str:
    if keyword == "sample_weight":
        return "There is no option 'sample_weight'. Give the weights as weight=."
    names = [*known, "threads"]
    if nearest := difflib.get_close_matches(keyword, names, 1):
        return f"There is no option {keyword!r}. Did you mean {nearest[0]!r}?"
    return f"There is no option {keyword!r}. The options are {', '.join(names)}."
