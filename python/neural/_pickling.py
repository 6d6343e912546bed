"""What keeps a pickle loading in later releases: public names, and plain state with a version."""

from typing import Any, TypeVar

FORMAT_VERSION = 1

T = TypeVar("T", bound=type)


def public(cls: T) -> T:
    """Has pickle find the class in `neural`, so that its private module may be renamed."""
    cls.__module__ = "neural"
    return cls


def versioned(**state: Any) -> dict[str, Any]:
    return {"format_version": FORMAT_VERSION, **state}


def check_version(state: dict[str, Any]) -> None:
    if (version := state.get("format_version")) != FORMAT_VERSION:
        raise ValueError(
            f"This was pickled in format version {version}; this neural reads {FORMAT_VERSION}.\n"
            "Upgrade neural."
        )
