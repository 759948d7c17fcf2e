"""What the cells of an .xlsx file show."""

import io
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

import xlrd  # type: ignore[import-untyped]

from flashnn.formats.tables.displays.values import (
    LOCAL_DATES,
    Shown,
    Values,
    formatted,
    has_numbers,
    is_general,
    is_number,
    scripted,
)

_BUILT_IN: dict[int, str] = xlrd.formatting.std_format_strings | LOCAL_DATES
_SCRIPTS = {"superscript": "sup", "subscript": "sub"}
_ESCAPED = re.compile(r"_x(00[0-9A-Fa-f]{2})_")  # a character that XML would not keep

_Runs = list[tuple[str, str | None]]  # None for a run in the font of its cell


def shown_cells(archive: ZipFile, sheets: dict[str, Values]) -> Shown:
    styles = fromstring(_part(archive, "xl/styles.xml"))
    codes, scripts = _codes(styles), _scripts(styles)
    shared = _shared_runs(_part(archive, "xl/sharedStrings.xml"), always=bool(scripts))
    for name, part in _sheet_parts(archive):
        if not (rows := sheets.get(name)):
            continue
        if not (
            shared or scripts or (codes and has_numbers(rows)) or _names_script(archive.read(part))
        ):
            continue
        for row, column, cell in _cells(archive, part):
            value, style = _value_at(rows, row, column), cell.get("s", "0")
            if is_number(value):
                yield name, row, column, formatted(value, codes.get(style, ""))
            elif value and isinstance(value, str):
                runs = (
                    shared.get(cell.findtext("{*}v"))
                    if cell.get("t") == "s"
                    else _runs(cell.find("{*}is"))
                )
                of_cell = scripts.get(style, "")
                if not runs and not of_cell:
                    continue
                placed = (
                    (text, of_cell if tag is None else tag) for text, tag in runs or [(value, None)]
                )
                if html := scripted(placed):
                    yield name, row, column, html


def column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _value_at(rows: Values, row: int, column: int) -> object:
    return rows[row][column] if 0 <= row < len(rows) and 0 <= column < len(rows[row]) else ""


def _part(archive: ZipFile, name: str) -> bytes:
    return archive.read(name) if name in archive.namelist() else b"<empty/>"


def _codes(styles: Element) -> dict[str, str]:
    """The format of each style that has one, by the style's number."""
    known = {str(number): code for number, code in _BUILT_IN.items()}
    for own in styles.iterfind("{*}numFmts/{*}numFmt"):
        known[own.get("numFmtId", "")] = own.get("formatCode", "")
    codes = (known.get(xf.get("numFmtId", ""), "") for xf in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(at): code for at, code in enumerate(codes) if not is_general(code)}


def _scripts(styles: Element) -> dict[str, str]:
    """The tag of each style whose font is raised or lowered, by the style's number."""
    fonts = {str(at): _script(font) for at, font in enumerate(styles.iterfind("{*}fonts/{*}font"))}
    tags = (fonts.get(xf.get("fontId", "")) for xf in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(at): tag for at, tag in enumerate(tags) if tag}


def _script(font: Element) -> str:
    position = font.find("{*}vertAlign")
    return "" if position is None else _SCRIPTS.get(position.get("val", ""), "")


def _names_script(xml: bytes) -> bool:
    """Many times quicker than parsing it."""
    return any(name.encode() in xml for name in _SCRIPTS)


def _shared_runs(xml: bytes, *, always: bool) -> dict[str | None, _Runs]:
    """The texts that change their font, by their number."""
    if not always and not _names_script(xml):
        return {}
    strings = map(_runs, _elements(iterparse(io.BytesIO(xml)), "}si"))
    return {str(at): runs for at, runs in enumerate(strings) if runs}


def _runs(string: Element | None) -> _Runs:
    runs: _Runs = []
    for run in () if string is None else string.iterfind("{*}r"):
        text = _ESCAPED.sub(lambda found: chr(int(found[1], 16)), run.findtext("{*}t", ""))
        font = run.find("{*}rPr")
        runs.append((text, None if font is None else _script(font)))
    return runs


def _sheet_parts(archive: ZipFile) -> Iterator[tuple[str, str]]:
    """Each sheet's name, and its file in the archive."""
    links = fromstring(_part(archive, "xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for sheet in fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), "")
        target = targets.get(link, "").removeprefix("/").removeprefix("xl/")
        yield sheet.get("name", ""), f"xl/{target}"


def _cells(archive: ZipFile, part: str) -> Iterator[tuple[int, int, Element]]:
    """A row or cell that does not say where it is follows the one before."""
    row = -1
    with archive.open(part) as data:
        for cells in _elements(iterparse(data), "}row"):
            row, column = int(cells.get("r", row + 2)) - 1, -1
            for cell in cells:
                letters = cell.get("r", "").rstrip("0123456789")
                column = column_number(letters) - 1 if letters else column + 1
                yield row, column, cell


def _elements(events: Iterator[tuple[str, Element]], ending: str) -> Iterator[Element]:
    """Each is emptied after use, so that a long sheet is never held whole."""
    for _, element in events:
        if element.tag.endswith(ending):
            yield element
            element.clear()
