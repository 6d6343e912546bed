"""What fastexcel does not tell of an .xlsx file, or cannot take, read from the XML inside it."""

import io
import re
import zipfile
from dataclasses import dataclass
from xml.etree import ElementTree

# fastexcel sets memory aside for every cell of the rectangle around the filled ones.
_FREE_CELLS = 4_000_000
_MOST_CELLS_PER_FILLED = 16

_CELL = rb"<(?:\w+:)?c\s"
_FILLED_CELL = re.compile(_CELL + rb'[^>]*?\br="([A-Za-z]+)(\d+)"[^>]*(?<!/)>')
_ERROR_CELL = re.compile(_CELL + rb'[^>]*?\bt="e"[^>]*(?<!/)>.*?</(?:\w+:)?c>', re.S)
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):([A-Z]+)(\d+)"')
_ELAPSED_FORMAT = re.compile(r"\[(h+|m+|s+)\]", re.I)
_BUILT_IN_ELAPSED_FORMAT = "46"


@dataclass
class Sheet:
    is_hidden: bool
    merged: list[tuple[range, range]]  # Rows and columns, from 0.
    stray_cell: str | None  # One so far from the others that the sheet must not be loaded.


def prepared(content: bytes) -> tuple[bytes, dict[str, Sheet]]:
    """The workbook with its error cells emptied and its durations in seconds, and its sheets by
    name. Any other format of workbook comes back as it is, with no sheets."""
    if not content.startswith(b"PK"):
        return content, {}
    archive = zipfile.ZipFile(io.BytesIO(content))
    if "xl/workbook.xml" not in archive.namelist():
        return content, {}
    links = _elements(archive, "xl/_rels/workbook.xml.rels", "Relationship")
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    styles = _styles_of_durations(archive)
    sheets: dict[str, Sheet] = {}
    mended: dict[str, bytes] = {}
    for element in _elements(archive, "xl/workbook.xml", "sheets/{*}sheet"):
        target = targets.get(next((v for k, v in element.items() if k.endswith("}id")), ""), "")
        path = "xl/" + target.removeprefix("/").removeprefix("xl/")
        if path not in archive.namelist():
            continue
        xml = archive.read(path)
        if (better := _in_seconds(_without_errors(xml), styles)) != xml:
            mended[path] = better
        merged = [
            (range(int(top) - 1, int(bottom)), range(_column(left) - 1, _column(right)))
            for left, top, right, bottom in _MERGED.findall(xml)
        ]
        is_hidden = element.get("state", "visible") != "visible"
        sheets[element.get("name", "")] = Sheet(is_hidden, merged, _stray_cell(better))
    return _with_files(archive, mended) if mended else content, sheets


def _elements(archive: zipfile.ZipFile, path: str, tag: str) -> list[ElementTree.Element]:
    if path not in archive.namelist():
        return []
    return ElementTree.fromstring(archive.read(path)).findall("{*}" + tag)


def _styles_of_durations(archive: zipfile.ZipFile) -> list[bytes]:
    """Those with a format such as [h]:mm, which counts on past a day."""
    formats = {_BUILT_IN_ELAPSED_FORMAT} | {
        element.get("numFmtId")
        for element in _elements(archive, "xl/styles.xml", "numFmts/{*}numFmt")
        if _ELAPSED_FORMAT.search(element.get("formatCode", ""))
    }
    styles = _elements(archive, "xl/styles.xml", "cellXfs/{*}xf")
    return [b"%d" % i for i, style in enumerate(styles) if style.get("numFmtId") in formats]


def _without_errors(xml: bytes) -> bytes:
    """fastexcel refuses a sheet that has one of Excel's newer errors, such as #SPILL!."""
    return _ERROR_CELL.sub(b"", xml) if b't="e"' in xml else xml


def _in_seconds(xml: bytes, styles: list[bytes]) -> bytes:
    if not styles:
        return xml
    cell = rb'(%s[^>]*?)\bs="(?:%s)"([^>]*(?<!/)>(?:(?!</(?:\w+:)?c>).)*?<(?:\w+:)?v>)([-+.\deE]+)<'

    def convert(found: re.Match[bytes]) -> bytes:
        before, after, days = found.groups()
        if re.search(rb'\bt="[^n]', before + after):
            return found[0]
        return b"%s%s%r<" % (before, after, round(float(days) * 86_400, 3))

    return re.sub(cell % (_CELL, b"|".join(styles)), convert, xml, flags=re.S)


def _column(letters: bytes) -> int:
    """From 1."""
    number = 0
    for letter in letters.upper():
        number = 26 * number + letter - ord("A") + 1
    return number


def _stray_cell(xml: bytes) -> str | None:
    cells = _FILLED_CELL.findall(xml)
    if not cells:
        return None
    columns = {letters: _column(letters) for letters in {letters for letters, _ in cells}}
    area = max(int(row) for _, row in cells) * max(columns.values())
    if area <= _FREE_CELLS + _MOST_CELLS_PER_FILLED * len(cells):
        return None
    return b"".join(max(cells, key=lambda cell: columns[cell[0]] * int(cell[1]))).decode()


def _with_files(archive: zipfile.ZipFile, files: dict[str, bytes]) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as copy:
        for name in archive.namelist():
            copy.writestr(name, files.get(name) or archive.read(name))
    return out.getvalue()
