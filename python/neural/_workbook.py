"""A spreadsheet's sheet as the CSV text that it would be saved as, so the rules for CSV apply."""

import csv
import io
from typing import Any, Literal

from . import _core
from ._files import decoding
from ._messages import optional_import

_KIND = "an Excel workbook"
_DAY_OF_PLAIN_TIMES = "1899-12-31 "


class Workbook:
    def __init__(self, file: _core.File) -> None:
        with optional_import(f"Reading {file.name}", "formats"):
            import fastexcel
            import pyarrow  # noqa: F401

        self._file = file
        with decoding(file, _KIND):
            self._book = fastexcel.read_excel(file.read_at(0, file.size))
            self._sheets = {name: self._load(name, "string") for name in self._book.sheet_names}

    def outlines(self) -> list[tuple[str, bool, int, int]]:
        """Each sheet's name, whether it is hidden, its rows and its columns."""
        return [(n, s.visible != "visible", s.height, s.width) for n, s in self._sheets.items()]

    def as_csv(self, name: str) -> bytes:
        with decoding(self._file, _KIND):
            texts, numbers = self._sheets[name].to_arrow(), self._load(name, "float").to_arrow()
        columns = [
            map(_cell, text.to_pylist(), number.to_pylist())
            for text, number in zip(texts.columns, numbers.columns, strict=True)
        ]
        out = io.StringIO()
        csv.writer(out).writerows(zip(*columns, strict=True))
        return out.getvalue().encode()

    def _load(self, name: str, dtype: Literal["string", "float"]) -> Any:
        return self._book.load_sheet(name, header_row=None, skip_rows=0, dtypes=dtype)


def _cell(text: str | None, number: float | None) -> str | None:
    if not text:
        return None
    if number is None:
        return text.removeprefix(_DAY_OF_PLAIN_TIMES).removesuffix(" 00:00:00")
    # fastexcel's text for a number has only nine decimals.
    return repr(number) if text[-1].isdigit() and float(text) != number else text
