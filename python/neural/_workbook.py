"""A spreadsheet's sheet as the CSV text that it would be saved as, so the rules for CSV apply."""

import csv
import io
from typing import Any, Literal

from . import _core, _xlsx
from ._files import decoding
from ._messages import Error, optional_import

_KIND = "an Excel workbook"
_DAY_OF_PLAIN_TIMES = "1899-12-31 "


class Workbook:
    def __init__(self, file: _core.File) -> None:
        with optional_import(f"Reading {file.name}", "formats"):
            import fastexcel
            import pyarrow  # noqa: F401
        self._file = file
        self._texts: dict[str, Any] = {}
        with decoding(file, _KIND):
            content, self._sheets = _xlsx.prepared(file.read_at(0, file.size))
            self._book = fastexcel.read_excel(content)

    def outlines(self) -> list[tuple[str, bool, int, int]]:
        """Each sheet's name, whether it is hidden, its rows and its columns."""
        return [self._outline(name) for name in self._book.sheet_names]

    def as_csv(self, name: str) -> bytes:
        sheet = self._text(name)
        with decoding(self._file, _KIND):
            texts, numbers = sheet.to_arrow(), self._load(name, "float").to_arrow()
        columns = [
            list(map(_cell, text.to_pylist(), number.to_pylist()))
            for text, number in zip(texts.columns, numbers.columns, strict=True)
        ]
        if name in self._sheets and columns:
            first = sheet.available_columns()[0].absolute_index
            for rows, places in self._sheets[name].merged:
                if places.start >= first:
                    _fill_merged(columns, rows, slice(places.start - first, places.stop - first))
        out = io.StringIO()
        csv.writer(out).writerows(zip(*columns, strict=True))
        return out.getvalue().encode()

    def _outline(self, name: str) -> tuple[str, bool, int, int]:
        try:
            sheet = self._text(name)
        except Error:
            # It may hold a table. Its fault matters only if it is chosen.
            return name, name in self._sheets and self._sheets[name].is_hidden, 2, 2
        return name, sheet.visible != "visible", sheet.height, sheet.width

    def _text(self, name: str) -> Any:
        if name in self._sheets and (stray := self._sheets[name].stray_cell):
            raise Error(
                f"{self._file.name}: sheet {name!r} has a stray cell, {stray}, far from the rest.",
                "Delete that cell.",
            )
        if name not in self._texts:
            with decoding(self._file, _KIND):
                self._texts[name] = self._load(name, "string")
        return self._texts[name]

    def _load(self, name: str, dtype: Literal["string", "float"]) -> Any:
        return self._book.load_sheet(name, header_row=None, skip_rows=0, dtypes=dtype)


def _cell(text: str | None, number: float | None) -> str | None:
    if not text:
        return None
    if number is None:
        return text.removeprefix(_DAY_OF_PLAIN_TIMES).removesuffix(" 00:00:00")
    # fastexcel's text for a number has only nine decimals.
    return repr(number) if text[-1].isdigit() and float(text) != number else text


def _fill_merged(columns: list[list[str | None]], rows: range, places: slice) -> None:
    """A merged cell stands for each of the cells that it covers."""
    covered, top = columns[places], rows.start
    if not covered or top >= len(covered[0]):
        return
    # A title, a note or a heading over several columns is no value of each.
    is_in_row = sum(column[top] is not None for column in columns) > 1
    if not is_in_row and len(covered) > 1:
        return
    if not all(any(column[row] for row in range(top)) for column in covered):
        covered = covered[:1]
    value = covered[0][top]
    for column in covered:
        count = min(rows.stop, len(column)) - top
        column[top : top + count] = [value] * count
