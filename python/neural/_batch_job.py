"""The replies of a batch job come in any order, so a list of them is no array of rows."""

from typing import Any

from . import _core
from ._arrays import library_of


def in_order_of_rows(replies: Any, labels: Any, ids: Any) -> Any:
    """A reply for each row, by `ids` or the labels' index. Other replies stay as they are."""
    of_batch = [reply for reply in replies if isinstance(reply, dict) and "custom_id" in reply]
    if not of_batch or (labels is None and ids is None):
        return replies
    if ids is None:
        ids = labels.index if _index_names_rows(labels, replies) else []
    reply_ids = [str(reply["custom_id"]) for reply in of_batch]
    places = _core.replies_of_rows(reply_ids, [str(key) for key in ids])
    if places is None or places == list(range(len(replies))):
        return replies
    return [of_batch[place] if place >= 0 else None for place in places]


def _index_names_rows(labels: Any, replies: Any) -> bool:
    """Two columns of one frame share its row numbers, which may look like the replies' ids."""
    if library_of(labels) != "pandas":
        return False
    is_shared = library_of(replies) == "pandas" and labels.index.equals(replies.index)
    return not (is_shared and labels.index.dtype.kind in "iu")
