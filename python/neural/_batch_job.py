"""The replies of a batch job come in any order, so a list of them is no array of rows."""

from typing import Any

from . import _core
from ._arrays import library_of


def in_order_of_labels(replies: Any, labels: Any, ids: Any) -> Any:
    """A reply for each label, by `ids` or the labels' index. Other replies stay as they are."""
    of_batch = [reply for reply in replies if isinstance(reply, dict) and "custom_id" in reply]
    if not of_batch or labels is None:
        return replies
    if ids is None:
        ids = labels.index if library_of(labels) == "pandas" else []
    reply_ids = [str(reply["custom_id"]) for reply in of_batch]
    places = _core.replies_of_labels(reply_ids, [str(key) for key in ids])
    return replies if places is None else [of_batch[i] if i >= 0 else None for i in places]
