"""Which class each score of an array belongs to, since an array's columns have no names."""

from collections.abc import Sequence
from functools import cmp_to_key
from typing import Any

from . import _core
from ._categories import name_of
from ._messages import listed
from ._options import Settings

_NO_AND_YES = (("0", "1"), ("-1", "1"), ("false", "true"), ("no", "yes"))
_NUMBERS_OF_BOOLEANS = {"false": "0", "true": "1"}


def infer_classes(labels: Sequence[Any], columns: int, settings: Settings) -> list[str]:
    """The classes of the scores, from the distinct labels beside them."""
    names = list(dict.fromkeys(map(name_of, labels)))
    if settings.positive in ("0", "1") and set(names) <= _NUMBERS_OF_BOOLEANS.keys():
        names = [_NUMBERS_OF_BOOLEANS[name] for name in names]
    if columns == 1:
        return _infer_pair(names, settings.positive)
    if columns == 2 and names and set(names) <= {"false", "true"}:
        return ["false", "true"]
    positions = [str(column) for column in range(columns)]
    if set(names) <= set(positions) or (settings.open_set and all(map(_is_integer, names))):
        return positions
    if len(names) == columns and not settings.open_set:
        ordered = _in_natural_order(names)
        # scikit-learn sorts text by code point: where the two orders differ, it is anyone's guess.
        if ordered == sorted(names) or not any(isinstance(label, str) for label in labels):
            return ordered
    raise ValueError(
        f"The labels {listed(names)} do not tell which class each of the {columns} score columns "
        "belongs to.\nGive classes=, in the order of the columns."
    )


def scored_class(classes: Sequence[str], positive: str | None) -> int:
    """Which of two classes one score belongs to."""
    if len(classes) != 2:
        raise ValueError(f"One score a row takes two classes, not {len(classes)}.")
    wanted = ("1", "true", "yes") if positive is None else (positive.lower(),)
    if positive in classes:
        return classes.index(positive)
    if len(found := [i for i, name in enumerate(classes) if name.lower() in wanted]) == 1:
        return found[0]
    raise ValueError(
        f"It is not clear whose score this is.\nGive positive= one of {listed(classes)}."
    )


def match_labels(
    labels: Sequence[Any], classes: Sequence[str], open_set: bool
) -> tuple[list[int], list[str]]:
    """The index of each label's class, and the classes: with `open_set`, perhaps more of them."""
    index = {name: position for position, name in enumerate(classes)}
    all_classes = list(classes)
    # A training loop has numbers for labels, and wants names in its report.
    numbers_are_positions = not any(map(_is_integer, classes))
    matches = []
    for label in labels:
        name = name_of(label)
        number = _NUMBERS_OF_BOOLEANS.get(name, name)
        if name not in index and not isinstance(label, str):
            if number in index:
                index[name] = index[number]
            elif numbers_are_positions and number.isdecimal() and int(number) < len(classes):
                index[name] = int(number)
        if name not in index:
            if not open_set:
                raise ValueError(
                    f"The label {name!r} is none of the classes {listed(classes)}.\nGive classes=, "
                    "in the order of the scores, or count it as wrong with open_set=True."
                )
            index[name] = len(all_classes)
            all_classes.append(name)
        matches.append(index[name])
    return matches, all_classes


def _infer_pair(names: list[str], positive: str | None) -> list[str]:
    if len(names) > 2:
        raise ValueError(
            f"There is one score a row, but the labels are {listed(names)}.\n"
            "Give a score for each class, or labels that are true for one class alone."
        )
    known = list(dict.fromkeys(names if positive is None else [*names, positive]))
    if len(names) == 2 or len(known) == 2:
        return _in_natural_order(names if len(names) == 2 else known)
    for pair in _NO_AND_YES:
        if set(known) <= set(pair):
            return list(pair)
    raise ValueError(f"Only the class {listed(known)} occurs.\nName both with classes=.")


def _is_integer(name: str) -> bool:
    return name.removeprefix("-").isdecimal()


def _in_natural_order(names: list[str]) -> list[str]:
    def compare(left: str, right: str) -> int:
        return -1 if _core.natural_less(left, right) else 1

    return sorted(names, key=cmp_to_key(compare))
