"""Keywords for the options that the engine declares, which are the command's flags too."""

import inspect
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple

from . import _core
from ._arguments import file_path, number, several, thread_count, whole_number
from ._categories import name_of
from ._keywords import Function, checks_keywords

Given = dict[str, list[str]]  # Each flag's value, as the command's arguments would spell it.
_Kind, _Count = _core.OptionKind, _core.OptionCount

# These say which rows are meant, and may be arrays: a function that takes one has it as a
# parameter of its own.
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


def _by_keyword(declarations: Iterable[Any]) -> dict[str, _Option]:
    return {option.keyword: option for option in map(_Option._make, declarations)}


_DECLARED = {job: _by_keyword(declarations) for job, declarations in _core.OPTIONS.items()}


class Settings:
    """The options of one call of `job`, with their values checked. None stands for the default."""

    def __init__(self, job: str, options: Mapping[str, Any]) -> None:
        self._job = job
        self.options = {
            keyword: list(value) if _is_used_up_by_reading(value) else value
            for keyword, value in options.items()
            if value is not None
        }
        self.threads = thread_count(self.options.get("threads"))
        self._given = _spelled(job, self.options)

    def given(self, **more: Any) -> Given:
        """For the engine, with further keywords, such as the names of columns."""
        return self._given | _spelled(self._job, more)

    def is_on(self, switch: str) -> bool:
        return bool(self.options.get(switch))

    def input_options(self, **columns: Any) -> _core.InputOptions:
        """How to read the rows. `columns` are keywords of `evaluate`, whatever the job."""
        return _core.input_options(self._given | _spelled("eval", columns))


def keywords_of(job: str) -> list[str]:
    """Those that Settings takes, but for the ones that say which rows are meant."""
    keywords = [keyword for keyword in _DECLARED[job] if keyword not in _OF_ROWS]
    return keywords if job == "target" else [*keywords, "threads"]


def takes_options(job: str, but: Collection[str] = ()) -> Callable[[Function], Function]:
    """Puts the job's options in place of a function's `**options`, and in its docstring."""

    def describe(function: Function) -> Function:
        signature = inspect.signature(function)
        named = [each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD]
        keywords = [each for each in keywords_of(job) if each not in (*signature.parameters, *but)]
        only = inspect.Parameter.KEYWORD_ONLY
        added = [inspect.Parameter(keyword, only, default=None) for keyword in keywords]
        function.__dict__["__signature__"] = signature.replace(parameters=named + added)
        helps = {keyword: option.help for keyword, option in _DECLARED[job].items()}
        helps["threads"] = "By default, one for each core that the process may use"
        listed = "\n".join(f"{keyword}: {helps[keyword]}" for keyword in keywords)
        function.__doc__ = f"{inspect.getdoc(function) or ''}\n\n{listed}".lstrip()
        return checks_keywords(function)

    return describe


def _spelled(job: str, options: Mapping[str, Any]) -> Given:
    declared = _DECLARED[job]
    return {
        declared[keyword].flag: declared[keyword].words(value)
        for keyword, value in options.items()
        if value is not None and keyword != "threads"
    }


def _is_used_up_by_reading(value: Any) -> bool:
    return isinstance(value, Iterable) and iter(value) is value
