"""The number formats and the raised characters of a workbook, which calamine does not read."""

import re
from collections.abc import Iterator
from pathlib import Path
from struct import unpack_from
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

lazy import olefile

from flashnn.formats.tables.number_formats import BUILT_IN
from flashnn.system.errors import FlashnnError

type Run = tuple[str, str]  # a piece of a text, and "sup", "sub" or nothing

_SCRIPTS = {"superscript": "sup", "subscript": "sub"}
_ESCAPED = re.compile(r"_x(00[0-9A-Fa-f]{2})_")  # a character that XML would not keep
_ODS_BLANKS = {"s": " ", "tab": " ", "line-break": "\n"}
# The kinds of record in an .xls file.
_SHEET, _FONT, _FORMAT, _STYLE, _END = 0x85, 0x31, 0x41E, 0xE0, 0x0A
_NUMBERS, _RUN_OF_NUMBERS = (0x06, 0x203, 0x27E), 0xBD


class Style(NamedTuple):
    sheet: str
    row: int
    column: int
    number_format: str
    runs: list[Run]  # the cell's text, if the file holds it or a part of it may be raised


def of_xlsx(archive: ZipFile) -> Iterator[Style]:
    styles = _root(archive, "xl/styles.xml")
    own = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = BUILT_IN | {int(x.attrib["numFmtId"]): x.get("formatCode", "") for x in own}
    fonts = dict(enumerate(map(_script, styles.iterfind("{*}fonts/{*}font"))))
    looks = {
        str(at): (codes.get(int(x.get("numFmtId", 0)), ""), fonts.get(int(x.get("fontId", 0)), ""))
        for at, x in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    }
    # Searching is many times quicker than parsing, and most workbooks raise nothing.
    parts = (archive.read(name) for name in archive.namelist() if name.endswith(".xml"))
    has_scripts = any(b"superscript" in xml or b"subscript" in xml for xml in parts)
    if not has_scripts and not any(code for code, _ in looks.values()):
        return
    shared = _root(archive, "xl/sharedStrings.xml") if has_scripts else Element("none")
    for sheet, row, column, cell in _xlsx_cells(archive):
        code, script = looks.get(cell.get("s", "0"), ("", ""))
        is_shared = has_scripts and cell.get("t") == "s"
        text = shared[int(cell.findtext("{*}v", ""))] if is_shared else cell.find("{*}is")
        yield Style(sheet, row, column, code, [] if text is None else _xlsx_runs(text, script))


def column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _root(archive: ZipFile, name: str) -> Element:
    return fromstring(archive.read(name) if name in archive.namelist() else "<none/>")


def _script(font: Element) -> str:
    position = font.find("{*}vertAlign")
    return "" if position is None else _SCRIPTS.get(position.get("val", ""), "")


def _xlsx_runs(text: Element, of_cell: str) -> list[Run]:
    return [
        (
            _ESCAPED.sub(lambda found: chr(int(found[1], 16)), run.findtext("{*}t", "")),
            of_cell if (font := run.find("{*}rPr")) is None else _script(font),
        )
        for run in text.findall("{*}r") or [text]
    ]


def _xlsx_cells(archive: ZipFile) -> Iterator[tuple[str, int, int, Element]]:
    """A row or a cell that does not say where it is follows the one before."""
    targets = {
        x.get("Id"): x.attrib["Target"] for x in _root(archive, "xl/_rels/workbook.xml.rels")
    }
    for sheet in _root(archive, "xl/workbook.xml").iterfind("{*}sheets/{*}sheet"):
        part, row = targets[_attribute(sheet, "id")].removeprefix("/").removeprefix("xl/"), -1
        with archive.open(f"xl/{part}") as data:
            for cells in (x for _, x in iterparse(data) if x.tag.endswith("}row")):
                row, column = int(cells.get("r", row + 2)) - 1, -1
                for cell in cells:
                    letters = cell.get("r", "").rstrip("0123456789")
                    column = column_number(letters) - 1 if letters else column + 1
                    yield sheet.get("name", ""), row, column, cell
                cells.clear()  # so that a long sheet is never held whole


def of_ods(archive: ZipFile, sizes: dict[str, tuple[int, int]]) -> Iterator[Style]:
    """An empty cell may be repeated to the end of the sheet, so `sizes` says where to stop."""
    scripts: dict[tuple[str, str], str] = {}  # by a style's family and name
    for style in _root(archive, "styles.xml").iterfind("{*}styles/{*}style"):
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
    with olefile.OleFileIO(str(path)) as file:
        book = file.openstream("Workbook").read()
    codes, styles, sheets = dict(BUILT_IN), [], {}
    for kind, data in _records(book, 0):
        if kind == _FONT and data[8]:
            raise FlashnnError(
                f"{path} has raised or lowered characters, which cannot be read from an .xls file:"
                " 10³ would become 103. Save it as .xlsx."
            )
        if kind == _FORMAT:
            codes[unpack_from("<H", data)[0]] = _xls_text(data[4:])
        elif kind == _STYLE:
            styles.append(unpack_from("<H", data, 2)[0])
        elif kind == _SHEET:
            sheets[_xls_text(data[7:])] = unpack_from("<I", data)[0]
    for sheet, start in sheets.items():
        for kind, data in _records(book, start):
            if kind in _NUMBERS or kind == _RUN_OF_NUMBERS:
                row, first = unpack_from("<HH", data)
                for column, at in enumerate(
                    [4] if kind in _NUMBERS else range(4, len(data) - 2, 6)
                ):
                    code = codes.get(styles[unpack_from("<H", data, at)[0]], "")
                    yield Style(sheet, row, first + column, code, [])


def _records(book: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    while (header := unpack_from("<HH", book, at))[0] != _END:
        at += 4 + header[1]
        yield header[0], book[at - header[1] : at]


def _xls_text(data: bytes) -> str:
    return data[1:].decode("utf-16-le" if data[0] & 1 else "latin-1")
