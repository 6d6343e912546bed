"""The replies of a batch job come in any order, so a list of them is no array of rows."""

import re
from typing import Any

from ._arrays import library_of
from ._messages import Error


def in_order_of_labels(replies: Any, labels: Any, ids: Any) -> Any:
    """A reply for each label, by `ids` or the labels' index. Other replies stay as they are."""
    by_id = {str(reply["custom_id"]): reply for reply in replies if _is_of_batch_job(reply)}
    if not by_id or labels is None:
        return replies
    if ids is None and library_of(labels) == "pandas":
        ids = labels.index
    keys = [] if ids is None else [str(key) for key in ids]
    if by_id.keys() <= set(keys) and len(by_id) == sum(map(_is_of_batch_job, replies)):
        return [by_id.get(key) for key in keys]
    numbers = [[int(digits) for digits in re.findall(r"\d+", key)] or [0] for key in by_id]
    if list(by_id) == sorted(by_id) or (numbers == sorted(numbers) and numbers[0] != numbers[-1]):
        return replies
    raise Error(
        "These are the replies of a batch job, which come in any order, and the labels have none "
        "of their ids. Give each label's custom_id as id=, or as the index of a Series."
    )


def _is_of_batch_job(reply: Any) -> bool:
    return isinstance(reply, dict) and "custom_id" in reply
