"""What a workbook's cells show: `25%` for 0.25, and 10³ for a text with a raised 3.

The library that reads the values knows nothing of their formats, so each kind of workbook is
asked for them here.
"""

import datetime
import io
import re
from collections.abc import Iterator
from html import escape
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring, iterparse
from zipfile import ZipFile

import xlrd  # type: ignore[import-untyped]
from xlfmt import format_value  # type: ignore[import-untyped]

from flashnn.errors import FlashnnError
from flashnn.formats.zips import ZipInput

Values = list[list[object]]
Shown = Iterator[tuple[str, int, int, str]]  # a sheet's name, a row, a column and the text

BROKEN = (ParseError, LookupError, ValueError, xlrd.XLRDError, xlrd.compdoc.CompDocError)

# Excel shows these two in the computer's own order of day and month, which the file does not hold.
_LOCAL_DATES = {14: "yyyy-mm-dd", 22: "yyyy-mm-dd hh:mm"}
_BUILT_IN: dict[int, str] = xlrd.formatting.std_format_strings | _LOCAL_DATES
_DOT_IN_DATE = re.compile(r'("[^"]*+"|\\.)|\.(?!0)')
_SCRIPTS = {"superscript": "sup", "subscript": "sub"}
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def shown_cells(path: Path, sheets: dict[str, Values], *, is_zipped: bool) -> Shown:
    """The cells of these sheets that may show something else than their value."""
    numeric = {name: rows for name, rows in sheets.items() if _has_numbers(rows)}
    if not is_zipped:
        yield from _of_xls(path, numeric) if numeric else ()
        return
    with ZipInput(path) as archive:
        if "xl/workbook.xml" in archive.namelist():
            yield from _of_xlsx(archive, sheets, set(numeric))
        elif numeric and "content.xml" in archive.namelist():
            yield from _of_ods(archive, numeric)
        elif numeric:
            raise FlashnnError(
                f"{path} has numbers or dates, and how they are shown cannot be read from this"
                " kind of workbook. Save it as .xlsx."
            )


