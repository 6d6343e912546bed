"""A pretrained encoder by itself."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import thread_count
from ._keywords import checks_keywords
from ._messages import Error
from ._pickling import public


@public
@checks_keywords
class Embedder:
    """Turns texts or pictures into the embeddings that a model with this `encoder` learns from.

    `encoder` is "minilm", "multilingual", "dinov2", a repository of the Hugging Face hub, or a
    folder. It is downloaded now, unless the hub's cache has it.
    """

    def __init__(self, encoder: str | os.PathLike[str], threads: int | None = None) -> None:
        self.encoder, self.threads = os.fspath(encoder), threads
        self._opened = _core.Pretrained(self.encoder)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.encoder, self.threads)

    @property
    def checksum(self) -> str:
        """Of the encoder's files, as a model file records it."""
        return self._opened.checksum

    def embed(self, inputs: Iterable[str] | ArrayLike) -> NDArray[np.float32]:
        """A row for each text, or for each picture of an array [pictures, height, width, 3].

        Pictures hold whole numbers from 0 to 255. Grey ones may lack the last dimension.
        """
        threads = thread_count(self.threads)
        if self._opened.reads_text:
            values = self._opened.embed_texts(self._texts(inputs), threads)
        else:
            values = self._opened.embed_pictures(self._pictures(inputs), threads)
        return values.reshape(-1, self._opened.width)

    def tokens(self, text: str) -> list[int]:
        """The ids of what the encoder reads of a text. The end of a long one is left out."""
        if not self._opened.reads_text:
            raise Error(f"{self.encoder} reads pictures, which have no tokens.")
        return self._opened.tokens(self._texts([text])[0])

    def _texts(self, inputs: Any) -> list[str]:
        is_flat = not isinstance(inputs, str) and getattr(inputs, "ndim", 1) == 1
        texts = list(inputs) if is_flat else []
        if not is_flat or not all(isinstance(text, str) for text in texts):
            raise Error(f"{self.encoder} reads texts.", "Give a list of strings, with no gaps.")
        return [text.encode(errors="replace").decode() for text in texts]

    def _pictures(self, inputs: Any) -> NDArray[np.uint8]:
        array = np.asarray(inputs)
        if array.ndim in (3, 4) and array.dtype.kind in "uif":
            with np.errstate(invalid="ignore"):
                pixels = np.ascontiguousarray(array, np.uint8)
            if array.dtype == np.uint8 or np.array_equal(pixels, array):
                return pixels if pixels.ndim == 4 else pixels[..., None]
        raise Error(
            f"{self.encoder} reads pictures.",
            "Give an array [pictures, height, width, 3] of whole numbers from 0 to 255.",
        )
