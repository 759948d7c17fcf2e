"""The number formats and the raised characters of a workbook, which calamine does not read."""

import re
import warnings
from collections.abc import Iterator
from io import StringIO
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

lazy import openpyxl
lazy import xlrd
lazy from openpyxl.styles.numbers import BUILTIN_FORMATS
lazy from openpyxl.utils.escape import unescape

from flashnn.system.errors import FlashnnError

type Run = tuple[str, str]  # a piece of a text, and "sup", "sub" or nothing
type Sizes = dict[str, tuple[int, int]]  # of each sheet's values; styles may go on far beyond them

_SCRIPTS = {"superscript": "sup", "subscript": "sub"}
_ODS_BLANKS = {"s": " ", "tab": " ", "line-break": "\n"}
_HAS_FORMAT = re.compile(rb'numFmtId="[1-9]').search
# In place of some built-in formats. Excel shows 14 and 22 in the computer's own order of day and
# month, which the file does not hold; openpyxl has 44 and 47 wrong.
_BUILT_IN = {14: "yyyy-mm-dd", 22: "yyyy-mm-dd hh:mm", 47: "mm:ss.0"}
_BUILT_IN |= {41: "#,##0;(#,##0)", 43: "#,##0.00;(#,##0.00)"}  # these four show 0 as a dash
_BUILT_IN |= {42: "$#,##0;($#,##0)", 44: "$#,##0.00;($#,##0.00)"}


class Style(NamedTuple):
    sheet: str
    row: int
    column: int
    number_format: str
    runs: list[Run]  # the cell's text, if the file holds it or a part of it may be raised


def of_xlsx(archive: ZipFile, path: Path, sizes: Sizes) -> Iterator[Style]:
    # Searching is many times quicker than parsing, and most workbooks format and raise nothing.
    parts = {name: archive.read(name) for name in archive.namelist() if name.endswith(".xml")}
    raising = [name for name, xml in parts.items() if b"superscript" in xml or b"subscript" in xml]
    if not raising and not _HAS_FORMAT(parts.get("xl/styles.xml", b"")):
        return
    # Reading row by row drops the runs of a text that stands in its sheet, as few programs put it.
    by_row = not any("worksheets/" in name for name in raising)
    instead = {BUILTIN_FORMATS[number]: code for number, code in _BUILT_IN.items()}
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(file, read_only=by_row, data_only=True, rich_text=True)
        for sheet, (height, width) in sizes.items():
            for cell in chain.from_iterable(book[sheet].iter_rows(max_row=height, max_col=width)):
                if cell.value is not None:
                    code = instead.get(cell.number_format, cell.number_format)
                    runs = _xlsx_runs(cell) if raising and cell.data_type == "s" else []
                    yield Style(sheet, cell.row - 1, cell.column - 1, code, runs)


def _xlsx_runs(cell: Any) -> list[Run]:
    """A run is a bare string if it has the cell's font."""
    return [
        (unescape(str(run)), _SCRIPTS.get(getattr(run, "font", cell.font).vertAlign, ""))
        for run in ([cell.value] if isinstance(cell.value, str) else cell.value)
    ]


def of_ods(archive: ZipFile, sizes: Sizes) -> Iterator[Style]:
    scripts: dict[tuple[str, str], str] = {}  # by a style's family and name
    if "styles.xml" in archive.namelist():
        for style in fromstring(archive.read("styles.xml")).iterfind("{*}styles/{*}style"):
            _add_script(scripts, style)
    sheet, row = "", 0
    with archive.open("content.xml") as data:
        for event, element in iterparse(data, ("start", "end")):
            match event, element.tag.rpartition("}")[2]:
                case "end", "style":
                    _add_script(scripts, element)
                case "start", "table":
                    sheet, row = _attribute(element, "name"), 0
                case "end", "table-row":
                    height, width = sizes.get(sheet, (0, 0))
                    first, row = row, row + int(_attribute(element, "number-rows-repeated") or 1)
                    for at in range(first, min(row, height)):
                        for column, cell in zip(range(width), _ods_cells(element), strict=False):
                            yield Style(sheet, at, column, "", _ods_lines(cell, scripts))
                    element.clear()


def _attribute(element: Element, name: str) -> str:
    """In whatever namespace."""
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")


def _add_script(scripts: dict[tuple[str, str], str], style: Element) -> None:
    family, name, parent = (_attribute(style, x) for x in ("family", "name", "parent-style-name"))
    font = style.find("{*}text-properties")
    if font is not None and (position := _attribute(font, "text-position").split()):
        height = {"super": 1, "sub": -1}.get(position[0]) or float(position[0].removesuffix("%"))
        scripts[family, name] = "sup" if height > 0 else "sub" if height < 0 else ""
    elif (family, parent) in scripts:
        scripts[family, name] = scripts[family, parent]


def _ods_cells(row: Element) -> Iterator[Element]:
    for cell in row:
        yield from (cell for _ in range(int(_attribute(cell, "number-columns-repeated") or 1)))


def _ods_lines(cell: Element, scripts: dict[tuple[str, str], str]) -> list[Run]:
    def runs(element: Element, around: str) -> Iterator[Run]:
        script = scripts.get(("text", _attribute(element, "style-name")), around)
        yield _ODS_BLANKS.get(element.tag.rpartition("}")[2]) or element.text or "", script
        for child in element:
            yield from (*runs(child, script), (child.tail or "", script))

    of_cell = scripts.get(("table-cell", _attribute(cell, "style-name")), "")
    return [run for line in cell.iterfind("{*}p") for run in (("\n", ""), *runs(line, of_cell))][1:]


def of_xls(path: Path) -> Iterator[Style]:
    book = xlrd.open_workbook(str(path), StringIO(), formatting_info=True, ragged_rows=True)
    if any(font.escapement for font in book.font_list):
        raise FlashnnError(
            f"{path} has raised or lowered characters, which cannot be read from an .xls file:"
            " 10³ would become 103. Save it as .xlsx."
        )
    codes = {key: found.format_str or "" for key, found in book.format_map.items()} | _BUILT_IN
    for sheet in book.sheets():
        for row in range(sheet.nrows):
            for column in range(sheet.row_len(row)):
                code = codes[book.xf_list[sheet.cell_xf_index(row, column)].format_key]
                yield Style(sheet.name, row, column, code, [])
