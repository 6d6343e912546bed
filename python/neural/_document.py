"""What all results share: attributes that are the keys of the command's JSON, and a page."""

import html
import json
from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Document:
    """A result whose attributes are the keys of the command's JSON."""

    def __init__(self, to_json: Callable[[], str]) -> None:
        self._to_json = to_json

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with --json. An undefined figure is None."""
        document: dict[str, Any] = json.loads(self._to_json())
        return document

    @cached_property
    def _document(self) -> dict[str, Any]:
        return self.to_dict()


class Key(Generic[T]):
    """The attribute of a Document that reads the key of the same name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, result: Document | None, owner: type) -> T:
        return self if result is None else result._document.get(self._name)  # type: ignore[return-value]


def framed(page: str) -> str:
    """For a notebook. In a frame, a page's styles and script cannot touch it, nor the reverse."""
    return (
        '<iframe title="neural report" sandbox="allow-scripts" '
        'style="width: 100%; height: 720px; border: 0" '
        f'srcdoc="{html.escape(page)}"></iframe>'
    )