def unformatted(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"  # as many digits as a spreadsheet keeps, and 42 for 42.0
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return str(value)


def column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _formatted(value: object, code: str) -> str:
    if _is_general(code):
        return unformatted(value)
    if isinstance(value, datetime.date | datetime.time):  # the library drops a bare dot
        code = _DOT_IN_DATE.sub(lambda found: found[1] or r"\.", code)
    number = value / datetime.timedelta(days=1) if isinstance(value, datetime.timedelta) else value
    try:
        text = format_value(number, code)
    except (ArithmeticError, ValueError):  # beyond what the format can show
        return unformatted(value)
    return unformatted(value) if text.startswith("###") else " ".join(text.split())


def _is_general(code: str) -> bool:
    return code.casefold() in ("", "general", "@")


def _is_number(value: object) -> bool:
    """Dates and times are numbers to a spreadsheet."""
    return not isinstance(value, str | bool)


def _has_numbers(rows: Values) -> bool:
    return any(_is_number(value) for row in rows for value in row)


def _value_at(rows: Values, row: int, column: int) -> object:
    return rows[row][column] if 0 <= row < len(rows) and 0 <= column < len(rows[row]) else ""


def _of_xls(path: Path, sheets: dict[str, Values]) -> Shown:
    log = io.StringIO()
    with xlrd.open_workbook(path, formatting_info=True, on_demand=True, logfile=log) as book:
        codes = {key: found.format_str or "" for key, found in book.format_map.items()}
        codes |= _LOCAL_DATES
        styles = [codes.get(style.format_key, "") for style in book.xf_list]
        for name, rows in sheets.items():
            sheet = book.sheet_by_name(name)
            for row, values in enumerate(rows):
                for column, value in enumerate(values):
                    if _is_number(value):
                        code = styles[sheet.cell_xf_index(row, column)]
                        yield name, row, column, _formatted(value, code)


def _of_xlsx(archive: ZipFile, sheets: dict[str, Values], numeric: set[str]) -> Shown:
    codes = _codes(archive) if numeric else {}
    scripted = _scripted_strings(archive)
    for name, part in _sheet_parts(archive):
        if name not in sheets or not (scripted or (codes and name in numeric)):
            continue
        for row, column, cell in _xlsx_cells(archive, part):
            value = _value_at(sheets[name], row, column)
            if _is_number(value):
                yield name, row, column, _formatted(value, codes.get(cell.get("s", "0"), ""))
            elif value and cell.get("t") == "s" and (html := scripted.get(cell.findtext("{*}v"))):
                yield name, row, column, html


def _part(archive: ZipFile, name: str) -> bytes:
    return archive.read(name) if name in archive.namelist() else b"<empty/>"


def _codes(archive: ZipFile) -> dict[str, str]:
    """The format of each style that has one, by the style's number."""
    styles = fromstring(_part(archive, "xl/styles.xml"))
    known = {str(number): code for number, code in _BUILT_IN.items()}
    for own in styles.iterfind("{*}numFmts/{*}numFmt"):
        known[own.get("numFmtId", "")] = own.get("formatCode", "")
    codes = (known.get(xf.get("numFmtId", ""), "") for xf in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(at): code for at, code in enumerate(codes) if not _is_general(code)}


def _scripted_strings(archive: ZipFile) -> dict[str | None, str]:
    """As HTML, the texts that have raised or lowered characters, by their number."""
    data = _part(archive, "xl/sharedStrings.xml")
    if b'"superscript"' not in data and b'"subscript"' not in data:
        return {}
    found: dict[str | None, str] = {}
    for at, string in enumerate(_elements(iterparse(io.BytesIO(data)), "}si")):
        runs = [(run.findtext("{*}t", ""), _script(run)) for run in string.iterfind("{*}r")]
        if any(tag for _, tag in runs):
            html = (f"<{tag}>{escape(text)}</{tag}>" if tag else escape(text) for text, tag in runs)
            found[str(at)] = "".join(html).replace("\n", "<br>")
    return found


def _script(run: Element) -> str:
    position = run.find("{*}rPr/{*}vertAlign")
    return "" if position is None else _SCRIPTS.get(position.get("val", ""), "")


def _sheet_parts(archive: ZipFile) -> Iterator[tuple[str, str]]:
    """Each sheet's name, and its file in the archive."""
    links = fromstring(_part(archive, "xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for sheet in fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), "")
        target = targets.get(link, "").removeprefix("/").removeprefix("xl/")
        yield sheet.get("name", ""), f"xl/{target}"


def _xlsx_cells(archive: ZipFile, part: str) -> Iterator[tuple[int, int, Element]]:
    """A row or cell that does not say where it is follows the one before."""
    row = -1
    with archive.open(part) as data:
        for cells in _elements(iterparse(data), "}row"):
            row, column = int(cells.get("r", row + 2)) - 1, -1
            for cell in cells:
                letters = cell.get("r", "").rstrip("0123456789")
                column = column_number(letters) - 1 if letters else column + 1
                yield row, column, cell


def _of_ods(archive: ZipFile, sheets: dict[str, Values]) -> Shown:
    """Such a file holds each cell's text beside its value."""
    name, row = "", 0
    with archive.open("content.xml") as data:
        for event, element in iterparse(data, ("start", "end")):
            if event == "start" and element.tag == f"{_TABLE}table":
                name, row = element.get(f"{_TABLE}name", ""), 0
            elif event == "end" and element.tag == f"{_TABLE}table-row":
                rows, first = sheets.get(name, []), row
                row += int(element.get(f"{_TABLE}number-rows-repeated", 1))
                for at in range(first, min(row, len(rows))):
                    yield from ((name, at, *cell) for cell in _ods_numbers(element, rows[at]))
                element.clear()


def _ods_numbers(cells: Element, values: list[object]) -> Iterator[tuple[int, str]]:
    column = 0
    for cell in cells:
        first = column
        column += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
        for at in range(first, min(column, len(values))):
            if _is_number(values[at]) and (text := cell.find("{*}p")) is not None:
                for space in text.iterfind(".//{*}s"):
                    space.text = " "
                if not (shown := " ".join("".join(text.itertext()).split())).startswith("###"):
                    yield at, shown


def _elements(events: Iterator[tuple[str, Element]], ending: str) -> Iterator[Element]:
    """Each is emptied after use, so that a long sheet is never held whole."""
    for _, element in events:
        if element.tag.endswith(ending):
            yield element
            element.clear()
